//! Splits a puzzle into regions, the connected parts of its move graph, each of which is a puzzle of its own.

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_base::graph::{Adjacency, Graph};
use fewest_model::answer::evidence::verdict::{Obstacle, Standing};
use fewest_model::puzzle::{Cell, Finite, Target};
use rustc_hash::FxHashMap;

/// No piece, or no fixed goal.
pub(crate) const NONE: u32 = u32::MAX;

/// What the decision needs for each vertex besides the graph, with room to spare.
const BYTES_FOR_VERTEX: usize = 120;

/// One connected part of the board, with its own numbers for vertices and for kinds of piece.
pub(crate) struct Region<'a> {
    pub(crate) puzzle: &'a Finite,
    pub(crate) graph: Graph,
    /// The board's cell for each vertex.
    pub(crate) cells: &'a [u32],
    /// The label of the piece that starts on each vertex.
    pub(crate) labels: &'a [u32],
    /// The kind of that piece.
    pub(crate) start: Vec<u32>,
    /// The kind that must end on each vertex.
    pub(crate) fixed: Vec<u32>,
    pub(crate) kinds: Vec<Kind>,
    /// Sorted sets of vertices on which loose pieces may end. None of them holds a fixed goal.
    pub(crate) zones: Vec<Vec<u32>>,
    pub(crate) holes: u32,
    /// How many vertices are no fixed goal.
    unfixed: usize,
    _memory: Reservation,
}

/// Pieces that the goal does not tell apart: one label, or all labels that have the same zone and no fixed goal.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    /// How many more pieces than fixed goals it has here.
    pub(crate) loose: u32,
    pub(crate) zone: u32,
}

impl Region<'_> {
    pub(crate) fn name(&self, vertex: u32) -> Cell {
        self.puzzle.board.name(self.cells[vertex as usize])
    }

    pub(crate) fn names(&self, vertices: &[u32]) -> Vec<Cell> {
        vertices.iter().map(|&vertex| self.name(vertex)).collect()
    }

    pub(crate) fn standing(&self, vertex: u32) -> Standing {
        Standing { label: self.puzzle.setting.name(self.labels[vertex as usize]).clone(), cell: self.name(vertex) }
    }

    /// Whether a piece of this kind may be on the vertex at the end.
    pub(crate) fn admits(&self, kind: u32, vertex: u32) -> bool {
        let Kind { loose, zone } = self.kinds[kind as usize];
        self.fixed[vertex as usize] == kind || (loose > 0 && self.zones[zone as usize].binary_search(&vertex).is_ok())
    }

    /// Whether a piece of this kind, given this goal, might as well end on any vertex that is no fixed goal.
    pub(crate) fn is_left_to_chance(&self, kind: u32, goal: u32) -> bool {
        let is_everywhere = |kind: &Kind| self.zones[kind.zone as usize].len() == self.unfixed;
        self.fixed[goal as usize] == NONE && self.kinds.get(kind as usize).is_some_and(is_everywhere)
    }

    /// The vertices on which pieces start.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.start).filter(|(_, kind)| **kind != NONE).map(|(vertex, _)| vertex)
    }

    /// A piece that may not end where it starts, or else a fixed goal that is still empty.
    pub(crate) fn unmet(&self) -> Option<u32> {
        let astray = self.occupied().find(|&vertex| !self.admits(self.start[vertex as usize], vertex));
        let is_waiting = |vertex: &u32| self.start[*vertex as usize] == NONE && self.fixed[*vertex as usize] != NONE;
        astray.or_else(|| self.graph.vertices().find(is_waiting))
    }

    pub(crate) fn loose(&self) -> u32 {
        self.kinds.iter().map(|kind| kind.loose).sum()
    }
}

/// The board's cells, listed region by region.
pub(crate) struct Regions<'a> {
    puzzle: &'a Finite,
    cells: Vec<u32>,
    /// Each cell's index in `cells`.
    rank: Vec<u32>,
    /// Where each region starts in `cells`, and where the last one ends.
    bounds: Vec<u32>,
    /// The label that starts on each of `cells`, and the label that must end there.
    starts: Vec<u32>,
    goals: Vec<u32>,
    /// For each label with loose pieces, an index into `lists`.
    list_of: Vec<u32>,
    /// The ranks of the cells of each distinct loose target, sorted. `None` is every cell.
    lists: Vec<Option<Vec<u32>>>,
    _memory: Reservation,
}

impl<'a> Regions<'a> {
    pub(crate) fn new(puzzle: &'a Finite, moves: &impl Adjacency, budget: &Budget) -> Result<Regions<'a>, Stop> {
        let len = puzzle.board.cell_count();
        let mut memory = budget.reserve(4 * moves.slots() + 16 * len + 12 * puzzle.setting.labels.len())?;
        let mut ticker = budget.ticker();
        let Components { cells, rank, bounds } = components(moves, len, &mut ticker)?;

        let mut starts = vec![NONE; len];
        let mut goals = vec![NONE; len];
        let mut list_of = vec![NONE; puzzle.setting.labels.len()];
        let mut lists = Vec::new();
        let mut by_address = FxHashMap::default();
        let mut by_content = FxHashMap::default();
        for piece in &puzzle.pieces {
            ticker.tick()?;
            starts[rank[piece.start as usize] as usize] = piece.label;
            if let Target::At(cell) = piece.goal {
                goals[rank[cell as usize] as usize] = piece.label;
                continue;
            }
            let list = piece.goal.cells();
            let index = *by_address.entry(list.map(<[u32]>::as_ptr)).or_insert_with(|| {
                let next = by_content.len() as u32;
                *by_content.entry(list).or_insert(next)
            });
            if index as usize == lists.len() {
                let size = list.map_or(0, <[u32]>::len);
                ticker.spend(size)?;
                memory.grow(8 * size + 100)?;
                let mut ranks: Option<Vec<u32>> = list.map(|list| list.iter().map(|&at| rank[at as usize]).collect());
                if let Some(ranks) = &mut ranks {
                    ranks.sort_unstable();
                }
                lists.push(ranks);
            }
            list_of[piece.label as usize] = index;
        }
        Ok(Regions { puzzle, cells, rank, bounds, starts, goals, list_of, lists, _memory: memory })
    }

    /// A region that has more fixed goals of some label than pieces.
    pub(crate) fn shortage(&self, budget: &Budget) -> Result<Option<Obstacle>, Stop> {
        if self.bounds.len() <= 2 {
            return Ok(None);
        }
        let mut ticker = budget.ticker();
        let mut have = vec![0u32; self.puzzle.setting.labels.len()];
        for ends in self.bounds.windows(2) {
            let range = ends[0] as usize..ends[1] as usize;
            ticker.spend(range.len())?;
            let pieces = || self.starts[range.clone()].iter().filter(|&&label| label != NONE);
            for &label in pieces() {
                have[label as usize] += 1;
            }
            for rank in range.clone().filter(|&rank| self.goals[rank] != NONE) {
                match &mut have[self.goals[rank] as usize] {
                    0 => return Ok(Some(self.unfilled(rank, range))),
                    left => *left -= 1,
                }
            }
            for &label in pieces() {
                have[label as usize] = 0;
            }
        }
        Ok(None)
    }

    fn unfilled(&self, rank: usize, region: std::ops::Range<usize>) -> Obstacle {
        let number = self.goals[rank];
        let board = &self.puzzle.board;
        let entry = &self.puzzle.setting.labels[number as usize];
        let label = entry.name.clone();
        let cell = board.name(self.cells[rank]);
        if let [piece] = &self.puzzle.pieces[entry.pieces.clone()] {
            return Obstacle::CutOff { piece: Standing { label, cell: board.name(piece.start) }, goal: cell };
        }
        let count = |labels: &[u32]| labels[region.clone()].iter().filter(|&&other| other == number).count() as u64;
        Obstacle::TooFewPieces { label, cell, pieces: count(&self.starts), goals: count(&self.goals) }
    }

    /// The regions in which some piece must move. There must be no [`shortage`](Self::shortage).
    pub(crate) fn unsolved<'b>(
        &'b self,
        moves: &'b impl Adjacency,
        budget: &'b Budget,
    ) -> impl Iterator<Item = Result<Region<'b>, Stop>> {
        let mut kind_of = vec![NONE; self.list_of.len()];
        let ranges = self.bounds.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        ranges
            .filter(|range| self.starts[range.clone()] != self.goals[range.clone()])
            .map(move |range| self.region(range, moves, &mut kind_of, budget))
            .filter(|region| region.as_ref().map_or(true, |region| region.unmet().is_some()))
    }

    /// `kind_of` is scratch space for each label, which is all `NONE` between calls.
    fn region(
        &self,
        range: std::ops::Range<usize>,
        moves: &impl Adjacency,
        kind_of: &mut [u32],
        budget: &Budget,
    ) -> Result<Region<'_>, Stop> {
        budget.check()?;
        let base = range.start as u32;
        let cells = &self.cells[range.clone()];
        let labels = &self.starts[range.clone()];
        let mut memory = budget.reserve(BYTES_FOR_VERTEX * cells.len())?;
        let mut ticker = budget.ticker();
        let graph = self.graph_of(cells, base, moves, &mut memory, &mut ticker)?;
        let goals = &self.goals[range];
        let mut kinds = Vec::new();
        let mut zones = Vec::new();
        let mut zone_of = FxHashMap::default();
        let mut shared_kinds = FxHashMap::default();
        let mut start = vec![NONE; cells.len()];
        for (vertex, &label) in labels.iter().enumerate().filter(|(_, label)| **label != NONE) {
            ticker.tick()?;
            if kind_of[label as usize] == NONE {
                let list = self.list_of[label as usize];
                let mut zone = NONE;
                let mut kind = kinds.len() as u32;
                if list != NONE {
                    zone = *zone_of.entry(list).or_insert_with(|| {
                        zones.push(self.zone(list, base, goals));
                        zones.len() as u32 - 1
                    });
                    let first = self.puzzle.setting.labels[label as usize].pieces.start;
                    if self.puzzle.pieces[first].goal.fixed().is_none() {
                        kind = *shared_kinds.entry(zone).or_insert(kind);
                    }
                }
                if kind as usize == kinds.len() {
                    kinds.push(Kind { loose: 0, zone });
                }
                kind_of[label as usize] = kind;
            }
            start[vertex] = kind_of[label as usize];
            kinds[start[vertex] as usize].loose += 1;
        }
        let fixed: Vec<u32> =
            goals.iter().map(|&label| kind_of.get(label as usize).map_or(NONE, |&kind| kind)).collect();
        for &kind in fixed.iter().filter(|&&kind| kind != NONE) {
            kinds[kind as usize].loose -= 1;
        }
        for &label in labels.iter().filter(|&&label| label != NONE) {
            kind_of[label as usize] = NONE;
        }
        let holes = start.iter().filter(|&&kind| kind == NONE).count() as u32;
        let unfixed = fixed.iter().filter(|&&kind| kind == NONE).count();
        Ok(Region {
            puzzle: self.puzzle,
            graph,
            cells,
            labels,
            start,
            fixed,
            kinds,
            zones,
            holes,
            unfixed,
            _memory: memory,
        })
    }

    /// The moves between the cells of the region that starts at rank `base`.
    fn graph_of(
        &self,
        cells: &[u32],
        base: u32,
        moves: &impl Adjacency,
        memory: &mut Reservation,
        ticker: &mut Ticker<'_>,
    ) -> Result<Graph, Stop> {
        let mut arcs = 0;
        for &cell in cells {
            ticker.tick()?;
            arcs += moves.neighbours(cell).count();
        }
        u32::try_from(arcs).map_err(|_| Stop::Memory)?;
        // The second copy is for a bicomponent that is taken out.
        memory.grow(8 * arcs)?;
        let mut graph = Graph::with_capacity(cells.len(), arcs);
        for &cell in cells {
            ticker.tick()?;
            graph.push_vertex(moves.neighbours(cell).map(|next| self.rank[next as usize] - base));
        }
        Ok(graph)
    }

    /// The part of a list that lies in the region which starts at rank `base` and has these fixed `goals`.
    fn zone(&self, list: u32, base: u32, goals: &[u32]) -> Vec<u32> {
        let is_open = |vertex: &u32| goals[*vertex as usize] == NONE;
        let Some(ranks) = &self.lists[list as usize] else { return (0..goals.len() as u32).filter(is_open).collect() };
        let from_base = ranks[ranks.partition_point(|&rank| rank < base)..].iter().map(|&rank| rank - base);
        from_base.take_while(|&vertex| (vertex as usize) < goals.len()).filter(is_open).collect()
    }
}

/// The first three fields of [`Regions`].
struct Components {
    cells: Vec<u32>,
    rank: Vec<u32>,
    bounds: Vec<u32>,
}

/// Lists the `len` cells component by component, each in breadth-first order.
fn components(moves: &impl Adjacency, len: usize, ticker: &mut Ticker<'_>) -> Result<Components, Stop> {
    let mut cells = Vec::with_capacity(len);
    let mut rank = vec![NONE; moves.slots()];
    let mut bounds = vec![0];
    for seed in moves.vertices() {
        if rank[seed as usize] != NONE {
            continue;
        }
        let mut done = cells.len();
        rank[seed as usize] = done as u32;
        cells.push(seed);
        while let Some(&cell) = cells.get(done) {
            ticker.tick()?;
            done += 1;
            for next in moves.neighbours(cell) {
                if rank[next as usize] == NONE {
                    rank[next as usize] = cells.len() as u32;
                    cells.push(next);
                }
            }
        }
        bounds.push(cells.len() as u32);
    }
    Ok(Components { cells, rank, bounds })
}
