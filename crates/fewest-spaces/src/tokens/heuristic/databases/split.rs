//! Splits the pieces into groups. Any split is admissible; this one aims at a strong one.
//!
//! Pieces get in each other's way most where their goals are near, so local search makes the groups compact.
//! The second view is a mirror image of the first if the goal has one, since that needs no new table.

use fastrand::Rng;

use crate::tokens::heuristic::distances::Distances;
use crate::tokens::space::{NOWHERE, StateSpace};

/// Lists of classes, each sorted, in sorted order.
pub(super) type Split = Vec<Vec<usize>>;

/// One or two different splits into groups of up to `size` pieces, or none if no two pieces can share a group.
pub(super) fn splits(space: &StateSpace, distances: &Distances, symmetries: &[Vec<u32>], size: usize) -> Vec<Split> {
    let fits = |&class: &usize| !space.classes[class].is_free() && space.classes[class].pieces.len() <= size;
    let classes: Vec<usize> = (0..space.classes.len()).filter(fits).collect();
    let pull = |a: usize, b: usize| {
        let class = &space.classes[b];
        let cells = class.fixed.iter().chain(class.within.iter().flat_map(|cells| cells.iter()));
        let distance = cells.map(|&cell| distances.nearest[a][cell as usize]).min().unwrap_or(NOWHERE);
        3600 / i64::from(distance.clamp(1, 1000)).pow(2) + 1
    };
    let mut affinity = vec![vec![0; space.classes.len()]; space.classes.len()];
    for &a in &classes {
        classes.iter().filter(|&&b| b != a).for_each(|&b| affinity[a][b] = pull(a, b) + pull(b, a));
    }
    let first = compact(space, &classes, &affinity, size);
    if first.iter().all(|group| group.len() == 1 && space.classes[group[0]].pieces.len() == 1) {
        return Vec::new();
    }

    for group in &first {
        group.iter().for_each(|&a| group.iter().for_each(|&b| affinity[a][b] /= 2));
    }
    let images = symmetries.iter().filter_map(|symmetry| mirrored(space, &first, symmetry));
    let image = images.filter(|image| *image != first).max_by_key(|image| worth(image, &affinity));
    let second = image.unwrap_or_else(|| compact(space, &classes, &affinity, size));
    if second == first { vec![first] } else { vec![first, second] }
}

fn worth(split: &Split, affinity: &[Vec<i64>]) -> i64 {
    split.iter().flat_map(|group| group.iter().flat_map(move |&a| group.iter().map(move |&b| affinity[a][b]))).sum()
}

fn tidy(mut split: Split) -> Split {
    split.retain(|group| !group.is_empty());
    split.iter_mut().for_each(|group| group.sort_unstable());
    split.sort_unstable();
    split
}

/// The split whose groups have the images of these groups' goals, if the symmetry maps such goals to such goals.
fn mirrored(space: &StateSpace, split: &Split, symmetry: &[u32]) -> Option<Split> {
    let goal = |class: usize| space.classes.get(class).filter(|class| class.pieces.len() == 1)?.fixed.first();
    let image = |&class: &usize| {
        let owner = space.owner[symmetry[*goal(class)? as usize] as usize] as usize;
        goal(owner).map(|_| owner)
    };
    split.iter().map(|group| group.iter().map(image).collect()).collect::<Option<Split>>().map(tidy)
}

/// The best of several descents, each from a random packing, by moving or exchanging classes.
fn compact(space: &StateSpace, classes: &[usize], affinity: &[Vec<i64>], size: usize) -> Split {
    let count = |class: usize| space.classes[class].pieces.len();
    let mut rng = Rng::with_seed(0);
    let mut order = classes.to_vec();
    let descend = |_| {
        rng.shuffle(&mut order);
        let mut group_of = vec![0; affinity.len()];
        let mut sizes = Vec::new();
        for &class in &order {
            group_of[class] = sizes.iter().position(|held| held + count(class) <= size).unwrap_or(sizes.len());
            sizes.resize(sizes.len().max(group_of[class] + 1), 0);
            sizes[group_of[class]] += count(class);
        }
        // By group and class: the class's affinity to the group's members.
        let mut ties = vec![vec![0; affinity.len()]; sizes.len()];
        let tie = |ties: &mut [i64], class: usize, sign: i64| {
            ties.iter_mut().zip(&affinity[class]).for_each(|(tie, pull)| *tie += sign * pull)
        };
        classes.iter().for_each(|&class| tie(&mut ties[group_of[class]], class, 1));
        let mut is_improving = true;
        while is_improving {
            is_improving = false;
            for (&a, &b) in order.iter().flat_map(|a| order.iter().map(move |b| (a, b))) {
                let home = group_of[a];
                let away = group_of[b];
                let gain = ties[away][a] - ties[home][a];
                let moves = if home == away {
                    continue;
                } else if gain > 0 && sizes[away] + count(a) <= size {
                    &[(a, home, away)][..]
                } else if gain + ties[home][b] - ties[away][b] > 2 * affinity[a][b]
                    && (sizes[away] + count(a) - count(b)).max(sizes[home] + count(b) - count(a)) <= size
                {
                    &[(a, home, away), (b, away, home)][..]
                } else {
                    continue;
                };
                for &(class, from, to) in moves {
                    tie(&mut ties[from], class, -1);
                    tie(&mut ties[to], class, 1);
                    group_of[class] = to;
                    sizes[from] -= count(class);
                    sizes[to] += count(class);
                }
                is_improving = true;
            }
        }
        let members = |group: usize| classes.iter().copied().filter(|&class| group_of[class] == group).collect();
        tidy((0..sizes.len()).map(members).collect())
    };
    // Larger tables repay a longer look.
    let descents = ((200 << size) / classes.len().max(4).pow(2) * 4).clamp(1, 300);
    (0..descents).map(descend).max_by_key(|split| worth(split, affinity)).unwrap_or_default()
}
