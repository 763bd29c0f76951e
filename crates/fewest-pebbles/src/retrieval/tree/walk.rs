//! The robot's walk, by local search over its excursions, and for each walk the obstacles' fewest moves, by a flow.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Flood, Flow, Graph, cheapest_flow};
use fewest_base::work::Meter;

use super::MOST_WORK;
use super::bound::Turn;
use super::spine::Spine;

/// The cells of a side that are tried as the end of an excursion, nearest first.
const MOST_ENDS: usize = 12;

/// The cells that the robot visits from a cell of its path, the last of which is that cell again.
type Excursion = Vec<u32>;
type Moves = Vec<(u32, u32)>;

/// A short plan. The search begins with the `turns`, and ends early at the `bound`.
pub(super) fn plan(
    spine: &Spine<'_>,
    turns: Option<Vec<Turn>>,
    bound: u64,
    budget: &Budget,
) -> Result<Option<Moves>, Stop> {
    let forks = spine.path.len() - 1;
    let mut meter = Meter::new(budget);
    let choices = (0..forks).map(|place| excursions(spine, place, budget)).collect::<Result<Vec<_>, _>>()?;
    let first = |place: usize, turn: Turn| choices[place].iter().position(|&(other, _)| other == turn).unwrap_or(0);
    let turns = turns.unwrap_or_else(|| vec![Turn::Sidestep; forks]);
    let mut chosen: Vec<usize> = (0..forks).map(|place| first(place, turns[place])).collect();
    let moves_of = |chosen: &[usize], meter: &mut Meter<'_>| {
        let mut walk = vec![spine.path[0]];
        for place in 0..forks {
            let (_, excursion) = &choices[place][chosen[place]];
            walk.extend(excursion);
            walk.push(spine.path[place + 1]);
        }
        clear(spine, &walk, meter, budget)
    };
    let length = |moves: &Option<Moves>| moves.as_ref().map_or(u64::MAX, |moves| moves.len() as u64);
    let mut best = moves_of(&chosen, &mut meter)?;
    let mut unchanged = 0;
    for place in (0..forks).cycle() {
        for choice in 0..choices[place].len() {
            if length(&best) <= bound || unchanged == forks || meter.total > MOST_WORK {
                return Ok(best);
            } else if choice != chosen[place] {
                let before = chosen[place];
                chosen[place] = choice;
                let moves = moves_of(&chosen, &mut meter)?;
                if length(&moves) < length(&best) {
                    best = moves;
                    unchanged = 0;
                } else {
                    chosen[place] = before;
                }
            }
        }
        unchanged += 1;
    }
    Ok(best)
}

/// Going straight on comes first, and then the branches by how soon they have a hole.
fn excursions(spine: &Spine<'_>, place: usize, budget: &Budget) -> Result<Vec<(Turn, Excursion)>, Stop> {
    let root = spine.path[place];
    let side = &spine.sides[place];
    let mut flood = Flood::new(spine.graph, budget);
    let beside = &spine.path[place.saturating_sub(1)..place + 2];
    flood.search(&[root], |cell| !beside.contains(&cell), |_, _| false)?;
    let ways = || side.cells.iter().map(|&cell| flood.back_from(cell).collect::<Vec<_>>());
    let holes = ways().filter(|way| !spine.store.is_full[way[0] as usize]).take(MOST_ENDS);
    let branches = holes.map(|way| way[way.len() - 2..].to_vec());
    // Only at the start is there cause to go deeper, and then just past a fork.
    let is_end = |way: &Vec<u32>| way.len() == 2 || (place == 0 && spine.graph.adjacent(way[1]).len() > 2);
    let mut choices = vec![(Turn::Straight, Vec::new())];
    for way in branches.chain(ways().take(MOST_ENDS * MOST_ENDS).filter(is_end).take(MOST_ENDS)) {
        let there_and_back: Excursion = way.iter().rev().skip(1).chain(&way[1..]).copied().collect();
        if choices.iter().all(|(_, known)| *known != there_and_back) {
            let late = [&[spine.path[place + 1], root], &there_and_back[..]].concat();
            choices.extend([(Turn::Sidestep, there_and_back), (Turn::LateSidestep, late)]);
        }
    }
    Ok(choices)
}

/// A copy of the tree for each run of the robot. An obstacle that is out of a run's way passes to the next copy.
///
/// A cell passes only one. So it has a *gate*, which is a sink, and a *spare*, a source that fills either that or the
/// cell's next copy.
#[derive(Clone, Copy)]
struct Copies(u32);

impl Copies {
    fn cell(self, run: usize, cell: u32) -> u32 {
        3 * (run as u32 * self.0 + cell)
    }

    fn gate(self, run: usize, cell: u32) -> u32 {
        self.cell(run, cell) + 1
    }

    fn spare(self, run: usize, cell: u32) -> u32 {
        self.cell(run, cell) + 2
    }

    /// The tree's cell, if the vertex is a copy of one, and no gate or spare.
    fn original(self, vertex: u32) -> Option<u32> {
        vertex.is_multiple_of(3).then_some(vertex / 3 % self.0)
    }

    /// Nothing leaves a gate or enters a spare.
    fn length(from: u32, to: u32) -> Option<u64> {
        let leaves_gate = from % 3 == 1;
        let enters_spare = to % 3 == 2;
        (!leaves_gate && !enters_spare).then_some(1)
    }
}

/// The fewest moves with which the robot can take this walk, if it can.
fn clear(spine: &Spine<'_>, walk: &[u32], meter: &mut Meter<'_>, budget: &Budget) -> Result<Option<Moves>, Stop> {
    let ends = (0..walk.len()).filter(|&at| at == 0 || walk.get(at + 1).is_none_or(|next| *next == walk[at - 1]));
    let runs: Vec<&[u32]> = ends.collect::<Vec<_>>().windows(2).map(|ends| &walk[ends[0]..=ends[1]]).collect();
    let cells: Vec<u32> = spine.sides.iter().flat_map(|side| &side.cells).chain(&spine.path).copied().collect();
    let copies = Copies(spine.graph.len() as u32);
    let last = runs.len() - 1;
    let len = copies.cell(runs.len(), 0) as usize;
    let _memory = budget.reserve(64 * len)?;
    meter.spend(len * (200 + len.isqrt() * 10))?;

    let obstacles = cells.iter().filter(|&&cell| spine.store.is_full[cell as usize] && cell != walk[0]);
    let mut sources: Vec<u32> = obstacles.map(|&cell| copies.cell(0, cell)).collect();
    let mut edges = Vec::new();
    let mut gates = Vec::new();
    let mut sinks = Vec::new();
    for (run, way) in runs.iter().enumerate() {
        for &cell in cells.iter().filter(|&&cell| cell != way[0]) {
            let others = spine.graph.adjacent(cell).iter().filter(|&&other| other < cell && other != way[0]);
            edges.extend(others.map(|&other| (copies.cell(run, cell), copies.cell(run, other))));
            let gate = copies.gate(run, cell);
            let spare = copies.spare(run, cell);
            if way.contains(&cell) {
                continue;
            } else if run == last {
                sinks.push(copies.cell(run, cell));
            } else {
                edges.extend([(copies.cell(run, cell), gate), (spare, gate), (spare, copies.cell(run + 1, cell))]);
                gates.push(gate);
                sources.push(spare);
            }
        }
    }
    let flow = cheapest_flow(&Graph::from_edges(len, edges), Copies::length, &sources, &gates, &sinks, budget)?;
    flow.ok().map(|flow| single_moves(spine, &runs, &cells, flow, budget)).transpose()
}

/// Before each run, the obstacles follow the flow in its copy of the tree.
fn single_moves(
    spine: &Spine<'_>,
    runs: &[&[u32]],
    cells: &[u32],
    mut flow: Flow,
    budget: &Budget,
) -> Result<Moves, Stop> {
    let copies = Copies(spine.graph.len() as u32);
    let mut shifter = spine.store.shifter(budget)?;
    for (run, way) in runs.iter().enumerate() {
        let mut stays = vec![false; spine.graph.len()];
        for &cell in cells {
            let copy = copies.cell(run, cell);
            let gate = copies.gate(run, cell);
            stays[cell as usize] = flow.inflow[gate as usize].iter().any(|&(sender, _)| sender == copy);
        }
        if run == runs.len() - 1 {
            for cell in flow.prices.iter().filter_map(|&(sink, _)| copies.original(sink)) {
                stays[cell as usize] = true;
            }
        }
        for &hole in cells.iter().filter(|&&cell| stays[cell as usize]) {
            let mut from = hole;
            while !shifter.is_full[hole as usize] {
                let arcs = flow.inflow[copies.cell(run, from) as usize].iter_mut();
                let mut from_cells = arcs.filter_map(|(sender, units)| Some((copies.original(*sender)?, units)));
                let (sender, units) =
                    from_cells.find(|(_, units)| **units > 0).expect("an obstacle comes from somewhere");
                *units -= 1;
                from = sender;
                if shifter.is_full[from as usize] && !stays[from as usize] {
                    shifter.fetch(Some(hole), from, &way[..1])?;
                }
            }
        }
        for step in way.windows(2) {
            shifter.advance(step[0], step[1], false);
        }
    }
    Ok(shifter.moves)
}
