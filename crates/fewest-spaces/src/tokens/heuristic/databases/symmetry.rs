//! Symmetries of the move graph, found by backtracking, so that boards without coordinates have them too.
//!
//! They only save work: any few of them will do, and the search gives up on a graph that hides them well.

use crate::tokens::space::{StateSpace, Way};

const MOST_SYMMETRIES: usize = 16;
const MOST_STEPS: usize = 20_000;

/// Maps of the cells that keep every move a move. The first is the identity.
pub(super) fn symmetries(space: &StateSpace) -> Vec<Vec<u32>> {
    let identity: Vec<u32> = (0..space.len() as u32).collect();
    if !space.has_one_graph() {
        return vec![identity];
    }
    // In breadth-first order nearly every cell has a neighbour whose image is already chosen.
    let mut order = Vec::new();
    let mut is_listed = vec![false; space.len()];
    for root in 0..space.len() as u32 {
        let mut done = order.len();
        if is_listed[root as usize] {
            continue;
        }
        is_listed[root as usize] = true;
        order.push(root);
        while let Some(&cell) = order.get(done) {
            for &next in space.moves.leaps(0, Way::Forward, cell) {
                if !is_listed[next as usize] {
                    is_listed[next as usize] = true;
                    order.push(next);
                }
            }
            done += 1;
        }
    }
    let image = vec![None; space.len()];
    let is_used = vec![false; space.len()];
    let mut finder = Finder { space, cells: &identity, image, is_used, steps: 0, found: vec![identity.clone()] };
    finder.extend(&order);
    finder.found
}

struct Finder<'a> {
    space: &'a StateSpace,
    cells: &'a [u32],
    image: Vec<Option<u32>>,
    is_used: Vec<bool>,
    steps: usize,
    found: Vec<Vec<u32>>,
}

impl Finder<'_> {
    /// A one-to-one map that takes every edge to an edge is a symmetry, since edges are finite in number.
    fn extend(&mut self, order: &[u32]) {
        let Some((&cell, rest)) = order.split_first() else {
            let symmetry: Vec<u32> = self.image.iter().flatten().copied().collect();
            if symmetry != self.cells {
                self.found.push(symmetry);
            }
            return;
        };
        let space = self.space;
        let neighbours = |cell: u32| space.moves.leaps(0, Way::Forward, cell);
        let anchors: Vec<u32> = neighbours(cell).iter().filter_map(|&next| self.image[next as usize]).collect();
        for &candidate in anchors.first().map_or(self.cells, |&anchor| neighbours(anchor)) {
            self.steps += 1;
            if self.steps > MOST_STEPS || self.found.len() == MOST_SYMMETRIES {
                return;
            }
            let beside = neighbours(candidate);
            if !self.is_used[candidate as usize]
                && beside.len() == neighbours(cell).len()
                && anchors.iter().all(|anchor| beside.contains(anchor))
            {
                self.image[cell as usize] = Some(candidate);
                self.is_used[candidate as usize] = true;
                self.extend(rest);
                self.image[cell as usize] = None;
                self.is_used[candidate as usize] = false;
            }
        }
    }
}
