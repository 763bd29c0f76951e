//! Pieces whose moves never depend on the others, but for the cell that they land on: each has a move graph of its own.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Digraph, Graph};
use rustc_hash::FxHashMap;

use super::compact::{Compact, lists};
use super::itinerary::Itinerary;
use super::pebbles::Pebbles;
use crate::puzzle::{Count, Feature, Features, Finite, FiniteBoard, Label, Setting, features};

/// A puzzle in which any piece may go along an arc of its own graph to an empty cell, at any time.
#[derive(Clone, Copy)]
pub struct Leapers<'a> {
    pub puzzle: &'a Finite,
}

/// The moves that some pieces have, with what each costs.
pub enum Way {
    /// Every move costs 1, and can be taken back.
    TwoWay(Graph),
    Directed(Digraph),
}

pub struct Ways {
    pub list: Vec<Way>,
    /// By label: an index into `list`. A piece with stops has the way of its first leg.
    pub of_label: Vec<u32>,
    /// For each way, the vertices on which its pieces leave the board, sorted. The way itself takes no notice of them.
    pub exits: Vec<Vec<u32>>,
    /// By piece, on vertices.
    pub itineraries: Vec<Itinerary>,
}

impl Finite {
    pub fn leapers(&self) -> Option<Leapers<'_>> {
        self.features().are_within(Leapers::TAKES).then_some(Leapers { puzzle: self })
    }

    /// The same view where pieces may also ride, leave, have stops, or need more room than their target.
    ///
    /// It shows a ride as single leaps, and a graph without its forbidden turns and its spacing. The rest is the caller's.
    pub fn travellers(&self) -> Option<Leapers<'_>> {
        self.features().are_within(Leapers::WITH_STOPS).then_some(Leapers { puzzle: self })
    }

    /// Whether a move may be forbidden by a piece that is not on its target, or by the move before it.
    pub fn has_traffic_rules(&self) -> bool {
        self.setting.spacing.is_some() || self.board.table().is_some_and(|table| !table.turns().is_empty())
    }

    /// The cells on which a piece stands for ever, sorted. To leapers and riders they are walls.
    pub fn blocked_cells(&self) -> Vec<u32> {
        let still = self.pieces.iter().filter(|piece| self.setting.is_still(piece.label));
        let staying = still.filter(|piece| !self.setting.labels[piece.label as usize].is_gone_at_once(piece.start));
        let mut cells: Vec<u32> = staying.map(|piece| piece.start).collect();
        cells.sort_unstable();
        cells
    }

    /// A stricter puzzle, counted in moves: each ride is one leap long, and nobody jumps or glides.
    ///
    /// Its plans are plans of this one. `None` if nothing would change, or if some rule would be left with no move.
    pub fn by_single_leaps(&self) -> Option<Finite> {
        const TAKES: Features = features![..Leapers::WITH_STOPS, Glides, GlidesToPieces, Jumps, SidedJumps, Mirrors];
        let features = self.features();
        if !features.are_within(TAKES) || (features.are_within(Leapers::ON_TRIPS) && !features.has(Feature::Runs)) {
            return None;
        }
        let mut setting = Setting { count: Count::Moves, ..(*self.setting).clone() };
        let mut rules = Vec::new();
        for label in &mut setting.labels {
            let rule = self.setting.rules[label.rule as usize].stepwise();
            let rule = if rule.is_still() { rule } else { rule.keeping(|motion| motion.gait.leaps())? };
            label.rule = rules.iter().position(|known| *known == rule).unwrap_or(rules.len()) as u32;
            rules.extend((label.rule as usize == rules.len()).then_some(rule));
        }
        Some(Finite { setting: Setting { rules, ..setting }.into(), ..self.clone() })
    }
}

impl Leapers<'_> {
    pub const TAKES: Features = features![..Pebbles::TAKES, OneWay, KeepOut, Length, Toward, MixedRules];
    pub const WITH_EXITS: Features = features![..Leapers::TAKES, Exits];
    /// With these, a move may need more than its target to be empty, and may depend on the move before it.
    pub const VEHICLES: Features = features![..Leapers::WITH_EXITS, Still, ClosedLanes, NoTurn, Clearance, Exclusive];
    pub const ON_TRIPS: Features = features![..Leapers::VEHICLES, Stops];
    pub const TRAVELLERS: Features = features![..Leapers::VEHICLES, Rides];
    /// What [`Finite::travellers`] takes. No puzzle has both rides and stops.
    pub const WITH_STOPS: Features = features![..Leapers::TRAVELLERS, Stops];

    pub fn compact(&self, budget: &Budget) -> Result<Compact<Ways>, Stop> {
        Compact::new(self.puzzle, budget, |cells, vertex_of, memory| {
            let puzzle = self.puzzle;
            let blocked = puzzle.blocked_cells();
            let itinerary = |piece| Itinerary::new(puzzle, piece, |cell| vertex_of[cell as usize]);
            let itineraries = (0..puzzle.pieces.len()).map(itinerary).collect();
            let mut ways = Ways { list: Vec::new(), of_label: Vec::new(), exits: Vec::new(), itineraries };
            let mut numbers = FxHashMap::default();
            for (number, label) in (0..).zip(&puzzle.setting.labels) {
                let mover = puzzle.label_on_leg(label.pieces.start, 0);
                let way = *numbers.entry(mover.mobility()).or_insert(ways.list.len());
                if way == ways.list.len() {
                    ways.list.push(self.way(number, &mover, (cells, vertex_of), &blocked, memory, budget)?);
                    let exit = mover.exit.iter().flat_map(|exit| &*exit.stands);
                    ways.exits.push(exit.map(|&cell| vertex_of[cell as usize]).collect());
                }
                ways.of_label.push(way as u32);
            }
            Ok(ways)
        })
    }

    /// The way of `mover`, which stands for the label of this number.
    ///
    /// A cell that it keeps out of has no arc, and nor has one that is `blocked`.
    fn way(
        &self,
        label: u32,
        mover: &Label,
        numbers: (&[u32], &[u32]),
        blocked: &[u32],
        memory: &mut Reservation,
        budget: &Budget,
    ) -> Result<Way, Stop> {
        let Finite { setting, board, .. } = self.puzzle;
        let rule = setting.rule(label);
        let arcs = self.puzzle.most_leaps(label);
        let is_open = |cell: u32| mover.may_enter(cell) && blocked.binary_search(&cell).is_err() && !rule.is_still();
        let ahead = |cell: u32| {
            let (lanes, grid) = match board {
                _ if !is_open(cell) => (&[][..], None),
                FiniteBoard::Network(network) => (network.successors(cell), None),
                FiniteBoard::Grid(grid) => (&[][..], Some(grid)),
            };
            let leaps = rule.motions().iter().filter_map(move |motion| grid?.shift(cell, motion.dx, motion.dy));
            lanes.iter().copied().chain(leaps).filter(|&next| is_open(next))
        };
        let table = board.table().filter(|_| self.puzzle.features().has(Feature::ClosedLanes));
        let is_directed = matches!(board, FiniteBoard::Network(network) if network.is_one_way)
            || rule.features().has(Feature::Toward)
            || setting.count.adds_lengths()
            || self.puzzle.has_traffic_rules()
            || table.is_some();
        if !is_directed {
            return lists(numbers, arcs, ahead, memory, budget).map(Way::TwoWay);
        }
        u32::try_from(arcs).map_err(|_| Stop::Memory)?;
        memory.grow(8 * numbers.0.len() + Digraph::BYTES_PER_ARC * arcs)?;
        let cost = |from: u32, to: u32| {
            let length = match table {
                Some(table) => {
                    table
                        .between(from, to)
                        .map(|lane| table.get(lane))
                        .find(|lane| mover.ban(lane, mover.is_loaded).is_none())?
                        .cost
                }
                None => board.cost(from, to),
            };
            Some(if setting.count.adds_lengths() { length } else { 1 })
        };
        let mut lanes = Vec::with_capacity(arcs);
        let mut ticker = budget.ticker();
        for (vertex, &cell) in (0..).zip(numbers.0) {
            ticker.spend(8)?;
            lanes.extend(ahead(cell).filter_map(|next| Some((vertex, numbers.1[next as usize], cost(cell, next)?))));
        }
        Ok(Way::Directed(Digraph::from_arcs(numbers.0.len(), lanes)))
    }
}

impl Way {
    #[inline]
    pub fn successors(&self, vertex: u32) -> &[u32] {
        match self {
            Way::TwoWay(graph) => graph.adjacent(vertex),
            Way::Directed(lanes) => lanes.successors(vertex).0,
        }
    }

    #[inline]
    pub fn predecessors(&self, vertex: u32) -> &[u32] {
        match self {
            Way::TwoWay(graph) => graph.adjacent(vertex),
            Way::Directed(lanes) => lanes.predecessors(vertex).0,
        }
    }

    /// Whether every move costs 1.
    #[inline]
    pub fn is_unit(&self) -> bool {
        match self {
            Way::TwoWay(_) => true,
            Way::Directed(lanes) => lanes.is_unit(),
        }
    }

    /// What one of its moves costs.
    #[inline]
    pub fn cost(&self, from: u32, to: u32) -> u64 {
        match self {
            Way::TwoWay(_) => 1,
            Way::Directed(lanes) => lanes.length(from, to).expect("the move is one of this way's"),
        }
    }
}

impl Compact<Ways> {
    /// The number of the piece's way.
    #[inline]
    pub fn way_number(&self, piece: u32) -> usize {
        self.graph.of_label[self.pieces[piece as usize].label as usize] as usize
    }

    #[inline]
    pub fn way(&self, piece: u32) -> &Way {
        &self.graph.list[self.way_number(piece)]
    }

    #[inline]
    pub fn itinerary(&self, piece: u32) -> &Itinerary {
        &self.graph.itineraries[piece as usize]
    }

    /// The vertices on which the piece leaves the board, once it has made its stops.
    #[inline]
    pub fn exit(&self, piece: u32) -> &[u32] {
        &self.graph.exits[self.way_number(piece)]
    }

    #[inline]
    pub fn leaves_at(&self, piece: u32, vertex: u32) -> bool {
        self.exit(piece).binary_search(&vertex).is_ok()
    }
}
