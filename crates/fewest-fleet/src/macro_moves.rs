//! Macro-moves: several single leaps of one piece, made at one time, that count as one. They are runs or rides.
//!
//! A rider's potentials come from the incidence graph of cells and lines, where a line is a longest row of cells along
//! which it rides. A ride is two edges there, so the graph's size is linear in the board's and not in the rides'.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Graph;
use fewest_model::puzzle::{Compact, Finite, Motion, Way, Ways};

/// Where a ray has no next vertex.
const NOWHERE: u32 = u32::MAX;

/// The default is a puzzle in which every leap counts by itself.
#[derive(Default)]
pub(super) struct MacroMoves {
    pub(super) counts_runs: bool,
    /// By way, if its rule has a ride.
    riders: Vec<Option<Rider>>,
    _memory: Option<Reservation>,
}

struct Rider {
    rays: Vec<Ray>,
    /// The board's vertices and then the lines. Directions are dropped, which only shortens distances.
    lines: Option<Way>,
}

/// One motion of a rider's rule.
pub(super) struct Ray {
    next: Vec<u32>,
    pub(super) rides: bool,
}

impl Ray {
    #[inline]
    pub(super) fn next(&self, vertex: u32) -> Option<u32> {
        Some(self.next[vertex as usize]).filter(|&next| next != NOWHERE)
    }

    /// The vertices on which a move from `vertex` could end on an empty board, nearest first.
    pub(super) fn from(&self, vertex: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(self.next(vertex), |&vertex| self.next(vertex).filter(|_| self.rides))
    }
}

impl MacroMoves {
    pub(super) fn new(puzzle: &Finite, board: &Compact<Ways>, budget: &Budget) -> Result<MacroMoves, Stop> {
        let counts_runs = puzzle.setting.count.joins_runs();
        let mut memory = budget.reserve(0)?;
        let mut riders = Vec::new();
        let blocked = puzzle.blocked_cells();
        for label in puzzle.setting.mobilities().firsts {
            let motions = puzzle.setting.rule(label).motions();
            let Some(grid) = puzzle.board.grid().filter(|_| motions.iter().any(|motion| motion.gait.rides())) else {
                riders.push(None);
                continue;
            };
            memory.grow(motions.len() * board.len() * if counts_runs { 4 } else { 16 })?;
            let _scratch = budget.reserve(motions.len() * board.len() * 40 + 4 * grid.slots())?;
            let rider = &puzzle.setting.labels[label as usize];
            let mut vertex_of = vec![NOWHERE; grid.slots()];
            for (vertex, &cell) in (0..).zip(&board.cells) {
                if rider.may_enter(cell) && blocked.binary_search(&cell).is_err() {
                    vertex_of[cell as usize] = vertex;
                }
            }
            let mut rays = Vec::with_capacity(motions.len());
            for &Motion { gait, dx, dy, .. } in motions {
                budget.check()?;
                let ahead = |&cell: &u32| grid.shift(cell, dx, dy).filter(|_| vertex_of[cell as usize] != NOWHERE);
                let next = board.cells.iter().map(|cell| ahead(cell).map_or(NOWHERE, |to| vertex_of[to as usize]));
                rays.push(Ray { next: next.collect(), rides: gait.rides() });
            }
            let lines = (!counts_runs).then(|| lines(motions, &rays, budget)).transpose()?;
            riders.push(Some(Rider { rays, lines: lines.map(Way::TwoWay) }));
        }
        Ok(MacroMoves { counts_runs, riders, _memory: Some(memory) })
    }

    /// Whether any piece makes macro-moves.
    pub(super) fn are_made(&self) -> bool {
        self.counts_runs || self.riders.iter().any(Option::is_some)
    }

    /// All the motions of a way that has a ride, and none for any other.
    #[inline]
    pub(super) fn rays(&self, way: usize) -> &[Ray] {
        self.riders.get(way).and_then(Option::as_ref).map_or(&[], |rider| &rider.rays)
    }

    /// The incidence graph of a way whose rides are counted.
    #[inline]
    pub(super) fn lines(&self, way: usize) -> Option<&Way> {
        self.riders.get(way)?.as_ref()?.lines.as_ref()
    }
}

/// A leap is a line of two cells.
fn lines(motions: &[Motion], rays: &[Ray], budget: &Budget) -> Result<Graph, Stop> {
    let cells = rays[0].next.len();
    let mut edges = Vec::new();
    let mut line = cells as u32;
    for (motion, ray) in motions.iter().zip(rays) {
        budget.check()?;
        let reverse = Motion { dx: -motion.dx, dy: -motion.dy, ..*motion };
        if reverse < *motion && motions.contains(&reverse) {
            continue;
        }
        let mut is_first = vec![true; cells];
        for &next in &ray.next {
            if ray.rides && next != NOWHERE {
                is_first[next as usize] = false;
            }
        }
        for first in (0..cells as u32).filter(|&vertex| is_first[vertex as usize] && ray.next(vertex).is_some()) {
            edges.extend(ray.from(first).chain([first]).map(|vertex| (vertex, line)));
            line += 1;
        }
    }
    u32::try_from(2 * edges.len()).map_err(|_| Stop::Memory)?;
    Ok(Graph::from_edges(line as usize, edges))
}
