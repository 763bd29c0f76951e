//! Merson's regions: sets of cells such that each jump that captures on one of them begins or ends on another.
//!
//! While a region is full nothing can land in it, so only a move that begins in it can change it. A plan therefore has
//! a move for each of some disjoint regions that are full in the start and not in the goal. A corner is the smallest.

use crate::game::{Game, Hop};
use crate::set::{Bits, Set, size};
use crate::symmetry::Symmetry;

/// A cell and its six neighbours are the smallest region within a hexagonal board.
const LARGEST: usize = 7;

/// Many disjoint regions that the start fills, and that not every goal does. The symmetries permute them.
pub fn packing(game: &Game, symmetries: &[Symmetry]) -> Vec<Set> {
    let orbit = |&region: &Set| {
        let mut images: Vec<Set> = symmetries.iter().map(|symmetry| symmetry.image(region)).chain([region]).collect();
        images.sort_unstable();
        images.dedup();
        images
    };
    let union = |orbit: &[Set]| orbit.iter().fold(0, |union, region| union | region);
    let is_disjoint = |orbit: &[Set]| size(union(orbit)) == orbit.len() * size(orbit[0]);
    let mut orbits: Vec<Vec<Set>> = least_regions(game).iter().map(orbit).filter(|orbit| is_disjoint(orbit)).collect();
    orbits.sort_unstable();
    orbits.dedup();

    let mut packed = Vec::new();
    loop {
        let covers: Vec<Set> = orbits.iter().map(|orbit| union(orbit)).collect();
        let rivals = |index: usize| covers.iter().filter(|&cover| cover & covers[index] != 0).count();
        let Some(best) = (0..orbits.len()).min_by_key(|&index| (size(orbits[index][0]), rivals(index))) else {
            return packed;
        };
        packed.extend(&orbits[best]);
        orbits.retain(|orbit| union(orbit) & covers[best] == 0);
    }
}

/// The small regions of which no part is one.
fn least_regions(game: &Game) -> Vec<Set> {
    let mut jumps_over = vec![Vec::new(); game.cells()];
    for hop in game.hops() {
        hop.taken().cells().for_each(|cell| jumps_over[cell].push(*hop));
    }
    let mut regions = Vec::new();
    game.start.cells().for_each(|cell| grow(Set::only(cell), game.start, &jumps_over, &mut regions));
    regions.retain(|&region| !game.goals.iter().all(|goal| goal.fixed.includes(region)));
    regions.sort_unstable_by_key(|&region| (size(region), region));
    let mut least: Vec<Set> = Vec::new();
    for region in regions {
        if !least.iter().any(|&part| region.includes(part)) {
            least.push(region);
        }
    }
    least
}

/// Finds the regions among the `filled` cells that include `cells`: one end of any jump over them must join them.
fn grow(cells: Set, filled: Set, jumps_over: &[Vec<Hop>], regions: &mut Vec<Set>) {
    let mut jumps = cells.cells().flat_map(|cell| &jumps_over[cell]);
    match jumps.find(|jump| !cells.has(jump.from) && !cells.has(jump.to)) {
        None => regions.push(cells),
        Some(jump) if size(cells) < LARGEST => {
            for end in [jump.from, jump.to].into_iter().filter(|&end| filled.has(end)) {
                grow(cells | Set::only(end), filled, jumps_over, regions);
            }
        }
        Some(_) => {}
    }
}

/// The fewest of these regions that a plan must open.
pub fn bound(game: &Game, regions: &[Set]) -> usize {
    regions.len() - game.goals.iter().map(|goal| goal.most_filled(regions)).max().unwrap_or(0)
}
