//! Tests whether the goal needs pieces to cross a boundary between classes, and says which two.
//!
//! The pieces in front of a boundary stay in front. So the goal must have a cut, somewhere along the corridor, with
//! places for those pieces before it and places for the others behind it. For fixed goals that is exact; for loose
//! ones it is only necessary.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Adjacency;
use fewest_model::answer::evidence::verdict::{Corridor, Obstacle};

use super::classes::{Boundary, Classes};
use super::region::{NONE, Region};
use super::ring::onward;

/// Time O(V log V), with the vertices of every zone counted in V.
pub(super) fn obstacle(
    region: &Region<'_>,
    classes: &Classes<'_>,
    boundary: Boundary,
    budget: &Budget,
) -> Result<Option<Obstacle>, Stop> {
    let line = Line::new(region, classes, boundary.vertex);
    let pieces: Vec<u32> = line.order.iter().copied().filter(|&vertex| region.start[vertex as usize] != NONE).collect();
    let (front, back) = pieces.split_at(boundary.front as usize);
    let (Some(&last_front), Some(&first_back)) = (front.last(), back.first()) else { return Ok(None) };

    // The first cut that leaves room for the front is the one that leaves most for the back.
    let mut cut = line.near;
    let mut end = line.near + line.path.len() + 1;
    let mut inner = last_front;
    while cut < end {
        budget.check()?;
        let middle = (cut + end) / 2;
        match without_place(region, front.iter().rev(), &line.order[..middle]) {
            Some(piece) => {
                cut = middle + 1;
                inner = piece;
            }
            None => end = middle,
        }
    }
    let front_fits = cut <= line.near + line.path.len();
    let outer = if front_fits { without_place(region, back.iter(), &line.order[cut..]) } else { Some(first_back) };
    Ok(outer.map(|outer| Obstacle::NoPassing(line.evidence(region, [inner, outer], front.len(), back.len()))))
}

/// One of the `pieces` that finds no place among `vertices`, by counts alone.
fn without_place<'a>(
    region: &Region<'_>,
    mut pieces: impl Iterator<Item = &'a u32> + Clone,
    vertices: &[u32],
) -> Option<u32> {
    let kind_on = |vertex: &u32| region.start[*vertex as usize] as usize;
    let mut unfixed = vec![0u32; region.kinds.len()];
    for piece in pieces.clone() {
        unfixed[kind_on(piece)] += 1;
    }
    let mut is_inside = vec![false; region.graph.len()];
    for &vertex in vertices {
        is_inside[vertex as usize] = true;
        if let Some(count) = unfixed.get_mut(region.fixed[vertex as usize] as usize) {
            *count = count.saturating_sub(1);
        }
    }
    if let Some(&piece) = pieces.clone().find(|piece| unfixed[kind_on(piece)] > region.kinds[kind_on(piece)].loose) {
        return Some(piece);
    }
    let mut demand = vec![0; region.zones.len()];
    for (kind, &count) in region.kinds.iter().zip(&unfixed).filter(|(_, count)| **count > 0) {
        demand[kind.zone as usize] += count as usize;
    }
    let supply = |zone: &Vec<u32>| zone.iter().filter(|&&vertex| is_inside[vertex as usize]).count();
    let crowded = region.zones.iter().zip(&demand).position(|(zone, &demand)| demand > supply(zone));
    let mut is_offered = vec![false; region.graph.len()];
    for &vertex in region.zones.iter().flatten() {
        is_offered[vertex as usize] = is_inside[vertex as usize];
    }
    if crowded.is_none() && demand.iter().sum::<usize>() <= is_offered.iter().filter(|&&offered| offered).count() {
        return None;
    }
    let is_affected =
        |kind: usize| unfixed[kind] > 0 && crowded.is_none_or(|zone| region.kinds[kind].zone == zone as u32);
    pieces.find(|piece| is_affected(kind_on(piece))).copied()
}

/// The region laid out along a corridor, or along one vertex at which bicomponents meet.
struct Line {
    /// The near side, the path, then the far side.
    order: Vec<u32>,
    near: usize,
    path: Vec<u32>,
}

impl Line {
    /// The near side is that of `vertex`, as seen from its parent.
    fn new(region: &Region<'_>, classes: &Classes<'_>, vertex: u32) -> Line {
        let graph = &region.graph;
        let bicomponents = &classes.bicomponents;
        let parent = bicomponents.parent(vertex);
        let mut path = vec![parent];
        if bicomponents.hangs_by_bridge(vertex) {
            path = onward(graph, parent, vertex).collect();
            path.reverse();
            path.extend(onward(graph, vertex, parent));
        }
        let mut is_on_path = vec![false; graph.len()];
        for &vertex in &path {
            is_on_path[vertex as usize] = true;
        }
        let off_path = |vertex: &&u32| !is_on_path[**vertex as usize];
        let from = bicomponents.place(vertex) as usize;
        let to = from + bicomponents.size(vertex) as usize;
        let mut order: Vec<u32> = bicomponents.order[from..to].iter().filter(off_path).copied().collect();
        let near = order.len();
        order.extend(&path);
        order.extend(bicomponents.order[..from].iter().chain(&bicomponents.order[to..]).filter(off_path));
        Line { order, near, path }
    }

    /// Turned so that a dead end, or else the smaller side, is the near one.
    fn evidence(mut self, region: &Region<'_>, mut pieces: [u32; 2], mut front: usize, back: usize) -> Corridor {
        let mut far = self.order.len() - self.near - self.path.len();
        if far < self.near {
            self.order.reverse();
            self.path.reverse();
            pieces.reverse();
            std::mem::swap(&mut self.near, &mut far);
            front = back;
        }
        let mut is_near = vec![false; self.order.len()];
        for &vertex in &self.order[..self.near] {
            is_near[vertex as usize] = true;
        }
        let near = region.graph.neighbours(self.path[0]).filter(|&next| is_near[next as usize]);
        Corridor {
            corridor: region.names(&self.path),
            near: near.map(|vertex| region.name(vertex)).collect(),
            sealed: far == 0,
            holes: region.holes.into(),
            front: front as u64,
            pieces: pieces.map(|vertex| region.standing(vertex)),
        }
    }
}
