//! One hole: each bicomponent is a sliding puzzle of its own, and Wilson (1974) says which orders it reaches.
//!
//! A walk of the hole into a bicomponent and back undoes itself on the way, so bicomponents do not disturb each other. A plain
//! cycle only turns. A bipartite bicomponent reaches the even permutations, and so everything if two pieces are alike.
//! Every other bicomponent reaches all permutations, but for one of seven vertices, which is searched.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Biconnected, Graph, is_bipartite};
use fewest_model::answer::evidence::verdict::Obstacle;
use rustc_hash::FxHashMap;

use super::region::{NONE, Region};
use super::{ring, small};

/// `goal` after its hole has walked up to the root of `bicomponents`, which is where the start has its hole.
fn with_hole_at_root(bicomponents: &Biconnected, goal: &[u32]) -> Vec<u32> {
    let mut goal = goal.to_vec();
    let mut hole = goal.iter().position(|&kind| kind == NONE).expect("one hole") as u32;
    while hole != bicomponents.root() {
        goal.swap(hole as usize, bicomponents.parent(hole) as usize);
        hole = bicomponents.parent(hole);
    }
    goal
}

/// A bicomponent that rules out every one of `goals`. Each bicomponent must hold the same kinds in the first as in the start.
pub(crate) fn obstacle(
    region: &Region<'_>,
    bicomponents: &Biconnected,
    goals: &[&[u32]],
    budget: &Budget,
) -> Result<Option<Obstacle>, Stop> {
    let goals: Vec<Vec<u32>> = goals.iter().map(|goal| with_hole_at_root(bicomponents, goal)).collect();
    let mut number = vec![0; region.graph.len()];
    let mut ticker = budget.ticker();
    for members in bicomponents.cyclic() {
        ticker.spend(members.len())?;
        let start = within(&members, &region.start);
        if within(&members, &goals[0]) == start {
            continue;
        }
        let bicomponent =
            Bicomponent { region, graph: bicomponents.extract(&region.graph, &members, &mut number), members, start };
        let Some(obstacle) = bicomponent.obstacle(&within(&bicomponent.members, &goals[0])) else { continue };
        let sorted = |position: &[u32]| {
            let mut kinds = position.to_vec();
            kinds.sort_unstable();
            kinds
        };
        let mut others = goals[1..].iter().map(|goal| within(&bicomponent.members, goal));
        if others.all(|goal| sorted(&goal) != sorted(&bicomponent.start) || bicomponent.obstacle(&goal).is_some()) {
            return Ok(Some(match obstacle {
                Obstacle::RingOrder { ring, .. } if goals.len() > 1 => Obstacle::RingOrder { ring, pieces: Vec::new() },
                obstacle => obstacle,
            }));
        }
    }
    Ok(None)
}

/// The position on a bicomponent's vertices once the hole has come down to its top.
pub(crate) fn within(members: &[u32], position: &[u32]) -> Vec<u32> {
    std::iter::once(NONE).chain(members[1..].iter().map(|&vertex| position[vertex as usize])).collect()
}

struct Bicomponent<'a> {
    region: &'a Region<'a>,
    graph: Graph,
    /// The region's vertex for each of the bicomponent's.
    members: Vec<u32>,
    start: Vec<u32>,
}

impl Bicomponent<'_> {
    fn obstacle(&self, goal: &[u32]) -> Option<Obstacle> {
        let name = |vertex: u32| self.region.name(self.members[vertex as usize]);
        let standing = |vertex: u32| self.region.standing(self.members[vertex as usize]);
        if let Some(ring) = ring::around(&self.graph) {
            let turns = ring::rotations(&ring::read(&ring, &self.start), &ring::read(&ring, goal));
            return turns.is_empty().then(|| Obstacle::RingOrder {
                pieces: ring::reversed_three(&ring, &self.start, goal).into_iter().flatten().map(standing).collect(),
                ring: ring.into_iter().map(name).collect(),
            });
        }
        if is_bipartite(&self.graph) {
            let pieces = odd_pair(&self.start, goal)?.map(standing);
            return Some(Obstacle::Parity { edge: [name(0), name(1)], cells: self.members.len() as u64, pieces });
        }
        let arcs: usize = self.graph.vertices().map(|vertex| self.graph.adjacent(vertex).len()).sum();
        // The exception has seven vertices and eight edges.
        let is_stuck =
            self.graph.len() == 7 && arcs == 2 * 8 && small::hole_walk(&self.graph, &self.start, goal).is_none();
        is_stuck.then(|| Obstacle::SevenCells { cells: self.region.names(&self.members) })
    }
}

/// If all pieces differ and `goal` is an odd permutation of `start`: two pieces of its shortest cycle of even length.
pub(crate) fn odd_pair(start: &[u32], goal: &[u32]) -> Option<[u32; 2]> {
    let place: FxHashMap<u32, u32> = goal.iter().copied().zip(0..).collect();
    if place.len() < goal.len() {
        return None;
    }
    let mut next: Vec<u32> = start.iter().map(|kind| place[kind]).collect();
    let mut is_odd = false;
    let mut shortest = (usize::MAX, [0, 0]);
    for first in 0..next.len() {
        let pair = [first as u32, next[first]];
        let mut vertex = first;
        let mut length = 0;
        while next[vertex] != NONE {
            let following = next[vertex];
            next[vertex] = NONE;
            vertex = following as usize;
            length += 1;
        }
        if length > 0 && length % 2 == 0 {
            is_odd = !is_odd;
            shortest = shortest.min((length, pair));
        }
    }
    let (_, pair) = shortest;
    is_odd.then_some(pair)
}
