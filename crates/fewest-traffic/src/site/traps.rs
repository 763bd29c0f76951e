//! The poses that a vehicle should not be parked in, since no way leads back from them.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Arcs;

use super::roads::Roads;

/// By pose: whether it is a trap. Time O(poses + turns).
///
/// The largest strongly connected component is a *main part*. So is the largest of those that neither reach one nor are
/// reached from one, and so on, as long as they have a cycle. A trap is reached from a main part, and reaches none.
pub fn find(roads: &Roads, vehicle_type: u32, may_take: &[bool], budget: &Budget) -> Result<Vec<bool>, Stop> {
    let mut ahead = Arcs::default();
    let mut successors = Vec::new();
    for pose in 0..roads.pose_count() as u32 {
        let is_allowed = |&lane: &u32| may_take[lane as usize] && !roads.forbids_turn(vehicle_type, pose, lane);
        successors.clear();
        successors.extend(roads.leaving(roads.cell_of(pose)).filter(is_allowed).map(|lane| roads.get(lane).pose));
        ahead.push_vertex(&successors);
    }
    let behind = ahead.reversed(budget)?;
    let mut sizes = vec![0; roads.pose_count()];
    for root in ahead.components(&behind, budget)? {
        sizes[root as usize] += 1;
    }
    let mut roots: Vec<u32> = (0..sizes.len() as u32).filter(|&root| sizes[root as usize] > 1).collect();
    roots.sort_by_key(|&root| -sizes[root as usize]);

    let mut is_reached = vec![false; sizes.len()];
    let mut leads_back = vec![false; sizes.len()];
    for root in roots {
        if !is_reached[root as usize] && !leads_back[root as usize] {
            flood(&ahead, root, &mut is_reached);
            flood(&behind, root, &mut leads_back);
        }
    }
    Ok(is_reached.into_iter().zip(leads_back).map(|(is_reached, leads_back)| is_reached && !leads_back).collect())
}

fn flood(arcs: &Arcs, source: u32, is_marked: &mut [bool]) {
    let mut stack = vec![source];
    while let Some(pose) = stack.pop() {
        if !is_marked[pose as usize] {
            is_marked[pose as usize] = true;
            stack.extend(arcs.successors(pose));
        }
    }
}
