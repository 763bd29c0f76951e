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
/// All traffic is scaled down once a run weighs this much, long before an `f32` overflows.
const MOST_RUN_WEIGHT: f32 = 1e20;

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
    half_life: f32,
    /// The traffic at which a cell is half a lane.
    busy: f32,
}

impl Weights {
    /// From a search on square crowds of 60 to 90%.
    const FIRST: Weights =
        Weights { blocker: 16.0, off_lane: 1.4, step: 1.3, handover: 2.5, parking: 200.0, half_life: 4.0, busy: 2.0 };

    fn varied(mut self, rng: &mut Rng) -> Weights {
        let Weights { blocker, off_lane, step, handover, parking, half_life, busy } = &mut self;
        for weight in [blocker, off_lane, step, handover, parking, half_life, busy] {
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
    piece: u32,
    /// Runs over it, each weighed by [`Pusher::run_weight`] at its time.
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
    /// By piece.
    cell_of: Vec<u32>,
    queue: Queue,
    /// The cell of each of the queue's entries.
    entries: Vec<u32>,
    searches: u32,
    /// It grows with each run, so that older traffic fades.
    run_weight: f32,
    steps: Vec<Step>,
    wasted: u64,
}

/// The graph, if all pieces go both ways on the same one, and each has one goal.
fn graph_of(model: &Model) -> Option<&Graph> {
    let [Way::TwoWay(graph)] = &model.board.graph.list[..] else { return None };
    let has_one_goal = |piece| model.kinds.of(piece).only_goal().is_some() && model.board.itinerary(piece).is_empty();
    let is_plain = |piece| model.is_two_way(piece) && has_one_goal(piece);
    model.pieces().all(is_plain).then_some(graph)
}

/// Gives `found` ever shorter plans on the board's cells, from passes with ever better weights.
pub(super) fn plan(model: &Model, effort: &mut Effort<'_>, mut found: impl FnMut(Vec<Step>)) -> Result<(), Stop> {
    let Some(graph) = graph_of(model) else { return Ok(()) };
    let budget = effort.budget;
    let until = effort.work + WORK;
    let by_depth = |roots: &[u32]| {
        let depths = distances(graph, roots.iter().copied(), budget)?;
        let mut order: Vec<u32> = (0..graph.len() as u32).filter(|&cell| depths[cell as usize] != UNREACHED).collect();
        order.sort_by_key(|&cell| std::cmp::Reverse(depths[cell as usize]));
        Ok::<_, Stop>(order)
    };
    let farthest = by_depth(&[model.start(0)])?[0];
    let mut roots = vec![farthest];
    let mut best = None;
    let mut most = MOST_MOVES;
    for tried in 0..MOST_PASSES {
        let (root, weights) = match best {
            _ if effort.work > until => break,
            _ if tried < ROOTS => (roots[tried], Weights::FIRST),
            Some((root, weights)) => (root, Weights::varied(weights, &mut effort.rng)),
            None => break,
        };
        if let Some(steps) = pass(model, graph, by_depth(&[root])?, weights, most, effort)? {
            best = Some((root, weights));
            most = steps.len();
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
    let mut cells = vec![Cell { piece: NOBODY, ..Cell::default() }; graph.len()];
    for piece in model.pieces() {
        cells[model.start(piece) as usize].piece = piece;
    }
    let mut pusher = Pusher {
        model,
        graph,
        weights,
        effort,
        cells,
        cell_of: model.pieces().map(|piece| model.start(piece)).collect(),
        queue: Queue::default(),
        entries: Vec::new(),
        searches: 0,
        run_weight: 1.0,
        steps: Vec::new(),
        wasted: 0,
    };
    for cell in order {
        let known = pusher.steps.len();
        let is_done = match model.kinds.list.get(model.kinds.owner[cell as usize] as usize) {
            Some(kind) => pusher.bring(kind.pieces[0], cell)?,
            None => pusher.cells[cell as usize].piece == NOBODY || pusher.push(cell, NOBODY)?,
        };
        pusher.cells[cell as usize].is_past = true;
        memory.grow(2 * size_of_val(&pusher.steps[known..]))?;
        if !is_done || model.distances + pusher.wasted > most as u64 {
            return Ok(None);
        }
    }
    let is_home = model.pieces().all(|piece| model.is_required(piece, pusher.cell_of[piece as usize]));
    Ok(is_home.then(|| model.board.labelled_on_board(pusher.steps)))
}

impl Pusher<'_, '_> {
    /// From 0 for a cell without traffic, toward 1.
    #[inline]
    fn busyness(&self, cell: &Cell) -> f32 {
        cell.traffic / (cell.traffic + self.weights.busy * self.run_weight)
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
        let search = self.searches;
        let salt = self.effort.rng.u32(..) | 1;
        let first = &mut self.cells[from as usize];
        *first = Cell { search, cost: 0, parent: from, mover: first.piece, ..*first };
        self.queue.reset(true);
        self.queue.push(0);
        self.entries.clear();
        self.entries.push(from);
        let mut best_total = u64::MAX;
        let mut best_end = from;
        while let Some((cost, entry)) = self.queue.pop()
            && cost < best_total
        {
            let here = self.entries[entry];
            let Cell { cost: least, mover, .. } = self.cells[here as usize];
            if cost > u64::from(least) {
                continue;
            }
            let total = end(self, here).map_or(u64::MAX, |more| cost + more);
            if (total, here) < (best_total, best_end) {
                best_total = total;
                best_end = here;
            }
            self.model.guided_moves(mover).for_each_step(here, salt, |next, _, waste| {
                let cell = &self.cells[next as usize];
                if cell.is_closed || (cell.search == search && u64::from(cell.cost) <= cost) {
                    return;
                }
                let Some((price, mover)) = enter(self, cell, mover) else { return };
                let cost = cost + WASTE * waste + price;
                let cell = &mut self.cells[next as usize];
                if cell.search != search || cost < u64::from(cell.cost) {
                    cell.search = search;
                    cell.cost = cost as u32;
                    cell.parent = here;
                    cell.mover = mover;
                    self.queue.push(cost);
                    self.entries.push(next);
                }
            });
        }
        self.effort.spend(1 + self.entries.len() / 2)?;
        let back = |&cell: &u32| (cell != from).then(|| self.cells[cell as usize].parent);
        Ok((best_total < u64::MAX).then(|| std::iter::successors(Some(best_end), back).collect()))
    }

    /// Moves each piece on the way up to where the next one stood. The way is given from its end, which is empty.
    fn shift(&mut self, way: &[u32]) {
        let mut filled = 0;
        for index in 1..way.len() {
            let piece = self.cells[way[index] as usize].piece;
            if piece == NOBODY {
                continue;
            }
            self.steps.extend((filled..index).rev().map(|step| Step { label: 0, from: way[step + 1], to: way[step] }));
            let guided = self.model.guided_moves(piece);
            self.wasted +=
                way[filled..=index].windows(2).filter_map(|edge| guided.waste(edge[1], edge[0])).sum::<u64>();
            self.cells[way[index] as usize].piece = NOBODY;
            self.cells[way[filled] as usize].piece = piece;
            self.cell_of[piece as usize] = way[filled];
            filled = index;
        }
    }

    /// Empties the cell, without moving `spared`.
    fn push(&mut self, cell: u32, spared: u32) -> Result<bool, Stop> {
        let step = self.weights.step as u64;
        let handover = self.weights.handover as u64;
        let parking = self.weights.parking;
        let enter = |_: &Self, cell: &Cell, mover: u32| match cell.piece {
            NOBODY => Some((step, mover)),
            other => (other != spared).then_some((step + handover, other)),
        };
        let end = |pusher: &Self, cell: u32| {
            let cell = &pusher.cells[cell as usize];
            (cell.piece == NOBODY && !cell.is_past && !cell.is_on_run).then(|| (parking * pusher.busyness(cell)) as u64)
        };
        let Some(way) = self.search(cell, enter, end)? else { return Ok(false) };
        self.shift(&way);
        Ok(true)
    }

    /// Takes the piece to its goal in one run, after pushing the others off that. False if it is stuck.
    fn bring(&mut self, piece: u32, goal: u32) -> Result<bool, Stop> {
        let blocker = self.weights.blocker as u64;
        let off_lane = self.weights.off_lane as u64;
        for _ in 0..MOST_TRIES {
            let enter = |pusher: &Self, cell: &Cell, _| {
                let is_lane = cell.traffic > pusher.weights.busy * pusher.run_weight;
                Some((blocker * u64::from(cell.piece != NOBODY) + off_lane * u64::from(!is_lane), piece))
            };
            let Some(run) = self.search(self.cell_of[piece as usize], enter, |_, cell| (cell == goal).then_some(0))?
            else {
                break;
            };
            for &cell in &run {
                self.cells[cell as usize].is_on_run = true;
            }
            let is_clear = self.clear(&run, piece)?;
            // A piece that shuts another in makes way first.
            let can_go_on = is_clear || self.push(self.cell_of[piece as usize], NOBODY)?;
            for &cell in &run {
                self.cells[cell as usize].is_on_run = false;
            }
            if is_clear {
                self.shift(&run);
                for &cell in &run {
                    self.cells[cell as usize].traffic += self.run_weight;
                }
                self.cells[goal as usize].is_closed = true;
                self.fade_traffic();
                return Ok(true);
            } else if !can_go_on {
                break;
            }
        }
        Ok(false)
    }

    /// Pushes all but `piece` off its run. False if one of them cannot be pushed.
    fn clear(&mut self, run: &[u32], piece: u32) -> Result<bool, Stop> {
        // A push may fill a cell of the run again, but always leaves one piece fewer on it.
        while let Some(&cell) = run.iter().find(|&&cell| ![NOBODY, piece].contains(&self.cells[cell as usize].piece)) {
            if !self.push(cell, piece)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fade_traffic(&mut self) {
        let width = (self.graph.len() as f32).sqrt();
        self.run_weight *= 2f32.powf(1.0 / (self.weights.half_life * width));
        if self.run_weight > MOST_RUN_WEIGHT {
            for cell in &mut self.cells {
                cell.traffic /= self.run_weight;
            }
            self.run_weight = 1.0;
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
    fn its_plans_replay_on_boards_of_any_density() {
        let budget = Budget::unlimited();
        let mut planned = 0;
        for pieces in (2..122).step_by(3) {
            let puzzle = built(hall(12, pieces, pieces, pieces as u64));
            let mut effort = Effort::new(Rng::with_seed(0), 0, &budget);
            let mut fewest = u64::MAX;
            let audit = |steps: Vec<Step>| {
                let cost = replay(&*puzzle, &steps).unwrap();
                assert!(cost <= fewest, "{pieces} pieces");
                fewest = cost;
            };
            plan(&model_of(&puzzle), &mut effort, audit).unwrap();
            planned += usize::from(fewest < u64::MAX);
        }
        assert!(planned > 0, "no plan was tested");
    }
}
