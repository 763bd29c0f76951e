//! Pagoda functions (Conway and Boardman, in Winning Ways, 1982): weights of the cells whose sum no hop raises.
//!
//! By Farkas's lemma, one that is greater for a goal than for the start exists exactly if no fractional numbers of hops
//! add up to the goal. The first phase of the simplex method looks for such numbers, and its prices are the weights.
//! It pivots in integers (Edmonds, 1967), so they are exact.

use fewest_base::budget::{Budget, Stop};
use num_integer::Integer;

use crate::game::{Game, Hop, Pattern};
use crate::set::{Bits, Set};

/// The pivots for each cell after which the search is given up.
const PIVOTS_PER_CELL: usize = 20;

/// Weights are differences of entries, and JSON holds integers below 2^53 exactly.
const LARGEST_ENTRY: i128 = 1 << 52;

/// By cell.
pub type Weights = Vec<i64>;

/// Whether every position of the pattern weighs more than the start.
pub fn outweighs(weights: &[i64], start: Set, pattern: &Pattern) -> bool {
    let sum = |set: Set| set.cells().map(|cell| weights[cell]).sum::<i64>();
    let mut loose: Vec<i64> = pattern.loose.cells().map(|cell| weights[cell]).collect();
    loose.sort_unstable();
    let is_taken = |&(rank, weight): &(usize, i64)| rank < *pattern.spare.start() || weight < 0;
    let lightest = loose.into_iter().enumerate().take(*pattern.spare.end()).take_while(is_taken);
    sum(pattern.fixed) + lightest.map(|(_, weight)| weight).sum::<i64>() > sum(start)
}

/// Weights that no hop raises, and by which the pattern [`outweighs`] the start.
pub fn find(game: &Game, pattern: &Pattern, budget: &Budget) -> Result<Option<Weights>, Stop> {
    let mut tableau = Tableau::new(game, pattern);
    let mut ticker = budget.ticker();
    for _ in 0..PIVOTS_PER_CELL * game.cells() {
        ticker.spend(tableau.rows.len() * tableau.prices.len() / 64)?;
        let Some(column) = tableau.entering() else {
            return Ok(Some(tableau.weights()).filter(|weights| outweighs(weights, game.start, pattern)));
        };
        if tableau.leaving(column).and_then(|row| tableau.pivot(row, column)).is_none() {
            break;
        }
    }
    Ok(None)
}

/// An equation for each cell: what the hops take from it, and what is left on it, add up to the start less the goal.
///
/// Its columns are the hops, the loose cells, an artificial variable for each row, and last the right-hand side.
struct Tableau {
    rows: Vec<Vec<i64>>,
    /// The reduced costs, for the least sum of the artificial variables.
    prices: Vec<i64>,
    /// By row: -1 if it was negated to make its right-hand side positive, and else 1.
    signs: Vec<i64>,
    first_artificial: usize,
    /// Of every entry.
    denominator: i64,
}

impl Tableau {
    fn new(game: &Game, pattern: &Pattern) -> Tableau {
        let first_artificial = game.hops().count() + pattern.loose.size() as usize;
        let mut prices = vec![0; first_artificial + game.cells() + 1];
        let mut rows = Vec::new();
        let mut signs = Vec::new();
        for cell in 0..game.cells() {
            let surplus = i64::from(game.start.has(cell)) - i64::from(pattern.fixed.has(cell));
            let sign = if surplus < 0 { -1 } else { 1 };
            let taken = |hop: &Hop| if hop.to == cell { -1 } else { i64::from(hop.changed().has(cell)) };
            let left = pattern.loose.cells().map(|loose| i64::from(loose == cell));
            let mut row: Vec<i64> = game.hops().map(taken).chain(left).map(|entry| sign * entry).collect();
            prices.iter_mut().zip(&row).for_each(|(price, entry)| *price -= entry);
            row.extend((0..game.cells()).map(|other| i64::from(other == cell)));
            row.push(sign * surplus);
            rows.push(row);
            signs.push(sign);
        }
        Tableau { rows, prices, signs, first_artificial, denominator: 1 }
    }

    fn entering(&self) -> Option<usize> {
        (0..self.first_artificial).min_by_key(|&column| self.prices[column]).filter(|&column| self.prices[column] < 0)
    }

    /// Ties go by the artificial columns in turn, which is the lexicographic rule.
    fn leaving(&self, column: usize) -> Option<usize> {
        let last = self.prices.len() - 1;
        let compare = |one: &[i64], other: &[i64]| {
            let scaled = |row: &[i64], by: i64, entry: usize| i128::from(row[entry]) * i128::from(by);
            let entries = || [last].into_iter().chain(self.first_artificial..last);
            let left = entries().map(|entry| scaled(one, other[column], entry));
            left.cmp(entries().map(|entry| scaled(other, one[column], entry)))
        };
        let candidates = (0..self.rows.len()).filter(|&row| self.rows[row][column] > 0);
        candidates.min_by(|&one, &other| compare(&self.rows[one], &self.rows[other]))
    }

    /// `None` if an entry gets too large.
    fn pivot(&mut self, row: usize, column: usize) -> Option<()> {
        let pivot_row = std::mem::take(&mut self.rows[row]);
        let pivot = pivot_row[column];
        for other in self.rows.iter_mut().filter(|other| !other.is_empty()).chain([&mut self.prices]) {
            let factor = other[column];
            for (entry, &above) in other.iter_mut().zip(&pivot_row).filter(|(entry, above)| **entry | **above != 0) {
                let numerator = i128::from(*entry) * i128::from(pivot) - i128::from(factor) * i128::from(above);
                let quotient = numerator / i128::from(self.denominator);
                *entry = (quotient.abs() < LARGEST_ENTRY).then_some(quotient as i64)?;
            }
        }
        self.rows[row] = pivot_row;
        self.denominator = pivot;
        Some(())
    }

    fn weights(&self) -> Weights {
        let prices = &self.prices[self.first_artificial..];
        let weights = self.signs.iter().zip(prices).map(|(sign, price)| sign * (price - self.denominator));
        let divisor = weights.clone().fold(0, |divisor, weight| weight.gcd(&divisor)).max(1);
        weights.map(|weight| weight / divisor).collect()
    }
}
