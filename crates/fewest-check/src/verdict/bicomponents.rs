//! Orders that a ring, or a bicomponent with one hole, cannot reach.
//!
//! Every way out of a bicomponent leads back to the cell at which it left. So a single hole that leaves a bicomponent and comes
//! back has changed nothing in it. Walk the hole to one cell of the bicomponent, in the start and in the goal, which changes
//! no verdict: what remains is a sliding puzzle on the bicomponent alone.

use fewest_model::answer::evidence::verdict::Standing;
use fewest_model::puzzle::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::region::Region;
use crate::finding::{Doubt, require};

/// The label on each vertex.
type Position = Vec<Option<u32>>;

/// No move on a plain cycle changes the cyclic order of any of its pieces.
pub(super) fn confirm_ring(region: &Region<'_>, ring: &[Cell], pieces: &[Standing]) -> Result<(), Doubt> {
    let ring = region.vertices(ring)?;
    let bicomponent = Bicomponent::exactly(region, &ring)?;
    let is_ring = (0..ring.len()).all(|index| {
        let next = ring[(index + 1) % ring.len()];
        bicomponent.beside(ring[index]).count() == 2 && bicomponent.beside(ring[index]).any(|other| other == next)
    });
    require(is_ring, || "those cells are no plain ring".to_owned())?;
    let is_alone = ring.len() == region.cells.len();
    let (start, goals) =
        if is_alone { (region.start.clone(), vec![region.fixed.clone()]) } else { bicomponent.with_hole_on_first()? };
    let mut named = FxHashSet::default();
    for piece in pieces {
        named.insert(region.start[region.piece(piece)?]);
    }
    let is_followed =
        |label: &u32| (named.is_empty() || named.contains(&Some(*label))) && !(is_alone && region.is_loose(*label));
    let read = |position: &Position| {
        least_rotation(ring.iter().filter_map(|&vertex| position[vertex]).filter(is_followed).collect())
    };
    require(goals.iter().all(|goal| read(goal) != read(&start)), || "the goal has the same order".to_owned())
}

/// The rotation that sorts first. A candidate that loses after some equal items takes as many later ones with it.
fn least_rotation(mut items: Vec<u32>) -> Vec<u32> {
    let len = items.len();
    let mut first = 0;
    let mut second = 1;
    let mut equal = 0;
    while first < len && second < len && equal < len {
        match items[(first + equal) % len].cmp(&items[(second + equal) % len]) {
            std::cmp::Ordering::Equal => equal += 1,
            std::cmp::Ordering::Greater => {
                first += equal + 1;
                equal = 0;
            }
            std::cmp::Ordering::Less => {
                second += equal + 1;
                equal = 0;
            }
        }
        second += usize::from(first == second);
    }
    items.rotate_left(first.min(second));
    items
}

/// Each move exchanges the hole with a piece, and on a bipartite bicomponent the hole is back only after an even number.
pub(super) fn confirm_parity(
    region: &Region<'_>,
    edge: &[Cell; 2],
    cells: u64,
    pieces: &[Standing; 2],
) -> Result<(), Doubt> {
    let bicomponent = Bicomponent::holding(region, region.vertex(&edge[0])?, region.vertex(&edge[1])?)?;
    require(bicomponent.vertices.len() as u64 == cells, || {
        format!("that block has {} cells", bicomponent.vertices.len())
    })?;
    let steps = steps_from(region, bicomponent.vertices[0])?;
    let changes_colour = |&vertex: &usize| bicomponent.beside(vertex).all(|next| steps[next] != steps[vertex]);
    require(bicomponent.vertices.iter().all(changes_colour), || "that block has a cycle of odd length".to_owned())?;
    let named = [region.piece(&pieces[0])?, region.piece(&pieces[1])?];
    require(named[0] != named[1] && named.iter().all(|&vertex| bicomponent.holds[vertex]), || {
        "it does not name two pieces of that block".to_owned()
    })?;
    let (start, goals) = bicomponent.with_hole_on_first()?;
    let (labels, is_odd) = sort_by_exchanges(bicomponent.read(&start));
    require(labels.windows(2).all(|pair| pair[0] != pair[1]), || "two of those pieces are alike".to_owned())?;
    require(goals.iter().all(|goal| sort_by_exchanges(bicomponent.read(goal)) != (labels.clone(), is_odd)), || {
        "the permutation is even".to_owned()
    })
}

/// The sorted labels, and whether sorting took an odd number of exchanges.
fn sort_by_exchanges(mut labels: Position) -> (Position, bool) {
    let mut source: Vec<usize> = (0..labels.len()).collect();
    source.sort_by_key(|&index| labels[index]);
    let mut is_odd = false;
    for index in 0..source.len() {
        while source[index] != index {
            let other = source[index];
            source.swap(index, other);
            is_odd = !is_odd;
        }
    }
    labels.sort_unstable();
    (labels, is_odd)
}

/// Seven cells have at most 5,040 positions, which are searched.
pub(super) fn confirm_seven(region: &Region<'_>, cells: &[Cell]) -> Result<(), Doubt> {
    require(cells.len() == 7, || "it does not name seven cells".to_owned())?;
    let bicomponent = Bicomponent::exactly(region, &region.vertices(cells)?)?;
    let (start, goals) = bicomponent.with_hole_on_first()?;
    let index_of: FxHashMap<usize, usize> = bicomponent.vertices.iter().copied().zip(0..).collect();
    let links: Vec<Vec<usize>> = bicomponent
        .vertices
        .iter()
        .map(|&vertex| bicomponent.beside(vertex).map(|next| index_of[&next]).collect())
        .collect();
    let mut seen = FxHashSet::from_iter([bicomponent.read(&start)]);
    let mut pending = vec![(bicomponent.read(&start), 0)];
    while let Some((position, hole)) = pending.pop() {
        for &next in &links[hole] {
            let mut moved = position.clone();
            moved.swap(hole, next);
            if seen.insert(moved.clone()) {
                pending.push((moved, next));
            }
        }
    }
    require(goals.iter().all(|goal| !seen.contains(&bicomponent.read(goal))), || {
        "those cells can reach their goal".to_owned()
    })
}

/// Each vertex's distance from `origin`.
fn steps_from(region: &Region<'_>, origin: usize) -> Result<Vec<usize>, Doubt> {
    let mut steps = vec![usize::MAX; region.cells.len()];
    steps[origin] = 0;
    let mut queue = std::collections::VecDeque::from([origin]);
    let mut ticker = region.budget.ticker();
    while let Some(vertex) = queue.pop_front() {
        ticker.tick()?;
        for next in region.beside(vertex) {
            if steps[next] == usize::MAX {
                steps[next] = steps[vertex] + 1;
                queue.push_back(next);
            }
        }
    }
    Ok(steps)
}

struct Bicomponent<'a> {
    region: &'a Region<'a>,
    vertices: Vec<usize>,
    holds: Vec<bool>,
}

impl<'a> Bicomponent<'a> {
    /// The bicomponent that consists of these vertices.
    fn exactly(region: &'a Region<'a>, vertices: &[usize]) -> Result<Bicomponent<'a>, Doubt> {
        let refusal = || "those cells are no block of the board".to_owned();
        let named: FxHashSet<usize> = vertices.iter().copied().collect();
        let second = region.beside(vertices[0]).find(|next| named.contains(next));
        let bicomponent = Bicomponent::holding(region, vertices[0], second.ok_or_else(|| Doubt::False(refusal()))?)?;
        let is_same = bicomponent.vertices.len() == vertices.len()
            && bicomponent.vertices.iter().all(|vertex| named.contains(vertex));
        require(is_same, refusal)?;
        Ok(bicomponent)
    }

    /// The bicomponent of an edge, by a depth-first search that starts along it. A vertex is in the bicomponent if its parent is,
    /// and an edge leads from its subtree to above that parent.
    fn holding(region: &'a Region<'a>, first: usize, second: usize) -> Result<Bicomponent<'a>, Doubt> {
        require(region.beside(first).any(|next| next == second), || "its two cells are no neighbours".to_owned())?;
        let len = region.cells.len();
        let mut depth = vec![None; len];
        let mut parent = vec![first; len];
        let mut found = Vec::new();
        depth[first] = Some(0u32);
        let mut pending = vec![(second as u32, first as u32)];
        let mut ticker = region.budget.ticker();
        while let Some((vertex, from)) = pending.pop() {
            ticker.tick()?;
            let vertex = vertex as usize;
            let from = from as usize;
            if depth[vertex].is_none() {
                depth[vertex] = depth[from].map(|depth| depth + 1);
                parent[vertex] = from;
                found.push(vertex);
                let unseen = region.beside(vertex).filter(|&next| depth[next].is_none());
                pending.extend(unseen.map(|next| (next as u32, vertex as u32)));
            }
        }
        let mut highest = depth.clone();
        for &vertex in found.iter().rev() {
            ticker.tick()?;
            highest[vertex] = region.beside(vertex).map(|next| depth[next]).fold(highest[vertex], Ord::min);
            highest[parent[vertex]] = highest[parent[vertex]].min(highest[vertex]);
        }
        let mut vertices = vec![first];
        let mut holds = vec![false; len];
        holds[first] = true;
        for vertex in found {
            if vertex == second || (holds[parent[vertex]] && highest[vertex] < depth[parent[vertex]]) {
                holds[vertex] = true;
                vertices.push(vertex);
            }
        }
        Ok(Bicomponent { region, vertices, holds })
    }

    fn beside(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.region.beside(vertex).filter(|&next| self.holds[next])
    }

    fn read(&self, position: &Position) -> Position {
        self.vertices.iter().map(|&vertex| position[vertex]).collect()
    }

    /// The start, and every position that meets the goal, after the only hole has walked to the bicomponent's first vertex.
    fn with_hole_on_first(&self) -> Result<(Position, Vec<Position>), Doubt> {
        let region = self.region;
        require(region.holes() == 1, || format!("the number of holes is {}", region.holes()))?;
        let mut goals = match region.spare.iter().map(|spare| spare.abs()).sum() {
            0 => vec![region.fixed.clone()],
            1 => {
                let loose = (0..region.spare.len() as u32).find(|&label| region.is_loose(label));
                let places = (0..region.cells.len())
                    .filter(|&vertex| loose.is_some_and(|label| region.zone_holds(label, vertex)));
                let with_loose_on = |vertex: usize| {
                    let mut goal = region.fixed.clone();
                    goal[vertex] = loose;
                    goal
                };
                places.map(with_loose_on).collect()
            }
            _ => return Err(Doubt::Unchecked("the goal leaves several of those pieces free".to_owned())),
        };
        let mut start = region.start.clone();
        let steps = steps_from(region, self.vertices[0])?;
        for position in goals.iter_mut().chain([&mut start]) {
            let Some(mut hole) = position.iter().position(Option::is_none) else { continue };
            while let Some(next) = region.beside(hole).find(|&next| steps[next] < steps[hole]) {
                position.swap(hole, next);
                hole = next;
            }
        }
        Ok((start, goals))
    }
}
