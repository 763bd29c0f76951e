//! A tree as the robot sees it: its path to the goal, and what hangs off each cell of that.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Flood, Graph, UNREACHED};

use crate::retrieval::store::Store;

pub(super) struct Spine<'a> {
    pub(super) store: &'a Store<'a>,
    pub(super) graph: &'a Graph,
    pub(super) path: Vec<u32>,
    /// One for each cell of the path.
    pub(super) sides: Vec<Side>,
}

/// The branches at one cell of the path.
pub(super) struct Side {
    /// Nearest first.
    pub(super) cells: Vec<u32>,
    pub(super) obstacles: usize,
    /// By the number of holes: the moves that bring so many next to the path.
    pub(super) hole_costs: Vec<u64>,
    /// How deep its first cell with two ways on lies. That is 0 if it has two branches.
    pub(super) fork: Option<u32>,
    /// The cells beyond the path's next edge, and the obstacles on them.
    pub(super) cells_ahead: usize,
    pub(super) obstacles_ahead: usize,
}

impl<'a> Spine<'a> {
    /// `None` unless the one load has to move, and its part of the board is a tree.
    pub(super) fn new(store: &'a Store<'a>, budget: &Budget) -> Result<Option<Spine<'a>>, Stop> {
        let graph = &store.board.graph;
        let load = &store.loads[0];
        let level = |cell: u32| load.to_goal[cell as usize];
        let cells = || graph.vertices().filter(|&cell| level(cell) != UNREACHED);
        let len = cells().count();
        let arcs = cells().map(|cell| graph.adjacent(cell).len()).sum::<usize>();
        if arcs + 2 != 2 * len || load.distance() == 0 {
            return Ok(None);
        }
        let nearer = |&cell: &u32| graph.neighbours(cell).find(|&next| level(next) < level(cell));
        let path: Vec<u32> = std::iter::successors(Some(load.start), nearer).collect();
        let is_off = |cell: u32| path.iter().rev().nth(level(cell) as usize) != Some(&cell);
        let is_obstacle = |cell: u32| store.is_full[cell as usize] && cell != load.start;
        let mut cells_ahead = len;
        let mut obstacles_ahead = cells().filter(|&cell| is_obstacle(cell)).count();
        let mut flood = Flood::new(graph, budget);
        let mut sides = Vec::new();
        for &root in &path {
            flood.search(&[root], is_off, |_, _| false)?;
            let cells = flood.queue[1..].to_vec();
            let depth = |cell: u32| flood.depth(cell).unwrap_or(0);
            let mut hole_costs = vec![0];
            for &hole in cells.iter().filter(|&&cell| !is_obstacle(cell)) {
                hole_costs.push(hole_costs[hole_costs.len() - 1] + u64::from(depth(hole)) - 1);
            }
            let obstacles = cells.len() + 1 - hole_costs.len();
            let fork = cells.windows(2).find(|two| depth(two[0]) == depth(two[1])).map(|two| depth(two[0]) - 1);
            cells_ahead -= cells.len() + 1;
            obstacles_ahead -= obstacles + usize::from(is_obstacle(root));
            sides.push(Side { cells, obstacles, hole_costs, fork, cells_ahead, obstacles_ahead });
        }
        Ok(Some(Spine { store, graph, path, sides }))
    }
}
