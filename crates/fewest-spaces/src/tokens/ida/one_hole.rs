//! The tree of [IDA*](super) with one hole, over tables that follow the hole.
//!
//! A move changes the state of one group in each view, which its table's links give. No move undoes the last.
//! `N` is the most cells, and `G` the most groups.

use fewest_base::machine::{bits, bits_for, prefetch};

use super::tree::{HOLE, Tree, is_goal};
use crate::tokens::heuristic::Heuristic;
use crate::tokens::heuristic::databases::links::ROTATION_BITS;
use crate::tokens::heuristic::databases::{LARGEST_GROUP, links, residues};
use crate::tokens::space::{StateSpace, Way};

#[derive(Clone, Copy)]
pub struct Node<const N: usize, const G: usize> {
    /// By cell.
    pieces: [u8; N],
    /// By view and group: the state, and its entry.
    states: [[u32; G]; 2],
    entries: [[u8; G]; 2],
    /// Which neighbour the hole went to at each depth, for as many depths as fit.
    route: u64,
    /// By view.
    slack: [i16; 2],
    depth: u16,
    hole: u8,
    /// Where the hole was before.
    last: u8,
}

/// How one piece bears on one view: its table's [links](links::Links), laid out flat.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    entries: &'a [u8],
    links: &'a [u32],
    rotated: &'a [u16],
    slots: &'a [[u8; LARGEST_GROUP]],
    order_bits: u32,
    fan: u32,
    /// The entries that a node takes up.
    stride: u32,
    /// Where its group's part of [`OneHole::ranks`] begins.
    ranks: u32,
    group: u8,
    /// Its number within the group.
    member: u8,
}

#[derive(Clone, Copy, Default)]
pub struct Successor {
    states: [u32; 2],
    /// The number of the entry to read next.
    number: u32,
    slack: [i16; 2],
    entries: [u8; 2],
    /// The hole's cell times the degree, and the rank of the neighbour that it goes to.
    step: u16,
    parent: u8,
    piece: u8,
    choice: u8,
    from: u8,
}

pub struct OneHole<'a, const N: usize, const G: usize> {
    space: &'a StateSpace,
    degree: usize,
    /// By step: the cell that the hole goes to, or [`HOLE`].
    sources: Vec<u8>,
    /// By view, group and step: the rank of the link, on the table's own image of the board.
    ranks: Vec<u8>,
    /// By view and piece.
    lookups: [[Lookup<'a>; N]; 2],
    has_two_views: bool,
    /// The bits of a route that one move takes.
    choice_bits: u32,
    start: Node<N, G>,
    estimates: [u64; 2],
}

/// The most groups in a view, with one for the pieces that may end anywhere.
///
/// Groups have room for four pieces or more, and all but one are over half full, so there are fewer than 24.
pub fn group_count(Heuristic { space, databases, .. }: Heuristic<'_>) -> usize {
    let groups = databases.views.iter().map(|view| view.tables.len()).max().unwrap_or(0);
    groups + usize::from(space.classes.iter().any(|class| class.is_free()))
}

impl<'a, const N: usize, const G: usize> OneHole<'a, N, G> {
    pub fn new(Heuristic { space, databases, .. }: Heuristic<'a>) -> Self {
        let neighbours = space.moves.masks(0, Way::Forward);
        let degree = links::degree(space);
        let padded = |&mask: &u64| bits(mask).map(|cell| cell as u8).chain(std::iter::repeat(HOLE)).take(degree);
        let sources: Vec<u8> = neighbours.iter().flat_map(padded).collect();
        let mut pieces = [HOLE; N];
        (0..).zip(&space.start).for_each(|(piece, &cell)| pieces[cell as usize] = piece);
        let hole = pieces.iter().position(|&piece| piece == HOLE).expect("there is a hole");
        let states = [[0; G]; 2];
        let entries = [[1; G]; 2];
        let mut start =
            Node { pieces, states, entries, route: 0, slack: [0; 2], depth: 0, hole: hole as u8, last: HOLE };
        // The group of the free pieces has one state, to which every move leads back.
        let free = Lookup {
            entries: &[1],
            links: &[0],
            rotated: &[0],
            slots: &[[0; LARGEST_GROUP]],
            order_bits: 0,
            fan: 0,
            stride: 0,
            ranks: 0,
            group: G as u8 - 1,
            member: 0,
        };
        let mut lookups = [[free; N]; 2];
        let mut ranks = vec![0; sources.len()];
        let mut estimates = [0u64; 2];
        for (number, view) in databases.views.iter().enumerate() {
            for (group, (table, (members, image))) in view.tables.iter().zip(&view.groups).enumerate() {
                let links = table.links.as_ref().expect("the tables follow the hole");
                let lookup = Lookup {
                    entries: &table.entries,
                    links: &links.links,
                    rotated: &links.rotated,
                    slots: &links.slots,
                    order_bits: links.order_bits,
                    fan: links.fan() as u32,
                    stride: 4 * residues::row(links.size) as u32,
                    ranks: ranks.len() as u32,
                    group: group as u8,
                    member: 0,
                };
                for (member, &piece) in (0..).zip(members) {
                    lookups[number][piece] = Lookup { member, ..lookup };
                }
                ranks.extend(sources.iter().enumerate().map(|(step, &from)| {
                    let around = image.get(from as usize).map_or(0, |&from| neighbours[from as usize]);
                    (around & ((1 << image[step / degree]) - 1)).count_ones() as u8
                }));
                let placement: Vec<u32> = members.iter().map(|&piece| image[space.start[piece] as usize]).collect();
                let (node, order) = links.locate(&placement, 1 << image[hole]).next().expect("the hole has a region");
                start.states[number][group] = (node << links.order_bits | order) as u32;
                start.entries[number][group] = residues::read(&table.entries, node * lookup.stride as usize + order);
                let distance = residues::distance(links, &table.entries, node, order);
                estimates[number] = estimates[number].saturating_add(distance.unwrap_or(u64::MAX));
            }
        }
        let has_two_views = databases.views.len() == 2;
        let choice_bits = bits_for(degree);
        OneHole { space, degree, sources, ranks, lookups, has_two_views, choice_bits, start, estimates }
    }

    #[inline(always)]
    fn successor(&self, node: &Node<N, G>, parent: u8, choice: usize) -> Successor {
        let step = node.hole as usize * self.degree + choice;
        let from = self.sources[step];
        let piece = node.pieces[from as usize % N];
        Successor { step: step as u16, parent, piece, choice: choice as u8, from, ..Successor::default() }
    }

    /// Finds the successors' states in one view, and moves those within the threshold to the front.
    #[inline(always)]
    fn sift(&self, view: usize, parents: &[Node<N, G>], successors: &mut [Successor], overshoot: &mut u16) -> usize {
        for successor in &mut *successors {
            let node = &parents[successor.parent as usize];
            let lookup = &self.lookups[view][successor.piece as usize % N];
            let state = node.states[view][lookup.group as usize % G];
            let order = (state & ((1 << lookup.order_bits) - 1)) as usize;
            let slot = lookup.slots[order][lookup.member as usize % LARGEST_GROUP] as usize;
            let rank = self.ranks[lookup.ranks as usize + successor.step as usize] as usize;
            let link = ((state >> lookup.order_bits) * lookup.fan) as usize + slot * self.degree + rank;
            prefetch(lookup.links, link);
            successor.number = link as u32;
            successor.states[view] = order as u32;
            successor.entries[view] = node.entries[view][lookup.group as usize % G];
            successor.slack[view] = node.slack[view] - 1;
        }
        for successor in &mut *successors {
            let lookup = &self.lookups[view][successor.piece as usize % N];
            let link = lookup.links[successor.number as usize];
            let target = link >> ROTATION_BITS;
            let rotation = link % (1 << ROTATION_BITS);
            let order = u32::from(lookup.rotated[(rotation << lookup.order_bits | successor.states[view]) as usize]);
            successor.states[view] = target << lookup.order_bits | order;
            successor.number = target * lookup.stride + order;
            prefetch(lookup.entries, successor.number as usize / 4);
        }
        let mut kept = 0;
        let mut greatest = *overshoot;
        for at in 0..successors.len() {
            let successor = successors[at];
            let entry =
                residues::read(self.lookups[view][successor.piece as usize % N].entries, successor.number as usize);
            let slack = successor.slack[view] - residues::change(successor.entries[view], entry);
            greatest = greatest.max(slack as u16);
            successors[kept] = successor;
            successors[kept].entries[view] = entry;
            successors[kept].slack[view] = slack;
            kept += usize::from(slack >= 0);
        }
        *overshoot = greatest;
        kept
    }
}

impl<const N: usize, const G: usize> Tree for OneHole<'_, N, G> {
    type Node = Node<N, G>;
    type Successor = Successor;
    const WORK: usize = 40;

    fn estimate(&self) -> u64 {
        self.estimates[0].max(self.estimates[1])
    }

    fn root(&self, threshold: u64) -> Node<N, G> {
        Node { slack: self.estimates.map(|estimate| (threshold - estimate) as i16), ..self.start }
    }

    fn fan(&self) -> usize {
        self.degree
    }

    #[inline(always)]
    fn generate(&self, parents: &[Node<N, G>], successors: &mut [Successor]) -> usize {
        let mut len = 0;
        for (parent, node) in (0..).zip(parents) {
            for choice in 0..self.degree {
                let successor = self.successor(node, parent, choice);
                successors[len] = successor;
                len += usize::from((successor.from != HOLE) & (successor.from != node.last));
            }
        }
        len
    }

    #[inline(always)]
    fn keep(&self, parents: &[Node<N, G>], successors: &mut [Successor], overshoot: &mut u16) -> usize {
        let mut len = self.sift(0, parents, successors, overshoot);
        if self.has_two_views {
            len = self.sift(1, parents, &mut successors[..len], overshoot);
        }
        len
    }

    #[inline(always)]
    fn parent(successor: &Successor) -> usize {
        successor.parent.into()
    }

    #[inline(always)]
    fn make(&self, node: &mut Node<N, G>, successor: &Successor) {
        let Successor { piece, from, slack, choice, .. } = *successor;
        for view in 0..2 {
            let group = self.lookups[view][piece as usize % N].group as usize % G;
            node.states[view][group] = successor.states[view];
            node.entries[view][group] = successor.entries[view];
        }
        let shift = u32::from(node.depth) * self.choice_bits;
        node.route |= u64::from(choice).unbounded_shl(shift);
        node.pieces[from as usize % N] = HOLE;
        node.pieces[node.hole as usize % N] = piece;
        node.slack = slack;
        node.depth += 1;
        node.last = node.hole;
        node.hole = from;
    }

    #[inline(always)]
    fn is_goal_at(&self, node: &Node<N, G>, depth: u16) -> bool {
        node.depth == depth && is_goal(self.space, &node.pieces)
    }

    fn follow(&self, node: &mut Node<N, G>, goal: &Node<N, G>, plan: &mut Vec<(u32, u32)>) -> bool {
        let remembered = u32::from(goal.depth).min(64 / self.choice_bits);
        for depth in 0..remembered {
            let choice = goal.route >> (depth * self.choice_bits) & ((1 << self.choice_bits) - 1);
            let mut taken = [self.successor(node, 0, choice as usize)];
            for view in 0..1 + usize::from(self.has_two_views) {
                self.sift(view, &[*node], &mut taken, &mut 0);
            }
            plan.push((taken[0].from.into(), node.hole.into()));
            self.make(node, &taken[0]);
        }
        node.depth = 0;
        node.route = 0;
        remembered == u32::from(goal.depth)
    }
}
