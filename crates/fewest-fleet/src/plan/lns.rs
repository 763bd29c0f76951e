//! Large-neighbourhood search (Shaw, 1998) by ejection chains. A try costs up to twenty route searches, and never harms.
//!
//! A piece that makes a detour takes a shorter route through a few others. Those are put back with the moves that
//! it saved to spend, and may in turn go through others. The change is kept if the plan is no longer than before.

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::work::MILLISECOND;

use super::bit_sipp::Terms;
use super::reservations::ReservationTable;
use super::route::Route;
use super::router::Router;
use super::sipp::UNLIMITED;
use crate::model::Model;

/// Penalties are paid while fewer pieces than this are out. Narrow chains end sooner, and succeed about as often.
const WIDTH: usize = 2;

/// A chain pays no more penalties after taking out this many pieces.
const LENGTH: usize = 20;

/// The routes that a change replaced.
pub type Replaced = Vec<(u32, Route)>;

/// How far a try goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// The piece finds a route among the others as they are. That is far quicker while a plan is poor.
    Alone,
    /// Penalties are paid out of the allowance, which keeps searches small where that is large.
    Thrifty,
    Free,
}

const REACHES: [Reach; 3] = [Reach::Free, Reach::Alone, Reach::Thrifty];

/// Adaptive choice among the reaches (Ropke and Pisinger, 2006): work goes where it has lately gained most.
#[derive(Default)]
pub struct Neighbourhoods {
    /// By reach, both fading.
    gains: [f64; 3],
    works: [f64; 3],
}

impl Neighbourhoods {
    /// What has been gained fades to a third in this much work.
    const MEMORY: f64 = 300.0 * MILLISECOND as f64;
    /// The part of the work that each gets, at least, against the best.
    const LEAST: [f64; 3] = [0.1, 0.03, 0.05];

    fn choose(&self) -> usize {
        let paces: [f64; 3] =
            std::array::from_fn(|own| (self.gains[own] + if own == 0 { 0.5 } else { 0.0 }) / (self.works[own] + 1.0));
        let best = paces.into_iter().fold(0.0, f64::max);
        let due = |own: usize| self.works[own] / (paces[own] / best).powi(2).max(Self::LEAST[own]);
        (0..3).min_by(|&one, &other| due(one).total_cmp(&due(other))).unwrap_or(0)
    }

    fn record(&mut self, reach: usize, gain: f64, work: f64) {
        let kept = Self::MEMORY / (Self::MEMORY + work);
        self.gains.iter_mut().chain(&mut self.works).for_each(|own| *own *= kept);
        self.gains[reach] += gain * kept;
        self.works[reach] += work * kept;
    }
}

/// Tries one change. If it is kept, returns what it replaced.
///
/// Once the plan `is_stale`, some tries take the time to search exactly.
pub fn shorten(
    model: &Model,
    table: &mut ReservationTable,
    router: &mut Router<'_>,
    neighbourhoods: &mut Neighbourhoods,
    is_stale: bool,
) -> Result<Option<Replaced>, Stop> {
    let (reach, work, rng) = (neighbourhoods.choose(), router.effort.work, &mut router.effort.rng);
    let first = choose(model, table, rng);
    // No one setting suits every board, so each chain draws its own.
    let mut chain = Chain {
        reach: REACHES[reach],
        penalty: rng.u64(1..=6) * model.unit,
        beam: 8 << rng.u32(..4),
        is_exact: is_stale && rng.u8(..8) == 0,
        waiting: Vec::new(),
        placed: Vec::new(),
        replaced: Replaced::new(),
    };
    let cost = table.cost();
    let is_kept = chain.run(model, table, router, first)? && table.cost() <= cost;
    let gain = if is_kept { (cost - table.cost()) as f64 / model.unit as f64 } else { 0.0 };
    neighbourhoods.record(reach, gain, (router.effort.work - work + 1) as f64);
    if is_kept {
        return Ok(Some(chain.replaced));
    }
    undo(model, table, chain.replaced)?;
    Ok(None)
}

pub fn undo(model: &Model, table: &mut ReservationTable, replaced: Replaced) -> Result<(), Stop> {
    replaced.iter().for_each(|&(piece, _)| drop(table.remove(model, piece)));
    replaced.into_iter().try_for_each(|(piece, route)| table.add(model, piece, route))
}

/// Mostly a piece that makes a detour. Moving any other to a new route may open a way too.
fn choose(model: &Model, table: &ReservationTable, rng: &mut Rng) -> u32 {
    let mut piece = rng.u32(model.pieces());
    for _ in 0..if rng.u8(..5) == 0 { 0 } else { 2 * model.pieces().len() } {
        if table.extra(piece) > 0 {
            break;
        }
        piece = rng.u32(model.pieces());
    }
    piece
}

struct Chain {
    reach: Reach,
    penalty: u64,
    beam: usize,
    is_exact: bool,
    /// The pieces that are out, each with the extra that it had.
    waiting: Vec<(u32, u64)>,
    placed: Vec<u32>,
    replaced: Replaced,
}

impl Chain {
    /// Whether every piece that was taken out is back.
    fn run(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        router: &mut Router<'_>,
        first: u32,
    ) -> Result<bool, Stop> {
        self.note_out(table.remove(model, first).map(|route| (first, route)));
        let mut saved = 0;
        while let Some((piece, had)) = self.waiting.pop() {
            let allowance =
                if self.placed.is_empty() && self.reach != Reach::Alone { had.saturating_sub(1) } else { had + saved };
            let is_in = self.insert(model, table, router, piece, allowance)?;
            self.note_out(router.evicted.drain(..));
            // One penalty may take out several pieces.
            if !is_in || self.waiting.len() > 2 * WIDTH {
                return Ok(false);
            }
            saved = had + saved - table.extra(piece);
            self.placed.push(piece);
        }
        Ok(true)
    }

    fn note_out(&mut self, pieces: impl IntoIterator<Item = (u32, Route)>) {
        for (piece, route) in pieces {
            self.waiting.push((piece, route.extra));
            if self.replaced.iter().all(|&(other, _)| other != piece) {
                self.replaced.push((piece, route));
            }
        }
    }

    /// Either search is steered off the pieces that the chain has just placed, lest it go back and forth.
    fn insert(
        &self,
        model: &Model,
        table: &mut ReservationTable,
        router: &mut Router<'_>,
        piece: u32,
        allowance: u64,
    ) -> Result<bool, Stop> {
        let left = LENGTH.saturating_sub(self.placed.len() + self.waiting.len());
        let (penalty, penalties) = (self.penalty, left.min(WIDTH.saturating_sub(self.waiting.len())) as u64);
        let (penalties, most) = match self.reach {
            Reach::Alone => (0, allowance),
            Reach::Thrifty if allowance >= 2 * penalty => (penalties, allowance),
            Reach::Thrifty | Reach::Free => (penalties, allowance + penalties * penalty),
        };
        if !self.is_exact && table.suits_bit_sipp(model, piece) {
            let spared = &self.placed[self.placed.len().saturating_sub(3)..];
            // Where no penalty is to be paid, none must look cheaper than a detour.
            let penalty = if penalties == 0 { most + 1 } else { penalty };
            return router.insert_quickly(
                model,
                table,
                piece,
                &Terms { allowance, penalty, most, spared, beam: self.beam },
            );
        }
        let penalty_of =
            |other: u32| if penalties == 0 { UNLIMITED } else { penalty << u32::from(self.placed.contains(&other)) };
        router.insert_exactly(model, table, piece, (allowance, most), &penalty_of)
    }
}
