//! Pieces whose moves never depend on the others, but for the cell that they land on: each has a move graph of its own.

use super::compact::{Compact, lists};
use super::pebbles::Pebbles;
use crate::budget::{Budget, Reservation, Stop};
use crate::graph::{Digraph, Graph};
use crate::puzzle::{Feature, Features, Finite, FiniteBoard, features};

/// A puzzle in which any piece may go along an arc of its own graph to an empty cell, at any time.
#[derive(Clone, Copy)]
pub(crate) struct Leapers<'a> {
    pub(crate) puzzle: &'a Finite,
}

/// The moves that some pieces have, with what each costs.
pub(crate) enum Way {
    /// Every move costs 1, and can be taken back.
    TwoWay(Graph),
    Directed(Digraph),
}

pub(crate) struct Ways {
    pub(crate) list: Vec<Way>,
    /// By label: an index into `list`.
    pub(crate) of_label: Vec<u32>,
}

impl Finite {
    pub(crate) fn leapers(&self) -> Option<Leapers<'_>> {
        self.features().are_within(Leapers::TAKES).then_some(Leapers { puzzle: self })
    }
}

impl Leapers<'_> {
    pub(crate) const TAKES: Features = features![..Pebbles::TAKES, OneWay, KeepOut, Length, Toward, MixedRules];

    pub(crate) fn compact(&self, budget: &Budget) -> Result<Compact<Ways>, Stop> {
        Compact::new(self.puzzle, budget, |cells, vertex_of, memory| {
            let mobilities = self.puzzle.setting.mobilities();
            let list = mobilities.firsts.iter().map(|&label| self.way(label, (cells, vertex_of), memory, budget));
            Ok(Ways { list: list.collect::<Result<_, _>>()?, of_label: mobilities.of_label })
        })
    }

    /// A cell that the label keeps out of has no arc.
    fn way(
        &self,
        label: u32,
        numbers: (&[u32], &[u32]),
        memory: &mut Reservation,
        budget: &Budget,
    ) -> Result<Way, Stop> {
        let Finite { setting, board, .. } = self.puzzle;
        let (own, rule, arcs) = (&setting.labels[label as usize], setting.rule(label), self.puzzle.most_leaps(label));
        let ahead = |cell: u32| {
            let (lanes, grid) = match board {
                _ if !own.may_enter(cell) => (&[][..], None),
                FiniteBoard::Network(network) => (network.successors(cell), None),
                FiniteBoard::Grid(grid) => (&[][..], Some(grid)),
            };
            let leaps = rule.motions().iter().filter_map(move |motion| grid?.shift(cell, motion.dx, motion.dy));
            lanes.iter().copied().chain(leaps).filter(|&next| own.may_enter(next))
        };
        let is_directed = matches!(board, FiniteBoard::Network(network) if network.is_one_way)
            || rule.features().has(Feature::Toward)
            || setting.count.adds_lengths();
        if !is_directed {
            return lists(numbers, arcs, ahead, memory, budget).map(Way::TwoWay);
        }
        u32::try_from(arcs).map_err(|_| Stop::Memory)?;
        memory.grow(8 * numbers.0.len() + Digraph::BYTES_PER_ARC * arcs)?;
        let cost = |from, to| if setting.count.adds_lengths() { board.length(from, to) } else { 1 };
        let (mut lanes, mut ticker) = (Vec::with_capacity(arcs), budget.ticker());
        for (vertex, &cell) in (0..).zip(numbers.0) {
            ticker.spend(8)?;
            lanes.extend(ahead(cell).map(|next| (vertex, numbers.1[next as usize], cost(cell, next))));
        }
        Ok(Way::Directed(Digraph::from_arcs(numbers.0.len(), lanes)))
    }
}

impl Way {
    #[inline]
    pub(crate) fn successors(&self, vertex: u32) -> &[u32] {
        match self {
            Way::TwoWay(graph) => graph.adjacent(vertex),
            Way::Directed(lanes) => lanes.successors(vertex).0,
        }
    }

    #[inline]
    pub(crate) fn predecessors(&self, vertex: u32) -> &[u32] {
        match self {
            Way::TwoWay(graph) => graph.adjacent(vertex),
            Way::Directed(lanes) => lanes.predecessors(vertex).0,
        }
    }

    /// Whether every move costs 1.
    #[inline]
    pub(crate) fn is_unit(&self) -> bool {
        match self {
            Way::TwoWay(_) => true,
            Way::Directed(lanes) => lanes.is_unit(),
        }
    }

    /// What one of its moves costs.
    #[inline]
    pub(crate) fn cost(&self, from: u32, to: u32) -> u64 {
        match self {
            Way::TwoWay(_) => 1,
            Way::Directed(lanes) => lanes.length(from, to).expect("the move is one of this way's"),
        }
    }
}

impl Compact<Ways> {
    /// The number of the piece's way.
    #[inline]
    pub(crate) fn way_number(&self, piece: u32) -> usize {
        self.graph.of_label[self.pieces[piece as usize].label as usize] as usize
    }

    #[inline]
    pub(crate) fn way(&self, piece: u32) -> &Way {
        &self.graph.list[self.way_number(piece)]
    }
}
