//! Pieces that are all interchangeable: a minimum-cost flow is a plan of the same cost.
//!
//! Take a cell at which the remaining flow ends, follow that back to the first piece, and bring the piece. The way is
//! clear, since it is the first, and nothing is left to flow out of its new cell. So each piece makes one run at most
//! (El Sabeh et al., 2022). Pieces that leave the board need no flow: the nearest to an exit goes first.

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_base::graph::{Flow, NO_WAY, UNREACHED, distances};
use fewest_model::puzzle::{Compact, Step, Way, Ways};

use super::kinds::NOBODY;

/// A piece is not worth sparing if more units than this pass through its cell.
const MOST_UNITS: u32 = 4;
/// The cells that are searched for one way round it.
const MOST_CELLS: usize = 128;

/// Takes the flow, at the same cost, round pieces that stand on a sink, so that they need not be picked up.
fn spare(board: &Compact<Ways>, flow: &mut Flow, is_sink: &[bool], budget: &Budget) -> Result<(), Stop> {
    let at_home: Vec<u32> =
        board.pieces.iter().map(|piece| piece.start).filter(|&cell| is_sink[cell as usize]).collect();
    let mut may_stay = vec![false; board.len()];
    for &cell in &at_home {
        may_stay[cell as usize] = true;
    }
    let is_seen = vec![false; board.len()];
    let mut detours = Detours { way: board.way(0), may_stay, is_seen, queue: Vec::new(), ticker: budget.ticker() };
    let units_into = |flow: &Flow, cell: u32| flow.inflow[cell as usize].iter().map(|&(_, units)| units).sum::<u32>();
    // The pieces that few units pass are the easiest to spare, so they go first.
    for most in 1..=MOST_UNITS {
        for &spared in &at_home {
            while (1..=most).contains(&units_into(flow, spared)) {
                if !detours.divert(flow, spared)? {
                    break;
                }
            }
        }
    }
    Ok(())
}

struct Detours<'a> {
    way: &'a Way,
    may_stay: Vec<bool>,
    is_seen: Vec<bool>,
    /// Each cell with the place of the one before it.
    queue: Vec<(u32, usize)>,
    ticker: Ticker<'a>,
}

impl Detours<'_> {
    /// Sends a unit round a cycle that takes it off an edge into the cell, and off one out of it, if there is one.
    fn divert(&mut self, flow: &mut Flow, spared: u32) -> Result<bool, Stop> {
        let last = self.search(flow, spared)?;
        let mut to = spared;
        let way_back =
            std::iter::successors(last.map(|last| &self.queue[last]), |&&(_, before)| self.queue.get(before));
        for &(from, _) in way_back {
            flow.send(from, to);
            to = from;
        }
        for (cell, _) in self.queue.drain(..) {
            self.is_seen[cell as usize] = false;
        }
        Ok(last.is_some())
    }

    /// Goes against the flow or along tight edges, to a cell that `spared` sends to. Returns its place in the queue.
    fn search(&mut self, flow: &Flow, spared: u32) -> Result<Option<usize>, Stop> {
        let Detours { way, may_stay, is_seen, queue, ticker } = self;
        queue.push((spared, usize::MAX));
        is_seen[spared as usize] = true;
        for place in 0..MOST_CELLS {
            let Some(&(from, _)) = queue.get(place) else { break };
            let senders = flow.inflow[from as usize].iter().map(|&(sender, _)| sender);
            if senders.clone().any(|sender| sender == spared) {
                return Ok(Some(place));
            }
            let is_open = |&to: &u32| {
                let is_tight = flow.potential[to as usize] == flow.potential[from as usize] + way.cost(from, to);
                let is_spared_already = may_stay[to as usize] && flow.inflow[to as usize].is_empty();
                from != spared && is_tight && !is_spared_already
            };
            ticker.spend(way.successors(from).len())?;
            for to in senders.chain(way.successors(from).iter().copied().filter(is_open)) {
                if !is_seen[to as usize] {
                    is_seen[to as usize] = true;
                    queue.push((to, place));
                }
            }
        }
        Ok(None)
    }
}

/// The flow's units as moves between vertices, in time linear in their number.
pub(super) fn plan(board: &Compact<Ways>, mut flow: Flow, budget: &Budget) -> Result<Vec<Step>, Stop> {
    let moves: usize = flow.inflow.iter().flatten().map(|&(_, units)| units as usize).sum();
    let _memory = budget.reserve(moves * size_of::<Step>() + board.len() * 16 + size_of_val(&*flow.inflow))?;
    let mut label_on = vec![NOBODY; board.len()];
    for piece in &board.pieces {
        label_on[piece.start as usize] = piece.label;
    }
    let mut is_sink = vec![false; board.len()];
    let mut outflow = vec![0; board.len()];
    for &(sink, _) in &flow.prices {
        is_sink[sink as usize] = true;
    }
    spare(board, &mut flow, &is_sink, budget)?;
    for &(from, units) in flow.inflow.iter().flatten() {
        outflow[from as usize] += units;
    }
    let sinks = flow.prices.iter().map(|&(sink, _)| sink);
    let mut to_fill: Vec<u32> = sinks.filter(|&sink| outflow[sink as usize] == 0).collect();
    let mut steps = Vec::with_capacity(moves);
    let mut ticker = budget.ticker();
    while let Some(mut cell) = to_fill.pop() {
        let first = steps.len();
        while label_on[cell as usize] == NOBODY {
            ticker.tick()?;
            let senders = &mut flow.inflow[cell as usize];
            let (from, units) = senders[0];
            senders[0] = (from, units - 1);
            senders.retain(|&mut (_, units)| units > 0);
            outflow[from as usize] -= 1;
            if is_sink[from as usize] && outflow[from as usize] == 0 {
                to_fill.push(from);
            }
            steps.push(Step { label: NOBODY, from, to: cell });
            cell = from;
        }
        let Some(&Step { to: sink, .. }) = steps.get(first) else { continue };
        let label = label_on[cell as usize];
        label_on[cell as usize] = NOBODY;
        label_on[sink as usize] = label;
        steps[first..].reverse();
        for step in &mut steps[first..] {
            step.label = label;
        }
    }
    Ok(steps)
}

/// The moves by which all pieces leave the board, with their cost. `None` if one of them cannot.
pub(super) fn evacuate(board: &Compact<Ways>, budget: &Budget) -> Result<Option<(Vec<Step>, u64)>, Stop> {
    let way = board.way(0);
    let mut memory = budget.reserve(board.len() * 24)?;
    let to_exit: Vec<i64> = match way {
        Way::TwoWay(graph) => {
            let levels = distances(graph, board.exit(0).iter().copied(), budget)?.into_iter();
            levels.map(|level| if level == UNREACHED { NO_WAY } else { level.into() }).collect()
        }
        Way::Directed(lanes) => {
            lanes.distances_to(&Vec::from_iter(board.exit(0).iter().map(|&cell| (cell, 0))), budget)?
        }
    };
    let mut pieces: Vec<_> =
        board.pieces.iter().map(|piece| (to_exit[piece.start as usize], piece.start, piece.label)).collect();
    if pieces.iter().any(|&(distance, ..)| distance == NO_WAY) {
        return Ok(None);
    }
    pieces.sort_unstable();
    let mut steps = Vec::new();
    let mut cost = 0u64;
    let mut ticker = budget.ticker();
    for (distance, mut from, label) in pieces {
        let known = steps.len();
        while to_exit[from as usize] > 0 {
            let is_nearer = |&&to: &&u32| to_exit[to as usize] == to_exit[from as usize] - way.cost(from, to) as i64;
            let to = *way.successors(from).iter().find(is_nearer).expect("a distance comes from a neighbour's");
            steps.push(Step { label, from, to });
            from = to;
        }
        ticker.spend(1 + steps.len() - known)?;
        memory.grow(2 * size_of_val(&steps[known..]))?;
        cost = cost.checked_add(distance as u64).ok_or(Stop::Memory)?;
    }
    Ok(Some((steps, cost)))
}
