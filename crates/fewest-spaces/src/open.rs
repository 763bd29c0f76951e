//! The positions on an open board, by the literal rules. A point gets a number when it is first met.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Meter;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Open, Point};
use fewest_search::{Field, Key, Packing, Space, Successors};
use rustc_hash::FxHashMap;

use crate::Sample;
use crate::turns::{for_each_turn, turn_count};

/// A run with more ends than this has in all likelihood no end.
const LONGEST_RUN: usize = 1 << 18;

pub(crate) struct Points<'a> {
    puzzle: &'a Open,
    budget: &'a Budget,
    packing: Packing,
    turn: Field,
    /// One more than the piece that may not take the turn, or 0.
    barred: Field,
    /// By piece. The points of a class rise.
    cells: Vec<Field>,
    points: Vec<Point>,
    numbers: FxHashMap<Point, u32>,
    pub(crate) has_too_many_moves: bool,
    memory: Reservation,
}

impl<'a> Points<'a> {
    pub(crate) fn new(puzzle: &'a Open, budget: &'a Budget) -> Result<Points<'a>, Stop> {
        let turns = turn_count(puzzle) as u32;
        let mut packing = Packing::default();
        Ok(Points {
            puzzle,
            budget,
            turn: packing.field(turns - 1),
            barred: packing.field(if turns > 1 { puzzle.pieces.len() as u32 } else { 0 }),
            cells: puzzle.pieces.iter().map(|_| packing.field(u32::MAX)).collect(),
            packing,
            points: Vec::new(),
            numbers: FxHashMap::default(),
            has_too_many_moves: false,
            memory: budget.reserve(0)?,
        })
    }

    fn number(&mut self, point: &Point) -> u32 {
        if let Some(&number) = self.numbers.get(point) {
            return number;
        }
        self.numbers.insert(point.clone(), self.points.len() as u32);
        self.points.push(point.clone());
        self.points.len() as u32 - 1
    }

    fn pack(&mut self, position: &Position<Point>, turn: usize, is_barred: bool) -> Key {
        let mut points = position.cells().to_vec();
        let runner = position.sort(self.puzzle, &mut points);
        let mut key = self.packing.blank();
        self.turn.set(&mut key, turn as u32);
        self.barred.set(&mut key, runner.filter(|_| is_barred).map_or(0, |piece| piece as u32 + 1));
        for (piece, point) in points.iter().enumerate() {
            let number = self.number(point);
            self.cells[piece].set(&mut key, number);
        }
        key
    }

    fn point(&self, key: &[u64], piece: usize) -> &Point {
        &self.points[self.cells[piece].get(key) as usize]
    }

    pub(crate) fn sample(&self, key: &[u64]) -> Sample<Point> {
        self.puzzle
            .pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| (piece.label, self.point(key, index).clone()))
            .collect()
    }
}

impl Space for &mut Points<'_> {
    fn words(&self) -> usize {
        self.packing.words()
    }

    fn start(&mut self) -> Key {
        let start = Position::start(self.puzzle);
        self.pack(&start, 0, false)
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let puzzle = self.puzzle;
        let budget = self.budget;
        let mut position =
            Position::new(puzzle, (0..self.cells.len()).map(|piece| self.point(key, piece).clone()).collect());
        position.turn = self.turn.get(key) as usize;
        position.runner = (self.barred.get(key) as usize).checked_sub(1);
        let is_whole = for_each_turn(puzzle, position, LONGEST_RUN, budget, |taken| {
            let known = self.points.len();
            next.add(&self.pack(taken.position, taken.next_turn, taken.is_barred));
            let heap_bytes = taken.position.cells()[taken.piece].heap_bytes();
            if self.points.len() > known {
                self.memory.grow(4 * size_of::<Point>() + 2 * heap_bytes)?;
            }
            meter.spend(100 * self.cells.len() + heap_bytes)
        })?;
        self.has_too_many_moves |= !is_whole;
        if is_whole && self.points.len() < u32::MAX as usize / 2 { Ok(()) } else { Err(Stop::Memory) }
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.puzzle.misplaced(|piece| self.point(key, piece)) == 0
    }

    fn goal_work(&self) -> usize {
        self.puzzle.goal_work()
    }

    fn merges_states(&self) -> bool {
        turn_count(self.puzzle) > 1
    }

    fn merge(&mut self, key: &mut [u64]) {
        self.turn.set(key, 0);
        self.barred.set(key, 0);
    }
}
