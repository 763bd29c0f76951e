//! Lower bounds from a puzzle in which other pieces only ever help: they stand wherever a jump or a glide
//! needs them, and nowhere else.
//!
//! Each piece is in one group, and a table holds what the group costs alone. No move belongs to two groups, so
//! the entries add up. Here cells are numbered from 0.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::plain::World;
use fewest_model::puzzle::{Finite, FiniteBoard, Gait, Label, Mobilities};
use rustc_hash::FxHashSet;

use crate::scope;

/// The entry of a placement with no way home.
pub(super) const FAR: u32 = u32::MAX;
const LARGEST_TABLE: usize = 1 << 20;
/// The most moves that are listed, and that are followed for the tables of single pieces.
const MOST_LISTED: f64 = 3e7;
const MOST_FOLLOWED: f64 = 1e9;

/// Where a piece stands in the tables.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) group: usize,
    /// The value of its digit in the group's index.
    weight: usize,
}

pub(super) struct Relaxed<'a> {
    pub(super) puzzle: &'a Finite,
    /// The board's cell for each number, and the reverse.
    pub(super) cells: Vec<u32>,
    pub(super) numbers: Vec<u32>,
    mobilities: Mobilities,
    /// For each way to move, and each cell: where a piece can come from.
    pub(super) sources: Vec<Vec<Vec<u32>>>,
    /// By group. An index has the cells of the group's pieces as its digits.
    pub(super) tables: Vec<Arc<[u32]>>,
    /// By piece.
    pub(super) places: Vec<Place>,
    memory: Reservation,
}

impl<'a> Relaxed<'a> {
    /// Each piece is a group. `None` if that is already too much work, or the puzzle is out of scope.
    pub(super) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Option<Relaxed<'a>>, Stop> {
        let setting = &puzzle.setting;
        let len = puzzle.board.cell_count();
        let mobilities = setting.mobilities();
        let firsts = mobilities.firsts.clone();
        let moves = match &puzzle.board {
            FiniteBoard::Network(network) => {
                puzzle.board.cells().map(|cell| network.graph.adjacent(cell).len() + 1).sum::<usize>() as f64
                    * firsts.len() as f64
            }
            FiniteBoard::Grid(grid) => {
                let longest = |gait: Gait| if gait.leaps() { 1 } else { grid.width().max(grid.height()) };
                let motions = firsts.iter().flat_map(|&label| setting.rule(label).motions());
                len as f64 * motions.map(|motion| f64::from(longest(motion.gait))).sum::<f64>()
            }
        };
        let is_too_much = moves > MOST_LISTED || moves * setting.labels.len() as f64 > MOST_FOLLOWED;
        if is_too_much || !puzzle.features().are_within(scope::RELAXED) {
            return Ok(None);
        }
        let for_cell = 12 + 48 * firsts.len() + 4 * setting.labels.len();
        let memory = budget
            .reserve(8 * moves as usize + for_cell * len + 4 * puzzle.board.slots() + 32 * puzzle.pieces.len())?;
        let cells = puzzle.board.cells().collect::<Vec<_>>();
        let mut numbers = vec![FAR; puzzle.board.slots()];
        for (number, &cell) in (0..).zip(&cells) {
            numbers[cell as usize] = number;
        }
        let mut relaxed = Relaxed {
            puzzle,
            cells,
            numbers,
            mobilities,
            sources: Vec::new(),
            tables: Vec::new(),
            places: Vec::new(),
            memory,
        };
        relaxed.sources = firsts.iter().map(|&label| relaxed.list_sources(label, budget)).collect::<Result<_, _>>()?;
        for class in setting.classes() {
            let table =
                relaxed.table(&[relaxed.mobility_of(class.start)], relaxed.goals_of(class.clone(), budget)?, budget)?;
            for piece in class {
                relaxed.tables.push(table.clone());
                relaxed.places.push(Place { group: piece, weight: 1 });
            }
        }
        Ok(Some(relaxed))
    }

    /// A label for each way to move.
    pub(super) fn movers(&self) -> impl Iterator<Item = &'a Label> {
        self.mobilities.firsts.iter().map(|&label| &self.puzzle.setting.labels[label as usize])
    }

    /// The piece's way to move, as a place in `sources`.
    pub(super) fn mobility_of(&self, piece: usize) -> usize {
        self.mobilities.of_label[self.puzzle.pieces[piece].label as usize] as usize
    }

    /// The cells on which any goal lets any piece of the class end.
    fn goals_of(&self, class: std::ops::Range<usize>, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let mut goals = Vec::new();
        let mut lists = FxHashSet::default();
        let mut ticker = budget.ticker();
        for target in class.flat_map(|piece| self.puzzle.targets_of(piece)) {
            let Some(cells) = target.cells() else { return Ok((0..self.cells.len()).collect()) };
            if target.fixed().is_some() || lists.insert(cells.as_ptr()) {
                ticker.spend(cells.len())?;
                goals.extend(cells.iter().map(|&cell| self.numbers[cell as usize] as usize));
            }
        }
        Ok(goals)
    }

    fn list_sources(&self, label: u32, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
        let mover = &self.puzzle.setting.labels[label as usize];
        let may_enter = |cell: &u32| self.puzzle.fits(mover, *cell);
        let mut all = Vec::new();
        let mut ticker = budget.ticker();
        for &cell in &self.cells {
            let mut sources = Vec::new();
            match &self.puzzle.board {
                _ if !may_enter(&cell) || self.puzzle.setting.is_still(label) => {}
                FiniteBoard::Network(network) => {
                    sources.extend(network.predecessors(cell).iter().copied().filter(may_enter))
                }
                FiniteBoard::Grid(grid) => {
                    for motion in self.puzzle.setting.rule(label).motions() {
                        let back = |cell: &u32| self.puzzle.shift(grid, mover, *cell, -motion.dx, -motion.dy);
                        let mut ray = std::iter::successors(back(&cell), back);
                        match motion.gait {
                            Gait::Leap => sources.extend(ray.next()),
                            Gait::Ride | Gait::Drive | Gait::Glide | Gait::GlideToPiece => sources.extend(ray),
                            Gait::Jump | Gait::JumpOther => sources.extend(ray.nth(1)),
                            Gait::Push => unreachable!("pushes are beyond the scope"),
                            Gait::Mirror => sources.extend(ray.skip(1).step_by(2)),
                        }
                    }
                }
            }
            ticker.spend((1 + sources.len()) * mover.offsets().len())?;
            for source in &mut sources {
                *source = self.numbers[*source as usize];
            }
            all.push(sources);
        }
        Ok(all)
    }

    /// The cost of each placement of pieces with these rules, by breadth-first search back from `goals`.
    fn table(&self, rules: &[usize], goals: Vec<usize>, budget: &Budget) -> Result<Arc<[u32]>, Stop> {
        let len = self.cells.len();
        let mut ticker = budget.ticker();
        let weights: Vec<usize> = (0..rules.len() as u32).map(|digit| len.pow(digit)).collect();
        let mut costs = vec![FAR; len.pow(rules.len() as u32)];
        let mut at = vec![0; rules.len()];
        for &goal in &goals {
            costs[goal] = 0;
        }
        let mut queue = goals;
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            for (cell, &weight) in at.iter_mut().zip(&weights) {
                *cell = index as u32 / weight as u32 % len as u32;
            }
            // Runs are only counted for single pieces, which need one at most.
            let cost = if self.puzzle.setting.count.joins_runs() { 1 } else { costs[index] + 1 };
            for ((&cell, &rule), &weight) in at.iter().zip(rules).zip(&weights) {
                let sources = &self.sources[rule][cell as usize];
                ticker.spend(1 + sources.len())?;
                for &source in sources.iter().filter(|source| !at.contains(source)) {
                    let earlier = index - cell as usize * weight + source as usize * weight;
                    if costs[earlier] == FAR {
                        costs[earlier] = cost;
                        queue.push(earlier);
                    }
                }
            }
            done += 1;
        }
        Ok(costs.into())
    }

    /// Puts pieces with fixed goals that are near each other into larger groups. Call it once.
    pub(super) fn join_pieces(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Finite { setting, pieces, .. } = self.puzzle;
        let len = self.cells.len();
        let size = if setting.count.is_per_move() && self.puzzle.choices.is_empty() {
            LARGEST_TABLE.ilog(len.max(2)) as usize
        } else {
            0
        };
        let alone = setting.classes().filter(|class| class.len() == 1).map(|class| class.start);
        let with_goal = |piece: usize| Some((piece, self.numbers[*pieces[piece].goal.fixed()? as usize] as usize));
        let mut left: Vec<(usize, usize)> = alone.filter_map(with_goal).collect();
        left.sort_unstable_by_key(|&(_, goal)| goal);
        while size > 1
            && let Some(last) = left.pop()
        {
            let mut group = vec![last];
            while group.len() < size && !left.is_empty() {
                let distance =
                    |goal: usize| group.iter().map(|&(piece, _)| u64::from(self.tables[piece][goal])).sum::<u64>();
                left.sort_by_key(|&(_, goal)| std::cmp::Reverse(distance(goal)));
                group.extend(left.pop());
            }
            self.memory.grow(4 * len.pow(group.len() as u32))?;
            let _scratch = budget.reserve(12 * len.pow(group.len() as u32))?;
            let rules: Vec<usize> = group.iter().map(|&(piece, _)| self.mobility_of(piece)).collect();
            let home = group.iter().rfold(0, |index, &(_, goal)| index * len + goal);
            // The group takes the place of its first piece, and the others' tables add nothing any more.
            let (leader, _) = last;
            for (digit, &(piece, _)) in (0..).zip(&group) {
                self.places[piece] = Place { group: leader, weight: len.pow(digit) };
                self.tables[piece] = Arc::new([0]);
            }
            self.tables[leader] = self.table(&rules, vec![home], budget)?;
        }
        Ok(())
    }

    pub(super) fn start(&self) -> Vec<u32> {
        self.puzzle.pieces.iter().map(|piece| self.numbers[piece.start as usize]).collect()
    }

    /// Sets each group's index for pieces that stand on `at`, and returns the sum of the entries.
    pub(super) fn sum(&self, at: &[u32], indices: &mut Vec<usize>) -> u64 {
        indices.clear();
        indices.resize(self.tables.len(), 0);
        for (place, &cell) in self.places.iter().zip(at) {
            indices[place.group] += place.weight * cell as usize;
        }
        self.tables.iter().zip(&*indices).map(|(table, &index)| u64::from(table[index])).sum()
    }

    /// The sum after a move, and the new index of the piece's group.
    #[inline]
    pub(super) fn after(&self, sum: u64, indices: &[usize], piece: usize, from: u32, to: u32) -> (u64, usize) {
        let Place { group, weight } = self.places[piece];
        let table = &self.tables[group];
        let index = indices[group] - from as usize * weight + to as usize * weight;
        (sum - u64::from(table[indices[group]]) + u64::from(table[index]), index)
    }

    /// No plan costs less. It is `u64::MAX` if some group has no way home.
    pub(super) fn at_start(&self) -> u64 {
        let mut indices = Vec::new();
        let sum = self.sum(&self.start(), &mut indices);
        if self.tables.iter().zip(indices).any(|(table, index)| table[index] == FAR) { u64::MAX } else { sum }
    }

    pub(super) fn is_goal(&self, at: &[u32]) -> bool {
        self.puzzle.misplaced(|piece| &self.cells[at[piece] as usize]) == 0
    }
}
