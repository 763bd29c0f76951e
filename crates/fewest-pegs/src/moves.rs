//! Lists the moves of a position, or the moves that lead to it.

use fewest_base::budget::Stop;

use crate::game::{Game, Hop};
use crate::set::{Bits, Set, size};

/// A piece keeps its [colour](Game::colours), so those of a colour only get fewer. So many colours are counted apart.
const COUNTED: usize = 4;

/// For each counted colour, in 16 bits: how many more of its pieces a move may capture, or put back.
///
/// Each number has its top bit set, which is lost if it falls below 0.
#[derive(Clone, Copy)]
pub struct Stock(u64);

impl Stock {
    const SIGNS: u64 = 0x8000_8000_8000_8000;

    #[inline(always)]
    fn less(self, spent: u64) -> Option<Stock> {
        Some(Stock(self.0 - spent)).filter(|left| left.0 & Stock::SIGNS == Stock::SIGNS)
    }
}

/// A hop, made or taken back.
#[derive(Clone)]
struct Way<B> {
    /// It is open if exactly the `held` of these cells have a piece.
    watched: B,
    held: B,
    /// The cell whose piece it captures or puts back.
    flipped: B,
    spent: u64,
    to: usize,
}

#[derive(Clone)]
pub struct Moves<B> {
    goes_back: bool,
    /// By cell: the ways from it.
    singles: Vec<Vec<Way<B>>>,
    links: Vec<Vec<Way<B>>>,
    links_capture: bool,
    colours: [B; COUNTED],
    /// By colour, as in a [`Stock`]: the fewest pieces that a goal has, or going back those of the start.
    limits: u64,
}

impl<B: Bits> Moves<B> {
    pub fn forward(game: &Game) -> Moves<B> {
        Moves::new(game, false)
    }

    pub fn backward(game: &Game) -> Moves<B> {
        Moves::new(game, true)
    }

    fn new(game: &Game, goes_back: bool) -> Moves<B> {
        let mut colours: [Set; COUNTED] = [0; COUNTED];
        game.colours().iter().enumerate().for_each(|(index, colour)| colours[index % COUNTED] |= colour);
        let lanes = |count: &dyn Fn(Set) -> usize| colours.iter().rfold(0, |all, &set| all << 16 | count(set) as u64);
        let ways = |hops: &[Hop]| {
            let mut ways: Vec<Vec<Way<B>>> = (0..game.cells()).map(|_| Vec::new()).collect();
            for hop in hops {
                let [from, to] = if goes_back { [hop.to, hop.from] } else { [hop.from, hop.to] };
                ways[from].push(Way {
                    watched: B::narrowed(hop.hurdle()) | B::only(to),
                    held: B::narrowed(if goes_back && hop.captures { 0 } else { hop.hurdle() }),
                    flipped: B::narrowed(hop.taken()),
                    spent: lanes(&|colour| size(colour & hop.taken())),
                    to,
                });
            }
            ways
        };
        let limit = |colour: Set| match goes_back {
            true => size(game.start & colour),
            false => game.goals.iter().map(|goal| goal.fewest_on(colour)).min().unwrap_or(0),
        };
        Moves {
            goes_back,
            singles: ways(&game.singles),
            links: ways(&game.links),
            links_capture: game.links.iter().any(|hop| hop.captures),
            colours: colours.map(B::narrowed),
            limits: lanes(&limit),
        }
    }

    /// `None` if the position has too few pieces of some colour for any goal, or going back more than the start.
    #[inline(always)]
    pub fn stock(&self, position: B) -> Option<Stock> {
        let counts = self.colours.iter().rfold(0, |all, &colour| all << 16 | u64::from((position & colour).size()));
        let [has, needs] = if self.goes_back { [self.limits, counts] } else { [counts, self.limits] };
        Stock(has | Stock::SIGNS).less(needs)
    }

    /// Visits the position after each move of the piece on `from`, with the cell on which it ends. Some may come twice.
    #[inline(always)]
    pub fn of_piece(
        &self,
        position: B,
        from: usize,
        stock: Stock,
        visit: &mut impl FnMut(B, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let others = position ^ B::only(from);
        let mut landings = B::NONE;
        if self.links_capture {
            self.chains(others, from, stock, visit)?;
        } else {
            landings = self.flood(others, from);
        }
        for way in &self.singles[from] {
            let is_open = others & way.watched == way.held;
            if way.flipped == B::NONE {
                landings = landings | std::hint::select_unpredictable(is_open, B::only(way.to), B::NONE);
            } else if is_open && stock.less(way.spent).is_some() {
                visit((others ^ way.flipped) | B::only(way.to), way.to)?;
            }
        }
        landings.cells().try_for_each(|to| visit(others | B::only(to), to))
    }

    fn chains(
        &self,
        others: B,
        from: usize,
        stock: Stock,
        visit: &mut impl FnMut(B, usize) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for way in self.links[from].iter().filter(|way| others & way.watched == way.held) {
            if let Some(stock) = stock.less(way.spent) {
                visit((others ^ way.flipped) | B::only(way.to), way.to)?;
                self.chains(others ^ way.flipped, way.to, stock, visit)?;
            }
        }
        Ok(())
    }

    /// The other cells to which links that capture nothing lead.
    #[inline(always)]
    fn flood(&self, others: B, from: usize) -> B {
        let mut reached = B::only(from);
        let mut waiting = reached;
        while let Some(cell) = waiting.pop() {
            let known = reached;
            for way in &self.links[cell] {
                let is_open = others & way.watched == way.held;
                reached = reached | std::hint::select_unpredictable(is_open, B::only(way.to), B::NONE);
            }
            waiting = waiting | (reached ^ known);
        }
        reached ^ B::only(from)
    }
}
