//! The orders of a multiset of classes, numbered lexicographically.
//!
//! A word's number is a sum with one term for each place, which depends only on the symbol there and on the
//! *stock* of symbols that is left. Moving a symbol changes only the terms of the places that it passes.

/// Symbols are held in four bits. More classes than this have too many orders anyway.
pub(super) const MOST_CLASSES: usize = 16;
const MOST_TAILS: usize = 1 << 18;
const LONGEST_TAIL: usize = 10;

#[derive(Clone, Copy)]
struct Stock {
    /// How many words it makes.
    words: usize,
    /// Where they are in `tails`, if they have the length of a tail.
    first_tail: usize,
}

pub(super) struct Words {
    /// How many words there are.
    pub(super) count: usize,
    len: usize,
    classes: usize,
    /// A stock is a number with a digit for each class, times `classes`. This is the weight of each digit.
    weights: [usize; MOST_CLASSES],
    full_stock: usize,
    /// At stock + symbol: how many words of the stock begin with a smaller symbol.
    before: Vec<usize>,
    stocks: Vec<Stock>,
    /// The ends of words, spelled out, since neighbouring numbers mostly differ only there.
    tails: Vec<u64>,
    /// The place at which a tail begins.
    head: usize,
}

impl Words {
    /// About the bytes that the tables take.
    pub(super) fn bytes(counts: &[usize]) -> f64 {
        let stocks: f64 = counts.iter().map(|&count| count as f64 + 1.0).product();
        24.0 * stocks * counts.len() as f64 + 8.0 * MOST_TAILS as f64
    }

    /// `counts` says how often each symbol occurs. The number of words must fit in a `usize`.
    pub(super) fn new(counts: &[usize]) -> Words {
        let classes = counts.len();
        let len = counts.iter().sum::<usize>();
        let mut weights = [0; MOST_CLASSES];
        let mut end = classes;
        for (weight, count) in weights.iter_mut().zip(counts) {
            *weight = end;
            end *= count + 1;
        }
        let tail = (MOST_TAILS.ilog(classes.max(2)) as usize).min(LONGEST_TAIL).min(len);
        let before = vec![0; end];
        let stocks = vec![Stock { words: 1, first_tail: 0 }; end];
        let tails = Vec::new();
        let mut words = Words {
            count: 0,
            len,
            classes,
            weights,
            full_stock: end - classes,
            before,
            stocks,
            tails,
            head: len - tail,
        };
        for stock in (classes..end).step_by(classes) {
            let left = |symbol: usize| stock / weights[symbol] % (counts[symbol] + 1);
            let mut total = 0;
            for (symbol, weight) in weights[..classes].iter().enumerate() {
                words.before[stock + symbol] = total;
                total += if left(symbol) > 0 { words.stocks[stock - weight].words } else { 0 };
            }
            words.stocks[stock] = Stock { words: total, first_tail: words.tails.len() };
            if (0..classes).map(left).sum::<usize>() == tail {
                words.spell_tails(stock, 0, 0);
            }
        }
        words.count = words.stocks[words.full_stock].words;
        words
    }

    fn spell_tails(&mut self, stock: usize, prefix: u64, len: usize) {
        if stock == 0 {
            return self.tails.push(prefix);
        }
        for symbol in 0..self.classes {
            let end =
                if symbol + 1 < self.classes { self.before[stock + symbol + 1] } else { self.stocks[stock].words };
            if self.before[stock + symbol] < end {
                self.spell_tails(stock - self.weights[symbol], prefix | (symbol as u64) << (4 * len), len + 1);
            }
        }
    }

    pub(super) fn rank(&self, symbols: impl Iterator<Item = usize>) -> usize {
        let add = |(rank, stock): (usize, usize), symbol: usize| {
            (rank + self.before[stock + symbol], stock - self.weights[symbol])
        };
        symbols.fold((0, self.full_stock), add).0
    }
}

/// A place of a word: its symbol, and the stock and the sum of terms before it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) symbol: usize,
    stock: usize,
    rank: usize,
}

/// One word, spelled out. Going to a nearby number is cheap.
pub(super) struct Cursor<'a> {
    words: &'a Words,
    /// With one more at the end.
    pub(super) places: Vec<Place>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(words: &'a Words) -> Cursor<'a> {
        let mut cursor = Cursor { words, places: vec![Place::default(); words.len + 1] };
        cursor.places[0].stock = words.full_stock;
        cursor.spell_head(0, 0);
        cursor
    }

    #[inline(always)]
    pub(super) fn seek(&mut self, rank: usize) {
        let words = self.words;
        let holds = |place: &Place| rank.wrapping_sub(place.rank) < words.stocks[place.stock].words;
        if !holds(&self.places[words.head]) {
            self.spell_head(self.places[..words.head].iter().rposition(holds).unwrap_or(0), rank);
        }
        let Place { mut stock, rank: mut sum, .. } = self.places[words.head];
        let mut tail = words.tails[words.stocks[stock].first_tail + rank - sum];
        for place in &mut self.places[words.head..words.len] {
            let symbol = tail as usize % MOST_CLASSES;
            *place = Place { symbol, stock, rank: sum };
            sum += words.before[stock + symbol];
            stock -= words.weights[symbol];
            tail >>= 4;
        }
        self.places[words.len].rank = rank;
    }

    fn spell_head(&mut self, from: usize, rank: usize) {
        let words = self.words;
        for at in from..words.head {
            let Place { stock, rank: sum, .. } = self.places[at];
            let before = &words.before[stock..][..words.classes];
            let symbol = before.iter().filter(|&&count| count <= rank - sum).count() - 1;
            self.places[at].symbol = symbol;
            self.places[at + 1] = Place { symbol: 0, stock: stock - words.weights[symbol], rank: sum + before[symbol] };
        }
    }

    /// The number of the word after the symbol in one place has moved to another.
    #[inline(always)]
    pub(super) fn moved(&self, from: usize, to: usize) -> usize {
        let words = self.words;
        let places = self.places.as_slice();
        let first = places[from.min(to)];
        let end = from.max(to) + 1;
        let moved = places[from].symbol;
        let mut rank = first.rank + places[words.len].rank - places[end].rank;
        let mut stock = first.stock;
        let mut put = |symbol: usize| {
            rank += words.before[stock + symbol];
            stock -= words.weights[symbol % MOST_CLASSES];
        };
        if from < to {
            places[from + 1..end].iter().for_each(|place| put(place.symbol));
            put(moved);
        } else {
            put(moved);
            places[to..from].iter().for_each(|place| put(place.symbol));
        }
        rank
    }
}
