//! A first plan for a dense crowd: the goals are filled from the far end of the board, each piece in one run, and
//! whoever stands in its way is pushed aside (as in Luna and Bekris, 2011, without swaps).
//!
//! The cells that are left always hang together, so nobody is walled in. A push costs what it wastes, which is nothing
//! while pieces go toward their own goals. To end it on a cell that runs have lately used costs more, so lanes form and
//! stay open. It takes two searches for each piece and one for each push, and fails where room is short.

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::graph::{Graph, Queue, UNREACHED, distances};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::puzzle::{Step, Way};

use super::route::MOST_MOVES;
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;

/// Passes go on until they have taken this, or are so many.
const WORK: Work = 3000 * MILLISECOND;
const MOST_PASSES: usize = 32;
/// The first passes each sweep toward another far end of the board.
const ROOTS: usize = 4;

/// The cost of one wasted move.
const WASTE: u64 = 16;
/// A piece that is in its own way this often is stuck.
const MOST_TRIES: usize = 12;

/// What guides one pass, against [`WASTE`].
#[derive(Clone, Copy)]
struct Weights {
    /// For a run: each piece that is in its way, and each cell that is no lane.
    blocker: f32,
    off_lane: f32,
    /// For a push: each move, each further piece, and to end on the busiest of lanes.
    step: f32,
    handover: f32,
    parking: f32,
    /// The runs after which a cell's traffic counts half, for each cell of the board's width.
    memory: f32,
    /// The traffic at which a cell is half a lane.
    busy: f32,
}

impl Weights {
    /// From a search on square crowds of 60 to 90%.
    const FIRST: Weights =
        Weights { blocker: 16.0, off_lane: 1.4, step: 1.3, handover: 2.5, parking: 200.0, memory: 4.0, busy: 2.0 };

    fn varied(mut self, rng: &mut Rng) -> Weights {
        let Weights { blocker, off_lane, step, handover, parking, memory, busy } = &mut self;
        for weight in [blocker, off_lane, step, handover, parking, memory, busy] {
            *weight *= rng.choice([0.5, 0.7, 1.0, 1.0, 1.0, 1.4, 2.0]).unwrap_or(1.0);
        }
        self
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The search that last reached it, at what cost, from where, and with which piece moving on from here.
    search: u32,
    cost: u32,
    parent: u32,
    mover: u32,
    on: u32,
    /// Runs over it, each weighed by [`Pusher::now`] at its time.
    traffic: f32,
    /// No push may end here: its turn is over, or it is on the run in hand.
    is_past: bool,
    is_on_run: bool,
    /// Its piece is home for good.
    is_closed: bool,
}

struct Pusher<'a, 'b> {
    model: &'a Model,
    graph: &'a Graph,
    weights: Weights,
    effort: &'a mut Effort<'b>,
    cells: Vec<Cell>,
    at: Vec<u32>,
    queue: Queue,
    /// The cell of each of the queue's entries.
    entries: Vec<u32>,
    searches: u32,
    /// It grows with each run, so that older traffic fades.
    now: f32,
    steps: Vec<Step>,
    wasted: u64,
}

/// The graph, if all pieces go both ways on the same one, and each has one goal.
fn graph_of(model: &Model) -> Option<&Graph> {
    let [Way::TwoWay(graph)] = &model.board.graph.list[..] else { return None };
    let is_plain = |piece| model.is_two_way(piece) && model.kinds.of(piece).only_goal().is_some();
    model.pieces().all(is_plain).then_some(graph)
}

/// Gives `found` ever shorter plans on the board's cells, from passes with ever better weights.
pub(super) fn plan(model: &Model, effort: &mut Effort<'_>, mut found: impl FnMut(Vec<Step>)) -> Result<(), Stop> {
    let Some(graph) = graph_of(model) else { return Ok(()) };
    let (budget, until) = (effort.budget, effort.work + WORK);
    let by_depth = |roots: &[u32]| {
        let depths = distances(graph, roots.iter().copied(), budget)?;
        let mut order: Vec<u32> = (0..graph.len() as u32).filter(|&cell| depths[cell as usize] != UNREACHED).collect();
        order.sort_by_key(|&cell| std::cmp::Reverse(depths[cell as usize]));
        Ok::<_, Stop>(order)
    };
    let (mut roots, mut best, mut most) = (by_depth(&[model.start(0)])?[..1].to_vec(), None, MOST_MOVES);
    for tried in 0..MOST_PASSES {
        let (root, weights) = match best {
            _ if effort.work > until => break,
            _ if tried < ROOTS => (roots[tried], Weights::FIRST),
            Some((root, weights)) => (root, Weights::varied(weights, &mut effort.rng)),
            None => break,
        };
        if let Some(steps) = pass(model, graph, by_depth(&[root])?, weights, most, effort)? {
            (best, most) = (Some((root, weights)), steps.len());
            found(steps);
        }
        // Opposite ends come in pairs.
        let next = if tried == 1 { by_depth(&roots)? } else { by_depth(&[root])? };
        roots.extend(next.first());
    }
    Ok(())
}

/// Finishes the cells in this order. `None` if it gets stuck, or will take more than `most` moves.
fn pass(
    model: &Model,
    graph: &Graph,
    order: Vec<u32>,
    weights: Weights,
    most: usize,
    effort: &mut Effort<'_>,
) -> Result<Option<Vec<Step>>, Stop> {
    let mut memory = effort.budget.reserve(graph.len() * (size_of::<Cell>() + 4 * Queue::BYTES + 32))?;
    let (mut cells, at) =
        (vec![Cell { on: NOBODY, ..Cell::default() }; graph.len()], model.pieces().map(|piece| model.start(piece)));
    model.pieces().for_each(|piece| cells[model.start(piece) as usize].on = piece);
    let (queue, entries, steps) = Default::default();
    let mut pusher = Pusher {
        model,
        graph,
        weights,
        effort,
        cells,
        at: at.collect(),
        queue,
        entries,
        searches: 0,
        now: 1.0,
        steps,
        wasted: 0,
    };
    for cell in order {
        let known = pusher.steps.len();
        let is_done = match model.kinds.list.get(model.kinds.owner[cell as usize] as usize) {
            Some(kind) => pusher.bring(kind.pieces[0], cell)?,
            None => pusher.cells[cell as usize].on == NOBODY || pusher.push(cell, NOBODY)?,
        };
        pusher.cells[cell as usize].is_past = true;
        memory.grow(2 * size_of_val(&pusher.steps[known..]))?;
        if !is_done || model.distances + pusher.wasted > most as u64 {
            return Ok(None);
        }
    }
    let is_home = model.pieces().all(|piece| model.is_required(piece, pusher.at[piece as usize]));
    Ok(is_home.then(|| model.board.labelled_on_board(pusher.steps)))
}

impl Pusher<'_, '_> {
    /// From 0 for a cell without traffic, toward 1.
    #[inline]
    fn busyness(&self, cell: &Cell) -> f32 {
        cell.traffic / (cell.traffic + self.weights.busy * self.now)
    }

    /// Dijkstra's search from a piece's cell for the least of cost plus `end`. `enter` gives the price of a cell,
    /// and the piece that moves on from it.
    #[inline]
    fn search(
        &mut self,
        from: u32,
        enter: impl Fn(&Self, &Cell, u32) -> Option<(u64, u32)>,
        end: impl Fn(&Self, u32) -> Option<u64>,
    ) -> Result<Option<Vec<u32>>, Stop> {
        self.searches += 1;
        let (first, search, salt) = (&mut self.cells[from as usize], self.searches, self.effort.rng.u32(..) | 1);
        (first.search, first.cost, first.parent, first.mover) = (search, 0, from, first.on);
        self.queue.reset(true);
        self.queue.push(0);
        self.entries.clear();
        self.entries.push(from);
        let mut best = (u64::MAX, from);
        while let Some((cost, entry)) = self.queue.pop().filter(|own| own.0 < best.0) {
            let here = self.entries[entry];
            let Cell { cost: least, mover, .. } = self.cells[here as usize];
            if cost > u64::from(least) {
                continue;
            }
            best = best.min((end(self, here).map_or(u64::MAX, |more| cost + more), here));
            self.model.slope(mover).for_each_step(here, salt, |next, _, waste| {
                let cell = &self.cells[next as usize];
                if cell.is_closed || (cell.search == search && u64::from(cell.cost) <= cost) {
                    return;
                }
                let Some((price, mover)) = enter(self, cell, mover) else { return };
                let (cost, cell) = (cost + WASTE * waste + price, &mut self.cells[next as usize]);
                if cell.search != search || cost < u64::from(cell.cost) {
                    (cell.search, cell.cost, cell.parent, cell.mover) = (search, cost as u32, here, mover);
                    self.queue.push(cost);
                    self.entries.push(next);
                }
            });
        }
        self.effort.spend(1 + self.entries.len() / 2)?;
        let back = |&cell: &u32| (cell != from).then(|| self.cells[cell as usize].parent);
        Ok((best.0 < u64::MAX).then(|| std::iter::successors(Some(best.1), back).collect()))
    }

    /// Moves each piece on the way up to where the next one stood. The way is given from its end, which is empty.
    fn shift(&mut self, way: &[u32]) {
        let mut filled = 0;
        for index in 1..way.len() {
            let piece = std::mem::replace(&mut self.cells[way[index] as usize].on, NOBODY);
            if piece != NOBODY {
                self.steps.extend((filled..index).rev().map(|step| Step {
                    label: 0,
                    from: way[step + 1],
                    to: way[step],
                }));
                let slope = self.model.slope(piece);
                self.wasted +=
                    way[filled..=index].windows(2).filter_map(|edge| slope.waste(edge[1], edge[0])).sum::<u64>();
                (self.cells[way[filled] as usize].on, self.at[piece as usize]) = (piece, way[filled]);
                filled = index;
            }
        }
    }

    /// Empties the cell, without moving `spared`.
    fn push(&mut self, cell: u32, spared: u32) -> Result<bool, Stop> {
        let (step, handover, parking) = (self.weights.step as u64, self.weights.handover as u64, self.weights.parking);
        let enter = |_: &Self, cell: &Cell, mover: u32| match cell.on {
            NOBODY => Some((step, mover)),
            other => (other != spared).then_some((step + handover, other)),
        };
        let end = |pusher: &Self, cell: u32| {
            let cell = &pusher.cells[cell as usize];
            (cell.on == NOBODY && !cell.is_past && !cell.is_on_run).then(|| (parking * pusher.busyness(cell)) as u64)
        };
        Ok(self.search(cell, enter, end)?.inspect(|way| self.shift(way)).is_some())
    }

    fn bring(&mut self, piece: u32, goal: u32) -> Result<bool, Stop> {
        let (blocker, off_lane, memory) =
            (self.weights.blocker as u64, self.weights.off_lane as u64, self.weights.memory);
        for _ in 0..MOST_TRIES {
            let enter = |pusher: &Self, cell: &Cell, _| {
                let is_lane = cell.traffic > pusher.weights.busy * pusher.now;
                Some((blocker * u64::from(cell.on != NOBODY) + off_lane * u64::from(!is_lane), piece))
            };
            let Some(run) = self.search(self.at[piece as usize], enter, |_, cell| (cell == goal).then_some(0))? else {
                break;
            };
            run.iter().for_each(|&cell| self.cells[cell as usize].is_on_run = true);
            let mut stuck = None;
            // A push may fill a cell of the run again, but always leaves one piece fewer on it.
            while let Some(&cell) = run.iter().find(|&&cell| ![NOBODY, piece].contains(&self.cells[cell as usize].on)) {
                if !self.push(cell, piece)? {
                    stuck = Some(cell);
                    break;
                }
            }
            // A piece that shuts another in makes way first.
            let can_go_on = stuck.is_none() || self.push(self.at[piece as usize], NOBODY)?;
            run.iter().for_each(|&cell| self.cells[cell as usize].is_on_run = false);
            if stuck.is_none() {
                self.shift(&run);
                run.iter().for_each(|&cell| self.cells[cell as usize].traffic += self.now);
                self.cells[goal as usize].is_closed = true;
                self.fade(2f32.powf(1.0 / (memory * (self.graph.len() as f32).sqrt())));
                return Ok(true);
            } else if !can_go_on {
                break;
            }
        }
        Ok(false)
    }

    fn fade(&mut self, factor: f32) {
        self.now *= factor;
        if self.now > 1e20 {
            self.cells.iter_mut().for_each(|cell| cell.traffic /= self.now);
            self.now = 1.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{built, hall, model_of};
    use fewest_base::budget::Budget;
    use fewest_model::plain::replay;

    #[test]
    fn its_plans_replay_on_boards_of_any_density_and_it_seldom_fails_with_room() {
        let (budget, mut planned) = (Budget::unlimited(), 0);
        for seed in 0..120 {
            let pieces = 2 + seed as usize;
            let puzzle = built(hall(12, pieces, pieces, seed));
            let (model, mut effort) = (model_of(&puzzle), Effort::new(Rng::with_seed(seed), 0, &budget));
            let mut best = None;
            plan(&model, &mut effort, |steps| best = Some(steps)).unwrap();
            if let Some(steps) = best {
                assert_eq!(replay(&*puzzle, &steps), Ok(steps.len() as u64));
                planned += usize::from(pieces <= 40);
            }
        }
        assert!(planned > 25, "{planned}");
    }
}
