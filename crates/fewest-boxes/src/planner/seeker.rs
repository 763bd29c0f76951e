//! The planner's attempts in one direction.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use fewest_search::Store;

use super::Finding;
use super::agenda::{Agenda, Choice, NO_PARENT};
use super::blockades::Blockades;
use super::hauls::{Haul, Hauls};
use super::judge::{Features, Judge};
use super::packing::Packing;
use crate::board::{Board, can_be_passed};
use crate::cells::Cells;
use crate::deadlocks::Deadlocks;
use crate::floor::{Cell, WALL, Way};
use crate::matching::Matching;
use crate::sides::Stance;
use crate::tables::Tables;
use crate::{corral, walks};

/// The first attempt ends once it has seen so many positions, and each later one may see a sixteenth of that more.
const FIRST_ATTEMPT: usize = 10_000;
/// The first attempt keeps so many of a position's hauls, and each later one keeps one more.
const FIRST_CHOICES: usize = 24;

/// A [`Seeker`] of any size.
pub trait Seek: Send {
    fn advance(&mut self, work: Work, budget: &Budget) -> Result<Option<Finding>, Stop>;
}

pub struct Seeker<const N: usize> {
    tables: Arc<Tables>,
    board: Board<N>,
    way: Way,
    judge: Judge<N>,
    matching: Matching,
    deadlocks: Deadlocks<N>,
    blockades: Blockades<N>,
    attempt: Attempt<N>,
    hauls: Hauls<N>,
    /// Of the position that is being visited.
    key: Vec<u64>,
    boxes: Vec<Cell>,
    stances: Vec<Stance>,
    choices: Vec<Choice>,
    memory: Reservation,
}

struct Attempt<const N: usize> {
    store: Store,
    /// By position: how it was reached.
    choices: Vec<Choice>,
    agenda: Agenda,
    /// The lowest score so far, and the boxes that have it.
    best: (i32, Cells<N>),
    has_dropped_hauls: bool,
}

enum Visit {
    /// The position was known, or is dead.
    Fruitless,
    Expanded,
    /// It is at the far end, and has this number.
    Arrived(u32),
}

impl<const N: usize> Attempt<N> {
    fn new(tables: &Tables, board: &Board<N>, way: Way, budget: &Budget) -> Result<Attempt<N>, Stop> {
        let boxes = Cells::of(tables.floor.origin(way));
        let free = board.floor - boxes;
        let mut agenda = Agenda::default();
        let mut left = if way == Way::Push { Cells::one(tables.floor.walker) } else { free & board.ends };
        while let Some(walker) = left.first() {
            left -= board.flood(Cells::one(walker), free);
            agenda
                .add([u32::MAX; 2], &[Choice { score: 0, parent: NO_PARENT, from: WALL, to: WALL, walker, hauls: 0 }]);
        }
        let store = Store::new(tables.keys.words, budget)?;
        Ok(Attempt { store, choices: Vec::new(), agenda, best: (i32::MAX, boxes), has_dropped_hauls: false })
    }
}

impl<const N: usize> Seeker<N> {
    pub fn new(tables: Arc<Tables>, way: Way, budget: &Budget) -> Result<Seeker<N>, Stop> {
        let board = Board::new(&tables);
        let packing = Packing::new(&board, &tables.floor, way, &mut Meter::new(budget))?;
        Ok(Seeker {
            way,
            judge: Judge::new(packing, board.wanted[way as usize], tables.floor.places()),
            matching: tables.matching(way),
            deadlocks: Deadlocks::default(),
            blockades: Blockades::new(way),
            attempt: Attempt::new(&tables, &board, way, budget)?,
            hauls: Hauls::default(),
            key: vec![0; tables.keys.words],
            boxes: Vec::new(),
            stances: Vec::new(),
            choices: Vec::new(),
            memory: budget.reserve(0)?,
            board,
            tables,
        })
    }

    fn boxes_of(&mut self, position: u32) -> Cells<N> {
        self.attempt.store.read(position, &mut self.key);
        self.tables.keys.read_boxes(&self.key, &mut self.boxes);
        Cells::of(&self.boxes)
    }

    /// Makes the haul, and puts those that can follow it on the agenda.
    fn visit(&mut self, choice: Choice, meter: &mut Meter<'_>) -> Result<Visit, Stop> {
        let boxes = match choice.parent {
            NO_PARENT => Cells::of(self.tables.floor.origin(self.way)),
            parent => self.boxes_of(parent).without(choice.from).with(choice.to),
        };
        let tables = &*self.tables;
        let board = &self.board;
        let region = board.flood(Cells::one(choice.walker), board.floor - boxes);
        self.key.fill(0);
        boxes.iter().for_each(|cell| tables.keys.flip(&mut self.key, cell));
        tables.keys.add_walker(&mut self.key, region.first().expect("a region holds the walker"));
        meter.spend(200 + 100 * N)?;
        let (position, is_new) = self.attempt.store.insert(&self.key, meter.budget())?;
        if !is_new {
            return Ok(Visit::Fruitless);
        }
        self.attempt.choices.push(choice);
        let can_end = if self.way == Way::Push { region.meets(board.ends) } else { region.has(tables.floor.walker) };
        if can_end && board.are_home(self.way, boxes) {
            return Ok(Visit::Arrived(position));
        }
        let is_dead = self.blockades.is_dead(board, boxes, region)
            || self.way == Way::Push && self.deadlocks.is_dead(board, &tables.floor, boxes, region, boxes);
        meter.spend((std::mem::take(&mut self.blockades.work) + std::mem::take(&mut self.deadlocks.work)) as usize)?;
        if is_dead { Ok(Visit::Fruitless) } else { self.expand(position, boxes, region, meter) }
    }

    fn expand(
        &mut self,
        position: u32,
        boxes: Cells<N>,
        region: Cells<N>,
        meter: &mut Meter<'_>,
    ) -> Result<Visit, Stop> {
        let walker = self.attempt.choices[position as usize].walker;
        self.stances.clear();
        self.stances.extend(boxes.iter().map(|cell| self.tables.sides.stance(cell, walker)));
        meter.spend(400 * N + 4 * self.stances.len().pow(2))?;
        let Some(distance) = self.matching.set(&self.stances, &self.tables.distances) else {
            return Ok(Visit::Fruitless);
        };
        let free = self.board.floor - boxes;
        let weight: i32 = boxes.iter().map(|cell| self.judge.weight(cell)).sum();
        let hauls = self.attempt.choices[position as usize].hauls;
        let mut features =
            Features { distance, unpacked: 0, early: 0, parts: self.parts(free), touched: 0, hauls: 0, weight: 0 };
        self.judge.measure(boxes, || self.board.around(region), &mut features);
        let score = self.judge.score(features);
        if score < self.attempt.best.0 {
            self.attempt.best = (score, boxes);
        }

        let chosen = if self.way == Way::Push { corral::boxes_to_push(&self.board, boxes, region) } else { boxes };
        let movable = |direction| self.board.movable(self.way, chosen, region, free, direction);
        self.choices.clear();
        for from in (movable(0) | movable(1) | movable(2) | movable(3)).iter() {
            let lifted = free.with(from);
            let weight = weight - self.judge.weight(from);
            let without_box = Features { parts: self.parts(lifted), hauls: hauls.into(), weight, ..features };
            self.hauls.find(&self.board, &self.tables.floor, self.way, from, region, lifted);
            meter.spend(100 * N + self.hauls.list.len() * (60 + 15 * N + self.stances.len()))?;
            for haul in &self.hauls.list[1..] {
                if let Some(after) =
                    self.features_after(without_box, self.tables.sides.stance(from, walker), haul, lifted)
                {
                    let score = self.judge.score(after);
                    let Haul { to, walker, .. } = *haul;
                    self.choices.push(Choice {
                        score,
                        parent: position,
                        from,
                        to,
                        walker,
                        hauls: hauls.saturating_add(1),
                    });
                }
            }
        }
        let most = FIRST_CHOICES + self.judge.attempts;
        if self.choices.len() > most {
            self.choices.select_nth_unstable(most);
            self.choices.truncate(most);
            self.attempt.has_dropped_hauls = true;
        }
        self.attempt.agenda.add(self.judge.bin(features), &self.choices);
        Ok(if self.choices.is_empty() { Visit::Fruitless } else { Visit::Expanded })
    }

    /// `without_box` and the free cells `lifted` are those without the hauled box. `None` if the position is dead.
    #[inline]
    fn features_after(
        &self,
        without_box: Features,
        from: Stance,
        haul: &Haul<N>,
        lifted: Cells<N>,
    ) -> Option<Features> {
        let Tables { floor, sides, distances, .. } = &*self.tables;
        let free = lifted.without(haul.to);
        if self.board.freezes(floor, self.way, haul.to, free) {
            return None;
        }
        let distance = self.matching.at_least(from, sides.stance(haul.to, haul.walker), distances)?;
        let mut parts = without_box.parts;
        if !can_be_passed(floor, haul.to, &free) {
            let mut cut_off = self.board.around(Cells::one(haul.to)) & (free - haul.region);
            while let Some(cell) = cut_off.first() {
                parts += 1;
                cut_off = cut_off.without(cell);
                if !cut_off.is_empty() {
                    cut_off -= self.board.flood(Cells::one(cell), free);
                }
            }
        }
        let weight = without_box.weight + self.judge.weight(haul.to);
        let mut features = Features { parts, distance, weight, ..without_box };
        self.judge.measure(self.board.floor - free, || self.board.around(haul.region), &mut features);
        Some(features)
    }

    fn parts(&self, mut free: Cells<N>) -> u32 {
        let mut parts = 0;
        while let Some(cell) = free.first() {
            free -= self.board.flood(Cells::one(cell), free);
            parts += 1;
        }
        parts
    }

    /// The walker's cells in the plan that joins the two ends by way of this position's hauls.
    fn route(&mut self, mut position: u32) -> Vec<Cell> {
        let mut layouts: Vec<Vec<Cell>> = vec![self.boxes_of(position).iter().collect()];
        while let Choice { parent, from, to, walker, .. } = self.attempt.choices[position as usize]
            && parent != NO_PARENT
        {
            let boxes = self.boxes_of(parent);
            let free = self.board.floor - boxes;
            let region = self.board.flood(Cells::one(self.attempt.choices[parent as usize].walker), free);
            self.hauls.find(&self.board, &self.tables.floor, self.way, from, region, free.with(from));
            let layout = |cell: Cell| boxes.without(from).with(cell).iter().collect();
            layouts.extend(self.hauls.track(to, walker).skip(1).map(layout));
            position = parent;
        }
        if self.way == Way::Push {
            layouts.reverse();
        }
        walks::route(&self.tables.floor, &self.tables.symmetries[..1], &layouts[1..])
    }
}

impl<const N: usize> Seek for Seeker<N> {
    fn advance(&mut self, work: Work, budget: &Budget) -> Result<Option<Finding>, Stop> {
        let mut meter = Meter::new(budget);
        while meter.total < work {
            let positions = self.attempt.choices.len();
            if positions.is_multiple_of(256) {
                let choices = 2 * (positions + self.attempt.agenda.len());
                self.memory.resize(choices * size_of::<Choice>() + self.deadlocks.bytes() + self.blockades.bytes)?;
            }
            let is_over = 16 * positions >= FIRST_ATTEMPT * (16 + self.judge.attempts);
            match self.attempt.agenda.take() {
                Some(choice) if !is_over => match self.visit(choice, &mut meter)? {
                    Visit::Fruitless => {}
                    Visit::Expanded => self.attempt.agenda.pass_turn(),
                    Visit::Arrived(position) => return Ok(Some(Finding::Route(self.route(position)))),
                },
                None if !self.attempt.has_dropped_hauls => return Ok(Some(Finding::Spent)),
                _ => {
                    self.judge.learn(self.attempt.best.1);
                    self.attempt = Attempt::new(&self.tables, &self.board, self.way, budget)?;
                }
            }
        }
        Ok(None)
    }
}
