//! The tree of [IDA*](super) over tables of bytes, for any number of holes.
//!
//! Two moves that share no cell are only made in rising order of the cells entered, and no move undoes the
//! last. The least shortest plan in that order keeps both rules.
//!
//! `N` is the most cells, and `W` the words that hold one view's table indices as bit fields.

use fewest_base::machine::{bits_for, prefetch};

use super::tree::{HOLE, Tree, is_goal};
use crate::tokens::heuristic::Heuristic;
use crate::tokens::space::{StateSpace, Way};

#[derive(Clone, Copy)]
pub(super) struct Node<const N: usize, const W: usize> {
    /// By cell.
    pieces: [u8; N],
    /// By view.
    indices: [[u64; W]; 2],
    holes: u64,
    /// Which successor was taken at each depth, for as many depths as fit.
    route: u64,
    /// By view: the threshold, less the depth and the estimate.
    slack: [i16; 2],
    depth: u16,
    /// The last move. At the root both are one occupied cell or `HOLE`.
    from: u8,
    to: u8,
}

/// How one piece bears on one view.
#[derive(Clone, Copy)]
struct Lookup<'a, const N: usize> {
    table: &'a [u8],
    word: usize,
    shift: u32,
    mask: u32,
    /// What each cell adds to the index.
    weights: [u32; N],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Successor {
    index: [u32; 2],
    slack: [i16; 2],
    parent: u8,
    piece: u8,
    from: u8,
    to: u8,
}

pub(super) struct ManyHoles<'a, const N: usize, const W: usize> {
    space: &'a StateSpace,
    neighbours: [u64; N],
    /// By view and piece.
    lookups: [Box<[Lookup<'a, N>; N]>; 2],
    has_two_views: bool,
    /// The bits of a route that one move takes.
    choice_bits: u32,
    most_successors: usize,
    start: Node<N, W>,
    estimates: [i16; 2],
}

impl<'a, const N: usize, const W: usize> ManyHoles<'a, N, W> {
    pub(super) fn new(heuristic: Heuristic<'a>, nearest: &'a [Vec<u8>]) -> Self {
        let Heuristic { space, databases, .. } = heuristic;
        let mut start = Node {
            pieces: [HOLE; N],
            indices: [[0; W]; 2],
            holes: u64::MAX >> (64 - space.len()),
            route: 0,
            slack: [0; 2],
            depth: 0,
            from: HOLE,
            to: HOLE,
        };
        for (piece, &cell) in space.start.iter().enumerate() {
            start.pieces[cell as usize] = piece as u8;
            start.holes ^= 1 << cell;
        }
        let lookups = [0, 1].map(|view| Self::lookups(heuristic, nearest, view));
        for (indices, lookups) in start.indices.iter_mut().zip(&lookups) {
            for (lookup, &cell) in lookups.iter().zip(&space.start) {
                indices[lookup.word] += u64::from(lookup.weights[cell as usize]) << lookup.shift;
            }
        }
        let estimates = [0, 1].map(|view| {
            // The pieces of a group share one field, which counts once.
            let mut fields: Vec<_> = lookups[view].iter().filter(|lookup| lookup.mask != 0).collect();
            fields.sort_unstable_by_key(|lookup| (lookup.word, lookup.shift));
            fields.dedup_by_key(|lookup| (lookup.word, lookup.shift));
            fields.iter().map(|lookup| i16::from(lookup.table[lookup.index(&start, view) as usize])).sum()
        });
        let mut neighbours = [0; N];
        neighbours[..space.len()].copy_from_slice(space.moves.masks(0, Way::Forward));
        let degree = neighbours.iter().map(|mask| mask.count_ones() as usize).max().unwrap_or(0);
        let choice_bits = if space.hole_count() == 1 { bits_for(degree) } else { 12 };
        let most_successors = degree * space.hole_count();
        let has_two_views = databases.views.len() == 2;
        ManyHoles { space, neighbours, lookups, has_two_views, choice_bits, most_successors, start, estimates }
    }

    /// A piece takes at most 6 bits and a table at most 28, so 2, 4 and 10 words hold the fields of 16, 32 and 64 cells.
    fn lookups(heuristic: Heuristic<'a>, nearest: &'a [Vec<u8>], view: usize) -> Box<[Lookup<'a, N>; N]> {
        let space = heuristic.space;
        let view = heuristic.databases.views.get(view);
        let mut lookups = Box::new([Lookup { table: &[0], word: 0, shift: 0, mask: 0, weights: [0; N] }; N]);
        let mut used = [0; W];
        let mut field = |table: &'a [u8]| {
            let bits = bits_for(table.len());
            let word = used.iter().position(|used| used + bits <= 64).expect("the fields fit");
            used[word] += bits;
            Lookup { table, word, shift: used[word] - bits, mask: (1 << bits) - 1, weights: [0; N] }
        };
        let groups: Vec<_> = view.iter().flat_map(|view| &view.tables).map(|table| field(&table.entries)).collect();
        for (piece, lookup) in lookups.iter_mut().enumerate().take(space.piece_count()) {
            if let Some(view) = view.filter(|_| heuristic.databases.covers(piece)) {
                *lookup = groups[view.group_of[piece] as usize];
                lookup.weights[..space.len()].copy_from_slice(view.weights(piece));
            } else if !space.class(piece).is_free() {
                let weights = std::array::from_fn(|cell| cell as u32);
                *lookup = Lookup { weights, ..field(&nearest[space.class_of[piece] as usize]) };
            }
        }
        lookups
    }

    #[inline(always)]
    fn for_each_move(&self, node: &Node<N, W>, mut visit: impl FnMut(u8, u8)) {
        let mut holes = node.holes;
        let moved = 1u64.checked_shl(node.to.into()).unwrap_or(0);
        while holes != 0 {
            let to = holes.trailing_zeros() as u8;
            holes &= holes - 1;
            let allowed = if to == node.from {
                !moved
            } else if to > node.to || moved == 0 {
                u64::MAX
            } else {
                moved
            };
            let mut sources = self.neighbours[to as usize % N] & !node.holes & allowed;
            while sources != 0 {
                visit(sources.trailing_zeros() as u8, to);
                sources &= sources - 1;
            }
        }
    }

    /// Finds a successor's index in one view, and its slack without the entry there, which it prefetches.
    #[inline(always)]
    fn look_ahead(&self, view: usize, node: &Node<N, W>, successor: &mut Successor) {
        let lookup = &self.lookups[view][successor.piece as usize % N];
        let old = lookup.index(node, view);
        let new = old
            .wrapping_sub(lookup.weights[successor.from as usize % N])
            .wrapping_add(lookup.weights[successor.to as usize % N]);
        prefetch(lookup.table, new as usize);
        successor.index[view] = new;
        successor.slack[view] = node.slack[view] - 1 + i16::from(lookup.table[old as usize]);
    }

    /// Reads the entries of one view, and moves the successors within the threshold to the front.
    #[inline(always)]
    fn sift(&self, view: usize, successors: &mut [Successor], overshoot: &mut u16) -> usize {
        let mut kept = 0;
        let mut greatest = *overshoot;
        for at in 0..successors.len() {
            let mut successor = successors[at];
            let table = self.lookups[view][successor.piece as usize % N].table;
            successor.slack[view] -= i16::from(table[successor.index[view] as usize]);
            greatest = greatest.max(successor.slack[view] as u16);
            successors[kept] = successor;
            kept += usize::from(successor.slack[view] >= 0);
        }
        *overshoot = greatest;
        kept
    }

    /// A number that tells a move from the others of its position.
    #[inline(always)]
    fn choice(&self, from: u8, to: u8) -> u64 {
        match self.choice_bits {
            12 => u64::from(from) << 6 | u64::from(to),
            _ => (self.neighbours[to as usize % N] & ((1 << from) - 1)).count_ones().into(),
        }
    }
}

impl<const N: usize, const W: usize> Tree for ManyHoles<'_, N, W> {
    type Node = Node<N, W>;
    type Successor = Successor;
    const WORK: usize = 32;

    fn estimate(&self) -> u64 {
        self.estimates[0].max(self.estimates[1]) as u64
    }

    fn root(&self, threshold: u64) -> Node<N, W> {
        Node { slack: self.estimates.map(|estimate| threshold as i16 - estimate), ..self.start }
    }

    fn fan(&self) -> usize {
        self.most_successors
    }

    #[inline(always)]
    fn generate(&self, parents: &[Node<N, W>], successors: &mut [Successor]) -> usize {
        let mut len = 0;
        for (parent, node) in (0..).zip(parents) {
            self.for_each_move(node, |from, to| {
                let piece = node.pieces[from as usize % N];
                let mut successor = Successor { parent, piece, from, to, ..Successor::default() };
                self.look_ahead(0, node, &mut successor);
                successors[len] = successor;
                len += 1;
            });
        }
        len
    }

    #[inline(always)]
    fn keep(&self, parents: &[Node<N, W>], successors: &mut [Successor], overshoot: &mut u16) -> usize {
        let mut len = self.sift(0, successors, overshoot);
        if self.has_two_views {
            for successor in &mut successors[..len] {
                self.look_ahead(1, &parents[successor.parent as usize], successor);
            }
            len = self.sift(1, &mut successors[..len], overshoot);
        }
        len
    }

    #[inline(always)]
    fn parent(successor: &Successor) -> usize {
        successor.parent.into()
    }

    #[inline(always)]
    fn make(&self, node: &mut Node<N, W>, successor: &Successor) {
        let Successor { piece, from, to, slack, .. } = *successor;
        for view in 0..1 + usize::from(self.has_two_views) {
            let lookup = &self.lookups[view][piece as usize % N];
            let change = lookup.index(node, view) ^ successor.index[view];
            node.indices[view][lookup.word % W] ^= u64::from(change) << lookup.shift;
        }
        if u32::from(node.depth + 1) * self.choice_bits <= 64 {
            node.route |= self.choice(from, to) << (u32::from(node.depth) * self.choice_bits);
        }
        node.pieces[from as usize % N] = HOLE;
        node.pieces[to as usize % N] = piece;
        node.holes ^= 1 << from | 1 << to;
        node.slack = slack;
        node.depth += 1;
        node.from = from;
        node.to = to;
    }

    #[inline(always)]
    fn is_goal_at(&self, node: &Node<N, W>, depth: u16) -> bool {
        node.depth == depth && is_goal(self.space, &node.pieces)
    }

    fn follow(&self, node: &mut Node<N, W>, goal: &Node<N, W>, plan: &mut Vec<(u32, u32)>) -> bool {
        let remembered = u32::from(goal.depth).min(64 / self.choice_bits);
        for depth in 0..remembered {
            let choice = goal.route >> (depth * self.choice_bits) & ((1 << self.choice_bits) - 1);
            let mut taken = [Successor::default()];
            self.for_each_move(node, |from, to| {
                if self.choice(from, to) == choice {
                    taken[0] = Successor { piece: node.pieces[from as usize], from, to, ..Successor::default() };
                }
            });
            for view in 0..1 + usize::from(self.has_two_views) {
                self.look_ahead(view, node, &mut taken[0]);
                self.sift(view, &mut taken, &mut 0);
            }
            self.make(node, &taken[0]);
            plan.push((taken[0].from.into(), taken[0].to.into()));
        }
        node.depth = 0;
        node.route = 0;
        remembered == u32::from(goal.depth)
    }
}

impl<const N: usize> Lookup<'_, N> {
    #[inline(always)]
    fn index<const W: usize>(&self, node: &Node<N, W>, view: usize) -> u32 {
        (node.indices[view][self.word % W] >> self.shift) as u32 & self.mask
    }
}

/// By class, the distances to its nearest target as bytes.
pub(super) fn nearest_tables(heuristic: Heuristic<'_>) -> Vec<Vec<u8>> {
    let bytes = |distances: &Vec<u32>| distances.iter().map(|&distance| distance.min(255) as u8).collect();
    heuristic.distances.nearest.iter().map(bytes).collect()
}
