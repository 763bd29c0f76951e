//! Rip-up and reroute: puts absent pieces in, each within its allowance, by taking out whoever is in the way.
//!
//! Penalties rise each time that a piece is taken out, so the search does not go round in circles. When it fails, the
//! pieces that were taken out most often are the likeliest to be in conflict for good.

use fewest_base::budget::Stop;
use fewest_base::work::Work;

use super::bit_sipp::Terms;
use super::reservations::ReservationTable;
use super::router::Router;
use super::sipp::{Limits, UNLIMITED};
use crate::effort::NODE;
use crate::model::Model;

/// The reservation table is shuffled after this much work for each of its moves.
const WORK_BETWEEN_SHUFFLES: Work = 4 * NODE;

/// For a bit-parallel search: its highest penalty, how many penalties it may pay, its beam, and how many of the pieces
/// that were put in last it keeps off.
const MOST_QUICK_PENALTY: u64 = 16;
const MOST_QUICK_EVICTIONS: u64 = 4;
const BEAM: usize = 16;
const SPARED: usize = 3;

/// How a repair weighs detours against taking others out.
#[derive(Clone, Copy)]
pub(crate) struct Penalty {
    /// The penalty of a piece that has never been taken out, in the model's units.
    pub(crate) first: u32,
    /// A piece that has been taken out this often is routed exactly.
    pub(crate) quick_tries: u32,
}

pub(crate) struct Repair {
    /// The pieces that are still absent. The last is next.
    pub(crate) waiting: Vec<u32>,
    /// How often each piece has been taken out.
    pub(crate) evictions: Vec<u32>,
    pub(crate) insertions: u64,
    policy: Penalty,
    /// The last few pieces that were put in.
    recent: Vec<u32>,
    last_shuffle: u64,
}

impl Repair {
    pub(crate) fn new(model: &Model, waiting: Vec<u32>, policy: Penalty, router: &Router<'_>) -> Repair {
        let evictions = vec![0; model.pieces().len()];
        let last_shuffle = router.effort.work;
        Repair { waiting, evictions, insertions: 0, policy, recent: Vec::new(), last_shuffle }
    }

    /// Whether every piece is in after at most this many insertions.
    pub(crate) fn settle(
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
    pub(crate) fn insert_next(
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
        let mut is_in = self.insert_quickly(model, table, router, piece, allowance)?;
        if !is_in {
            let penalties = |other: u32| {
                u64::from(self.policy.first.saturating_add(self.evictions[other as usize])).saturating_mul(model.unit)
            };
            let limits = Limits { allowance, most: UNLIMITED / 2 };
            is_in = router.insert_exactly(model, table, piece, limits, &penalties)?;
        }
        for (blocker, _) in router.evicted.drain(..) {
            self.evictions[blocker as usize] = self.evictions[blocker as usize].saturating_add(1);
            self.waiting.push(blocker);
        }
        if !is_in {
            self.waiting.push(piece);
        }
        Ok(is_in)
    }

    /// The bit-parallel search has one penalty for all, so there it rises with the piece's own evictions instead.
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
        let penalty = u64::from(self.policy.first + 2 * evictions).min(MOST_QUICK_PENALTY);
        let most = allowance.saturating_add(MOST_QUICK_EVICTIONS * penalty);
        let terms = Terms { allowance, penalty, most, spared: &self.recent, beam: BEAM };
        let is_in = router.insert_quickly(model, table, piece, &terms)?;
        self.recent.insert(0, piece);
        self.recent.truncate(SPARED);
        Ok(is_in)
    }
}
