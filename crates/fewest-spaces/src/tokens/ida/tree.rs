//! The tree of nodes that [IDA*](super) walks, a batch at a time.

use crate::tokens::space::StateSpace;

/// Nodes in a batch: enough to hide the latency of memory.
const BATCH: usize = 64;
/// What a node has on an empty cell.
pub const HOLE: u8 = u8::MAX;

/// The nodes of a search. Each holds its *slack*: the threshold, less its depth and its estimate.
pub trait Tree: Sync + Sized {
    type Node: Copy + Send + 'static;
    type Successor: Copy + Default + Send;
    /// About what one successor costs.
    const WORK: usize;

    /// Of the start, and `u64::MAX` if the tables show that it has no plan.
    fn estimate(&self) -> u64;

    fn root(&self, threshold: u64) -> Self::Node;

    /// No node has more successors than this.
    fn fan(&self) -> usize;

    /// Lists the successors of `parents`, and returns their number.
    fn generate(&self, parents: &[Self::Node], successors: &mut [Self::Successor]) -> usize;

    /// Moves the successors that are within the threshold to the front, and returns their number.
    fn keep(&self, parents: &[Self::Node], successors: &mut [Self::Successor], overshoot: &mut u16) -> usize;

    /// The successor's index into the parents.
    fn parent(successor: &Self::Successor) -> usize;

    /// Turns a copy of the parent into the successor.
    fn make(&self, node: &mut Self::Node, successor: &Self::Successor);

    fn is_goal_at(&self, node: &Self::Node, depth: u16) -> bool;

    /// Makes the moves that `goal` remembers and adds them to `plan`. Returns whether they reach it.
    ///
    /// `node` becomes the root of what is left.
    fn follow(&self, node: &mut Self::Node, goal: &Self::Node, plan: &mut Vec<(u32, u32)>) -> bool;
}

/// One thread's scratch and counts.
pub struct Batch<T: Tree> {
    parents: Vec<T::Node>,
    successors: Vec<T::Successor>,
    /// The greatest slack as an unsigned number, which makes it the negative one nearest to zero.
    overshoot: u16,
    pub generated: u64,
}

impl<T: Tree> Batch<T> {
    pub fn new(tree: &T) -> Batch<T> {
        let successors = vec![T::Successor::default(); BATCH * tree.fan()];
        Batch { parents: Vec::new(), successors, overshoot: 0, generated: 0 }
    }

    /// Replaces the top of the stack by its successors within the threshold. Returns a goal if one is among them.
    pub fn expand(&mut self, tree: &T, stack: &mut Vec<T::Node>, threshold: u64) -> Option<T::Node> {
        let first = stack.len().saturating_sub(BATCH);
        self.parents.clear();
        self.parents.extend_from_slice(&stack[first..]);
        stack.truncate(first);
        let parents = self.parents.as_slice();
        let successors = self.successors.as_mut_slice();

        let generated = tree.generate(parents, successors);
        self.generated += generated as u64;
        let kept = tree.keep(parents, &mut successors[..generated], &mut self.overshoot);
        stack.extend(successors[..kept].iter().map(|successor| parents[T::parent(successor)]));
        for (node, successor) in stack[first..].iter_mut().zip(&*successors) {
            tree.make(node, successor);
            if tree.is_goal_at(node, threshold as u16) {
                return Some(*node);
            }
        }
        None
    }

    /// The least amount by which a successor has passed the threshold, if one has.
    pub fn excess(&self) -> Option<u64> {
        u64::try_from(-i64::from(self.overshoot as i16)).ok().filter(|&excess| excess > 0)
    }
}

/// `pieces` has the piece on each cell.
pub fn is_goal(space: &StateSpace, pieces: &[u8]) -> bool {
    let mut cells = [0; 64];
    for (cell, &piece) in (0..).zip(pieces).filter(|(_, piece)| **piece != HOLE) {
        cells[piece as usize] = cell;
    }
    space.disorder(&cells) == 0
}
