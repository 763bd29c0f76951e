//! A complete planner for pebble motion (after Kornhauser, Miller and Spirakis, 1984): a plan wherever one exists, of
//! polynomial length and far from the shortest.

mod ears;
mod line;
mod one_hole;
mod one_way;
mod peel;
mod queue;
mod recorder;
mod route;
pub(super) mod steps;
mod three_cycles;
pub(super) mod tidy;
mod whole;

use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Graph, distances};
use rustc_hash::FxHashMap;

use super::feasibility::classes::Classes;
use super::feasibility::region::NONE;
use super::feasibility::ring;
use peel::Peeler;
use recorder::{Halt, Recorder};
use route::Router;
use steps::BareSteps;
pub use whole::{CONSTRUCT, plan, plan_on_lanes};

/// The ears, the classes and the router's tables. Boards and moves are counted by themselves.
const BYTES_FOR_VERTEX: usize = 200;

pub(crate) struct Planner<'a> {
    budget: &'a Budget,
    /// How many vertices its searches have met.
    pub(crate) visited: u64,
}

fn unless_stuck<T>(result: Result<T, Halt>) -> Result<Option<T>, Stop> {
    match result {
        Ok(done) => Ok(Some(done)),
        Err(Halt::Stuck) => Ok(None),
        Err(Halt::Limit(stop)) => Err(stop),
    }
}

impl<'a> Planner<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Planner<'a> {
        Planner { budget, visited: 0 }
    }

    /// Moves on a connected graph from `start` to `goal`, which give the kind on each vertex. `None` if there are none.
    pub(crate) fn plan(&mut self, graph: &Graph, start: &[u32], goal: &[u32]) -> Result<Option<BareSteps<'a>>, Stop> {
        let _memory = self.budget.reserve(BYTES_FOR_VERTEX * graph.len())?;
        let is_line = graph.vertices().all(|vertex| graph.adjacent(vertex).len() <= 2);
        let dead_end = graph.vertices().find(|&vertex| graph.adjacent(vertex).len() == 1);
        unless_stuck(match (ring::around(graph), dead_end) {
            (Some(ring), _) => line::turn(&ring, start, goal, self.budget),
            (_, Some(end)) if is_line => {
                let path: Vec<u32> =
                    std::iter::once(end).chain(ring::onward(graph, end, graph.adjacent(end)[0])).collect();
                line::slide(&path, start, goal, self.budget)
            }
            _ if start.iter().filter(|&&kind| kind == NONE).count() == 1 => self.with_one_hole(graph, start, goal),
            _ => self.with_holes(graph, start, goal),
        })
    }

    /// Moves that put the kinds of `wanted` on their vertices and leave all else to chance, if a simple way does it.
    pub(crate) fn fetch(
        &mut self,
        graph: &'a Graph,
        start: &[u32],
        wanted: &[u32],
    ) -> Result<Option<BareSteps<'a>>, Stop> {
        let _memory = self.budget.reserve(BYTES_FOR_VERTEX * graph.len())?;
        let mut targets: Vec<u32> = graph.vertices().filter(|&vertex| wanted[vertex as usize] != NONE).collect();
        // Those that lie deepest among the others go first.
        let depth = distances(graph, graph.vertices().filter(|&vertex| wanted[vertex as usize] == NONE), self.budget)?;
        targets.sort_by_key(|&vertex| (std::cmp::Reverse(depth[vertex as usize]), graph.adjacent(vertex).len()));
        let mut router = Router::new(Recorder::new(graph, start.to_vec(), self.budget)?, self.budget);
        let done = targets.into_iter().try_for_each(|target| {
            router.bring(wanted[target as usize], target)?;
            router.board.set_closed(&[target], true);
            Ok(())
        });
        self.visited += router.from_target.visited + router.board.probe.visited;
        unless_stuck(done.map(|()| router.board.hops))
    }

    fn with_holes(&mut self, graph: &Graph, start: &[u32], goal: &[u32]) -> Result<BareSteps<'a>, Halt> {
        let classes = Classes::new(graph, start, self.budget)?;
        let with_class = |position: &[u32]| position.iter().copied().zip(classes.of(position)).collect::<Vec<_>>();
        let (start, goal) = numbered(with_class(start), with_class(goal), (NONE, NONE));
        let reserve = classes.longest_corridor() as usize + 2;
        drop(classes);
        let parts = ears::from_root(graph, self.root(graph)?, self.budget)?;
        let mut peeler = Peeler::new(graph, &start, &goal, reserve, self.budget)?;
        peeler.peel(&parts, 0)?;
        Ok(self.collect(peeler)?)
    }

    /// The vertex toward which a graph is peeled.
    fn root(&mut self, graph: &Graph) -> Result<u32, Stop> {
        self.visited += 16 * graph.len() as u64;
        ears::central_junction(graph, self.budget)
    }

    fn collect(&mut self, peeler: Peeler<'_>) -> Result<BareSteps<'a>, Stop> {
        let (hops, work) = peeler.into_plan()?;
        self.visited += work;
        Ok(hops.under(self.budget))
    }
}

/// The two positions with their kinds numbered from 0.
fn numbered<K: Copy + Eq + Hash>(start: Vec<K>, goal: Vec<K>, hole: K) -> (Vec<u32>, Vec<u32>) {
    let mut numbers = FxHashMap::from_iter([(hole, NONE)]);
    let mut number = |kind: K| {
        let next = numbers.len() as u32 - 1;
        *numbers.entry(kind).or_insert(next)
    };
    (start.into_iter().map(&mut number).collect(), goal.into_iter().map(&mut number).collect())
}

/// For each vertex, one on which `goal` has the same kind as `start` has there: itself, where that will do.
fn destinations(start: &[u32], goal: &[u32]) -> Vec<usize> {
    let astray = |position: &[u32]| {
        let mut vertices: Vec<usize> = (0..start.len()).filter(|&vertex| start[vertex] != goal[vertex]).collect();
        vertices.sort_by_key(|&vertex| position[vertex]);
        vertices
    };
    let mut bound_for: Vec<usize> = (0..start.len()).collect();
    for (from, to) in astray(start).into_iter().zip(astray(goal)) {
        bound_for[from] = to;
    }
    bound_for
}

/// Two vertices with the same kind on them.
fn twins(position: &[u32]) -> Option<(usize, usize)> {
    let mut seen = FxHashMap::default();
    position.iter().enumerate().find_map(|(vertex, kind)| Some((seen.insert(kind, vertex)?, vertex)))
}
