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
use super::sipp::{Limits, UNLIMITED};
use crate::model::Model;

/// Penalties are paid while fewer pieces than this are out. Narrow chains end sooner, and succeed about as often.
const WIDTH: usize = 2;

/// A chain pays no more penalties after taking out this many pieces.
const LENGTH: usize = 20;

/// A bit-parallel search keeps off so many of the pieces that the chain has placed last.
const SPARED: usize = 3;

/// The routes that a change replaced.
pub(crate) type Replaced = Vec<(u32, Route)>;

/// How far a try goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbourhood {
    /// The piece finds a route among the others as they are. That is far quicker while a plan is poor.
    Alone,
    /// Penalties are paid out of the allowance, which keeps searches small where that is large.
    Thrifty,
    Free,
}

impl Neighbourhood {
    const ALL: [Neighbourhood; 3] = [Neighbourhood::Free, Neighbourhood::Alone, Neighbourhood::Thrifty];
}

/// Adaptive choice among the neighbourhoods (Ropke and Pisinger, 2006): work goes where it has lately gained most.
#[derive(Default)]
pub(crate) struct Neighbourhoods {
    /// In the order of [`Neighbourhood::ALL`], both fading.
    gains: [f64; 3],
    works: [f64; 3],
}

impl Neighbourhoods {
    /// What has been gained fades to a third in this much work.
    const MEMORY: f64 = 300.0 * MILLISECOND as f64;
    /// The part of the work that each gets, at least, against the best.
    const LEAST: [f64; 3] = [0.1, 0.03, 0.05];

    /// The gain that the first is credited with, so that it gets most of the work while none gains.
    const HEAD_START: [f64; 3] = [0.5, 0.0, 0.0];

    /// The one that is furthest behind its part of the work.
    fn choose(&self) -> usize {
        let paces: [f64; 3] =
            std::array::from_fn(|index| (self.gains[index] + Self::HEAD_START[index]) / (self.works[index] + 1.0));
        let best = paces.into_iter().fold(0.0, f64::max);
        let part = |index: usize| (paces[index] / best).powi(2).max(Self::LEAST[index]);
        let due = |index: usize| self.works[index] / part(index);
        (0..3).min_by(|&one, &other| due(one).total_cmp(&due(other))).unwrap_or(0)
    }

    fn record(&mut self, chosen: usize, gain: f64, work: f64) {
        let kept = Self::MEMORY / (Self::MEMORY + work);
        for sum in self.gains.iter_mut().chain(&mut self.works) {
            *sum *= kept;
        }
        self.gains[chosen] += gain * kept;
        self.works[chosen] += work * kept;
    }
}

/// Tries one change. If it is kept, returns what it replaced.
///
/// Once the plan `is_stale`, some tries take the time to search exactly.
pub(crate) fn shorten(
    model: &Model,
    table: &mut ReservationTable,
    router: &mut Router<'_>,
    neighbourhoods: &mut Neighbourhoods,
    is_stale: bool,
) -> Result<Option<Replaced>, Stop> {
    let chosen = neighbourhoods.choose();
    let work_before = router.effort.work;
    let rng = &mut router.effort.rng;
    let first = first_piece(model, table, rng);
    // No one setting suits every board, so each chain draws its own.
    let mut chain = Chain {
        neighbourhood: Neighbourhood::ALL[chosen],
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
    neighbourhoods.record(chosen, gain, (router.effort.work - work_before + 1) as f64);
    if is_kept {
        return Ok(Some(chain.replaced));
    }
    undo(model, table, chain.replaced)?;
    Ok(None)
}

pub(crate) fn undo(model: &Model, table: &mut ReservationTable, replaced: Replaced) -> Result<(), Stop> {
    for &(piece, _) in &replaced {
        table.remove(model, piece);
    }
    replaced.into_iter().try_for_each(|(piece, route)| table.add(model, piece, route))
}

/// Mostly a piece that makes a detour. Moving any other to a new route may open a way too.
fn first_piece(model: &Model, table: &ReservationTable, rng: &mut Rng) -> u32 {
    let mut piece = rng.u32(model.pieces());
    let takes_any = rng.u8(..5) == 0;
    if takes_any {
        return piece;
    }
    for _ in 0..2 * model.pieces().len() {
        if table.extra(piece) > 0 {
            break;
        }
        piece = rng.u32(model.pieces());
    }
    piece
}

struct Chain {
    neighbourhood: Neighbourhood,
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
        if let Some(route) = table.remove(model, first) {
            self.note_out(first, route);
        }
        let mut saved = 0;
        while let Some((piece, had)) = self.waiting.pop() {
            let must_gain = self.placed.is_empty() && self.neighbourhood != Neighbourhood::Alone;
            let allowance = if must_gain { had.saturating_sub(1) } else { had + saved };
            let is_in = self.insert(model, table, router, piece, allowance)?;
            for (other, route) in router.evicted.drain(..) {
                self.note_out(other, route);
            }
            // One penalty may take out several pieces.
            if !is_in || self.waiting.len() > 2 * WIDTH {
                return Ok(false);
            }
            saved = had + saved - table.extra(piece);
            self.placed.push(piece);
        }
        Ok(true)
    }

    fn note_out(&mut self, piece: u32, route: Route) {
        self.waiting.push((piece, route.extra));
        if self.replaced.iter().all(|&(other, _)| other != piece) {
            self.replaced.push((piece, route));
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
        let penalty = self.penalty;
        let penalties = left.min(WIDTH.saturating_sub(self.waiting.len())) as u64;
        let (penalties, most) = match self.neighbourhood {
            Neighbourhood::Alone => (0, allowance),
            Neighbourhood::Thrifty if allowance >= 2 * penalty => (penalties, allowance),
            Neighbourhood::Thrifty | Neighbourhood::Free => (penalties, allowance + penalties * penalty),
        };
        if !self.is_exact && table.suits_bit_sipp(model, piece) {
            let spared = &self.placed[self.placed.len().saturating_sub(SPARED)..];
            // Where no penalty is to be paid, none must look cheaper than a detour.
            let penalty = if penalties == 0 { most + 1 } else { penalty };
            let terms = Terms { allowance, penalty, most, spared, beam: self.beam };
            return router.insert_quickly(model, table, piece, &terms);
        }
        let penalty_of = |other: u32| match penalties {
            0 => UNLIMITED,
            _ if self.placed.contains(&other) => 2 * penalty,
            _ => penalty,
        };
        router.insert_exactly(model, table, piece, Limits { allowance, most }, &penalty_of)
    }
}
