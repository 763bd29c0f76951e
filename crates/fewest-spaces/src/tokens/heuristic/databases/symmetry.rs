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
    let (mut order, mut is_listed) = (Vec::new(), vec![false; space.len()]);
    for root in 0..space.len() as u32 {
        let mut done = order.len();
        order.extend(Some(root).filter(|_| !std::mem::replace(&mut is_listed[root as usize], true)));
        while let Some(&cell) = order.get(done) {
            let neighbours = space.moves.leaps(0, Way::Forward, cell).iter();
            order.extend(neighbours.filter(|&&next| !std::mem::replace(&mut is_listed[next as usize], true)));
            done += 1;
        }
    }
    let (image, is_used) = (vec![None; space.len()], vec![false; space.len()]);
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
            self.found.extend(Some(symmetry).filter(|symmetry| symmetry != self.cells));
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
            let own = neighbours(candidate);
            if !self.is_used[candidate as usize]
                && own.len() == neighbours(cell).len()
                && anchors.iter().all(|anchor| own.contains(anchor))
            {
                (self.image[cell as usize], self.is_used[candidate as usize]) = (Some(candidate), true);
                self.extend(rest);
                (self.image[cell as usize], self.is_used[candidate as usize]) = (None, false);
            }
        }
    }
}
