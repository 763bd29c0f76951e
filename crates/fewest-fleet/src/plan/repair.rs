//! Rip-up and reroute: puts absent pieces in, each within its allowance, by taking out whoever is in the way.
//!
//! Penalties rise each time that a piece is taken out, so the search does not go round in circles. When it fails, the
//! pieces that were taken out most often are the likeliest to be in conflict for good.

use fewest_base::budget::Stop;
use fewest_base::work::Work;

use super::bit_sipp::Terms;
use super::reservations::ReservationTable;
use super::router::Router;
use super::sipp::UNLIMITED;
use crate::effort::NODE;
use crate::model::Model;

/// The reservation table is shuffled after this much work for each of its moves.
const WORK_BETWEEN_SHUFFLES: Work = 4 * NODE;

/// How a repair weighs detours against taking others out.
#[derive(Clone, Copy)]
pub struct Penalty {
    /// The penalty of a piece that has never been taken out, in the model's units.
    pub penalty: u32,
    /// A piece that has been taken out this often is routed exactly.
    pub quick_tries: u32,
}

pub struct Repair {
    /// The pieces that are still absent. The last is next.
    pub waiting: Vec<u32>,
    /// How often each piece has been taken out.
    pub evictions: Vec<u32>,
    pub insertions: u64,
    policy: Penalty,
    /// The last few pieces that were put in.
    recent: Vec<u32>,
    last_shuffle: u64,
}

impl Repair {
    pub fn new(model: &Model, waiting: Vec<u32>, policy: Penalty, router: &Router<'_>) -> Repair {
        let (evictions, last_shuffle) = (vec![0; model.pieces().len()], router.effort.work);
        Repair { waiting, evictions, insertions: 0, policy, recent: Vec::new(), last_shuffle }
    }

    /// Whether every piece is in after at most this many insertions.
    pub fn settle(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        router: &mut Router<'_>,
        insertions: usize,
        allowance: impl Fn(u32) -> u64,
    ) -> Result<bool, Stop> {
        for _ in 0..insertions {
            if self.waiting.is_empty() || !self.insert_next(model, table, router, &allowance)? {
                break;
            }
        }
        Ok(self.waiting.is_empty())
    }

    /// Inserts the next waiting piece. False if it has no route even through the others.
    pub fn insert_next(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        router: &mut Router<'_>,
        allowance: impl Fn(u32) -> u64,
    ) -> Result<bool, Stop> {
        let Some(piece) = self.waiting.pop() else { return Ok(true) };
        self.insertions += 1;
        let size = (table.moves() + table.routes.len()) as u64;
        if router.effort.work - self.last_shuffle > WORK_BETWEEN_SHUFFLES * size {
            router.shuffle(model, table)?;
            self.last_shuffle = router.effort.work;
        }
        let allowance = allowance(piece);
        let is_in = self.insert_quickly(model, table, router, piece, allowance)?;
        let penalties = |other: u32| {
            u64::from(self.policy.penalty.saturating_add(self.evictions[other as usize])).saturating_mul(model.unit)
        };
        let is_in = is_in || router.insert_exactly(model, table, piece, (allowance, UNLIMITED / 2), &penalties)?;
        for (blocker, _) in router.evicted.drain(..) {
            self.evictions[blocker as usize] = self.evictions[blocker as usize].saturating_add(1);
            self.waiting.push(blocker);
        }
        self.waiting.extend((!is_in).then_some(piece));
        Ok(is_in)
    }

    /// A sweep has one penalty for all, so there it rises with the piece's own evictions instead.
    fn insert_quickly(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        router: &mut Router<'_>,
        piece: u32,
        allowance: u64,
    ) -> Result<bool, Stop> {
        let evictions = self.evictions[piece as usize];
        if evictions >= self.policy.quick_tries || !table.suits_bit_sipp(model, piece) {
            return Ok(false);
        }
        let penalty = u64::from(self.policy.penalty + 2 * evictions).min(16);
        let terms =
            Terms { allowance, penalty, most: allowance.saturating_add(4 * penalty), spared: &self.recent, beam: 16 };
        let is_in = router.insert_quickly(model, table, piece, &terms)?;
        self.recent.insert(0, piece);
        self.recent.truncate(3);
        Ok(is_in)
    }
}
