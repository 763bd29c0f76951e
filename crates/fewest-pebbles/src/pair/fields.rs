//! Distances from two cells, each with and without the other in the way, from two searches.
//!
//! A shortest route from one cell either avoids the other or passes it once. So the plain distances
//! follow from those that avoid the other cell, and the gap between the two.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Adjacency, UNREACHED, distances};
use fewest_base::machine;

/// On fewer slots than this, a search takes less time than starting a thread does.
const WORTH_A_THREAD: usize = 1 << 16;

/// The two starts, or the two goals.
pub(super) struct Ends {
    cells: [u32; 2],
    avoiding: [Vec<u32>; 2],
    gap: u32,
    _memory: Reservation,
}

/// The distances from one of two ends.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) cell: u32,
    /// The distance of every slot by routes that avoid the other end.
    pub(super) avoiding: &'a [u32],
    beyond: &'a [u32],
    gap: u32,
}

impl Ends {
    pub(super) fn new(graph: &impl Adjacency, cells: [u32; 2], threads: usize, budget: &Budget) -> Result<Ends, Stop> {
        let memory = budget.reserve(2 * size_of::<u32>() * graph.slots())?;
        let search = |end: usize| distances_avoiding(graph, cells[end], cells[1 - end], budget);
        let avoiding = if threads > 1 && graph.slots() >= WORTH_A_THREAD {
            let mut both = machine::in_parallel([0, 1], search);
            [both.remove(0)?, both.remove(0)?]
        } else {
            [search(0)?, search(1)?]
        };
        let gap = graph.neighbours(cells[1]).map(|next| avoiding[0][next as usize].saturating_add(1)).min();
        Ok(Ends { cells, avoiding, gap: gap.unwrap_or(UNREACHED), _memory: memory })
    }

    pub(super) fn holds(&self, cell: u32) -> bool {
        self.cells.contains(&cell)
    }

    pub(super) fn field(&self, end: usize) -> Field<'_> {
        Field { cell: self.cells[end], avoiding: &self.avoiding[end], beyond: &self.avoiding[1 - end], gap: self.gap }
    }

    pub(super) fn field_of(&self, cell: u32) -> Field<'_> {
        self.field(usize::from(cell == self.cells[1]))
    }
}

impl Field<'_> {
    /// The distance on the empty board.
    #[inline]
    pub(super) fn plain(&self, vertex: u32) -> u32 {
        self.avoiding[vertex as usize].min(self.beyond[vertex as usize].saturating_add(self.gap))
    }

    /// The number of vertices in this end's component.
    pub(super) fn reach(&self) -> u64 {
        (0..self.avoiding.len() as u32).filter(|&vertex| self.plain(vertex) != UNREACHED).count() as u64
    }
}

/// The distance of every slot from `source` by routes that avoid `blocked`. The caller accounts for the memory.
pub(super) fn distances_avoiding(
    graph: &impl Adjacency,
    source: u32,
    blocked: u32,
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    distances(&Without { graph, blocked }, [source], budget)
}

struct Without<'a, G> {
    graph: &'a G,
    blocked: u32,
}

impl<G: Adjacency> Adjacency for Without<'_, G> {
    fn slots(&self) -> usize {
        self.graph.slots()
    }

    fn contains(&self, vertex: u32) -> bool {
        vertex != self.blocked && self.graph.contains(vertex)
    }

    #[inline]
    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.graph.neighbours(vertex).filter(|&next| next != self.blocked)
    }
}

/// A shortest route from `vertex`, which must be reached, to where `distance` is 0. It holds both ends.
pub(super) fn descend(
    graph: &impl Adjacency,
    distance: impl Fn(u32) -> u32,
    mut vertex: u32,
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    let mut route = machine::with_capacity(distance(vertex) as usize + 1)?;
    let mut ticker = budget.ticker();
    route.push(vertex);
    for left in (0..distance(vertex)).rev() {
        ticker.tick()?;
        vertex = graph.neighbours(vertex).find(|&next| distance(next) == left).expect("a reached vertex has a parent");
        route.push(vertex);
    }
    Ok(route)
}

/// One piece's distances from its start and from its goal.
#[derive(Clone, Copy)]
pub(super) struct Journey<'a> {
    pub(super) from: Field<'a>,
    pub(super) to: Field<'a>,
}

impl Journey<'_> {
    pub(super) fn distance(&self) -> u64 {
        self.from.plain(self.to.cell).into()
    }

    /// A shortest route on the empty board, from the start to the goal.
    pub(super) fn route(&self, graph: &impl Adjacency, budget: &Budget) -> Result<Vec<u32>, Stop> {
        descend(graph, |vertex| self.to.plain(vertex), self.from.cell, budget)
    }

    /// The piece's moves if it waits at `vertex`: the other is at its start before, and at its goal after.
    #[inline]
    pub(super) fn waiting_at(&self, vertex: u32) -> u64 {
        u64::from(self.from.avoiding[vertex as usize]) + u64::from(self.to.avoiding[vertex as usize])
    }

    #[inline]
    pub(super) fn through(&self, vertex: u32) -> u64 {
        u64::from(self.from.plain(vertex)) + u64::from(self.to.plain(vertex))
    }
}
