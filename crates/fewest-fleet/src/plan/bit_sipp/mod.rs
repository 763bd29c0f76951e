//! Bit-parallel safe-interval search: one piece's route through a crowd, for 64 slots of time in each operation.
//!
//! The slots in which the piece can be on a cell are a row of bits. A step is an `or` of rows, and waiting is an
//! addition, whose carry runs on to the end of a free stretch. There is a *sheet* of such rows for each cost. Steps
//! that waste nothing go down by one in potential, so a sheet is filled layer by layer, and each cell in it once
//! for each leg.
//!
//! This sees less than `sipp` does, since it needs whole slots and follows only a beam of cells. So it may miss a
//! route, and nothing is ever proved by it.

mod sheets;
mod spared;
mod task;
#[cfg(test)]
mod tests;
mod trace;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::Way;
use smallvec::SmallVec;

use super::reservations::ReservationTable;
use super::route::Route;
use super::slots::{BLOCK, Row};
use crate::effort::Effort;
use crate::model::Model;
use crate::potential::{GuidedMoves, waste};
use sheets::{NONE, Place, Sheets, Sources};
use spared::Spared;
use task::Task;
pub(super) use task::Terms;

/// A dearer route is better left to `sipp`.
const MOST_COST: u64 = 64;

/// A search ends once its nodes have this many words of slots. No route then has more moves than fit into one slot.
const MOST_SIZE: usize = 1 << 22;

/// One thread's buffers for these searches.
pub(super) struct BitSipp {
    sheets: Sheets,
    spared: Spared,
    /// The steps into the layer that is being filled: a node, and a cell beside it.
    steps: Vec<(u32, u32)>,
}

impl BitSipp {
    pub(super) fn new(budget: &Budget) -> Result<BitSipp, Stop> {
        Ok(BitSipp { sheets: Sheets::new(budget)?, spared: Spared::default(), steps: Vec::new() })
    }

    /// A cheap route for an absent piece. It may run through others, who must then be taken out.
    pub(super) fn route(
        &mut self,
        model: &Model,
        table: &ReservationTable,
        piece: u32,
        terms: &Terms<'_>,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Route>, Stop> {
        let Way::TwoWay(graph) = model.board.way(piece) else { return Ok(None) };
        let potentials: SmallVec<[_; 4]> =
            model.guided_legs(piece).into_iter().filter_map(GuidedMoves::two_way_potential).collect();
        let itinerary = model.board.itinerary(piece);
        let leaves = !model.board.exit(piece).is_empty();
        let task = Task { model, table, piece, graph, itinerary, potentials: &potentials, terms, leaves };
        self.sheets.reset(model.cells(), itinerary.legs(), table.slots.words());
        self.spared.reset(model, table, terms.spared);
        // The cost of the cheapest route so far, and where it ends.
        let mut best: Option<(u32, Place)> = None;
        let capped = |cost: u64| cost.min(MOST_COST + 1) as u32;
        let most = terms.most.min(MOST_COST) as u32;
        let allowance = capped(terms.allowance);
        let penalty = capped(terms.penalty);
        // Where the allowance cannot bind, waste need not be told from penalties, and every sheet's counts as 0.
        let per_wasted_move = u32::from(allowance < most);
        for cost in 0..=most {
            for wasted in 0..=per_wasted_move * cost.min(allowance) {
                if best.is_some_and(|(least, _)| least <= cost) || self.sheets.size() > MOST_SIZE {
                    break;
                }
                let find = |less_cost: u32, less_waste: u32| {
                    self.sheets.find(cost.wrapping_sub(less_cost), wasted.wrapping_sub(less_waste))
                };
                let sources = Sources {
                    one_less: if model.is_even(piece) { NONE } else { find(1, per_wasted_move) },
                    two_less: find(2, 2 * per_wasted_move),
                    unpaid: find(penalty, 0),
                };
                if cost == 0 || sources.all() != [NONE; 3] {
                    self.fill(task, cost, wasted, sources, &mut best, effort)?;
                }
            }
        }
        Ok(best.map(|(_, end)| trace::route(&self.sheets, task, end, effort)))
    }

    /// Adds the sheet of this cost and waste.
    fn fill(
        &mut self,
        task: Task<'_>,
        cost: u32,
        wasted: u32,
        sources: Sources,
        best: &mut Option<(u32, Place)>,
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        let (sheet, fed) = self.sheets.open(cost, wasted, sources);
        for depth in fed.start.. {
            let first = self.sheets.nodes.len();
            self.offer(task, sheet, depth)?;
            let layer = first..self.sheets.nodes.len();
            for node in layer.clone() {
                let may_end = self.wait(task, node);
                if may_end
                    && let Some(more) = task.surcharge(self.sheets.nodes[node])
                    && u64::from(wasted + more) <= task.terms.allowance
                    && u64::from(cost + more) <= task.terms.most.min(MOST_COST)
                    && best.is_none_or(|(least, _)| cost + more < least)
                {
                    *best = Some((cost + more, Place { sheet, depth, node }));
                }
            }
            self.sheets.close_layer(first, task.terms.beam);
            effort.spend(1 + layer.len() * (12 + self.sheets.words) / 32)?;
            if (layer.is_empty() && depth >= fed.end) || self.sheets.size() > MOST_SIZE {
                break;
            }
        }
        Ok(())
    }

    /// Makes the nodes of a layer, each with the slots in which the piece can step onto it.
    #[inline]
    fn offer(
        &mut self,
        Task { model, piece, graph, itinerary, potentials, .. }: Task<'_>,
        sheet: u32,
        depth: i32,
    ) -> Result<(), Stop> {
        let sheets = &mut self.sheets;
        let mut count = 0;
        for (wanted, (source, depth)) in (0..).zip(sheets.layers_before(sheet, depth)) {
            for from in sheets.layer(source, depth).filter(|&from| sheets.nodes[from].breadth > 0) {
                let cell = sheets.nodes[from].cell;
                let neighbours = graph.adjacent(cell);
                let potential = potentials[sheets.nodes[from].leg as usize];
                let here = potential.at(cell);
                if self.steps.len() < count + neighbours.len() {
                    self.steps.resize(2 * (count + neighbours.len()), (0, 0));
                }
                // No branch on the waste, which a processor cannot foresee.
                for &next in neighbours {
                    self.steps[count] = (from as u32, next);
                    count += usize::from(waste(here, potential.at(next)) == wanted);
                }
            }
        }
        sheets.add_layer(sheet, depth, model.start(piece), itinerary, &self.steps[..count])
    }

    /// Turns what a node was offered into its two rows, and says whether the piece can stay there to the end, or leave.
    #[inline]
    fn wait(&mut self, task: Task<'_>, node: usize) -> bool {
        let cell = self.sheets.nodes[node].cell;
        let busy = task.table.slots.busy(cell);
        let (reach, barred, paid) = self.sheets.rows_mut(node);
        let breadth = match paid {
            Some(paid) => spread(reach, barred, busy, paid.as_chunks().0.iter().copied()),
            None => spread(reach, barred, busy, std::iter::repeat([0; BLOCK])),
        };
        self.spared.clear_from(barred, cell);
        let stays = reach[reach.len() - 1] >> 63 == 1;
        self.sheets.nodes[node].breadth = breadth;
        stays || (task.leaves && breadth > 0)
    }
}

/// Lets the piece wait from each slot that `reach` offers, and through each busy stretch from a slot that is `paid`.
///
/// `barred` gets the busy slots that it was offered or ran into. Returns how many words of `reach` have anything.
#[inline]
fn spread(reach: &mut Row, barred: &mut Row, busy: &Row, paid: impl Iterator<Item = [u64; BLOCK]>) -> u32 {
    // From each seed to the end of its stretch of `open` slots, and one slot beyond.
    let run_on = |seeds: u64, open: u64, carry: &mut bool| {
        let sum = u128::from(open) + u128::from(seeds) + u128::from(*carry);
        *carry = sum >> 64 != 0;
        (sum as u64 ^ open) | seeds
    };
    let mut busy_carry = false;
    let mut free_carry = false;
    let mut breadth = 0;
    let rows = reach.as_chunks_mut::<BLOCK>().0.iter_mut().zip(barred.as_chunks_mut::<BLOCK>().0);
    for (((reach, barred), busy), paid) in rows.zip(busy.as_chunks::<BLOCK>().0).zip(paid) {
        for word in 0..BLOCK {
            let offered = reach[word];
            let busy = busy[word];
            let through = run_on(paid[word], busy, &mut busy_carry);
            let waited = run_on((offered | through) & !busy, !busy, &mut free_carry);
            barred[word] = (offered | waited) & busy;
            reach[word] = (waited & !busy) | through;
            breadth += u32::from(reach[word] != 0);
        }
    }
    breadth
}
