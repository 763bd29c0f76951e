//! An unpacked position, and its moves under the puzzle's conditions, forwards or backwards.
//!
//! Under `runs` one move here is a whole run: the piece floods the cells that it can reach while the others
//! stand still. So every move costs one, and no position needs to know which piece is still running.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::bits;
use fewest_base::work::Meter;

use super::StateSpace;
use super::moves::{NOWHERE, Phase, Transition, Way, flood};

/// A cell of a flood.
#[derive(Clone, Copy)]
struct Reached {
    cell: u32,
    /// The index of the one before it.
    parent: u32,
}

pub struct Position {
    pub key: Vec<u64>,
    /// The cell of each piece. Where keys are packed by cell, the holes follow.
    pub cells: Vec<u32>,
    /// By cell: its piece, or a greater number than any piece has.
    pub occupant: Vec<u32>,
    pub phase: Phase,
    pub next_of_class: Vec<u32>,
    /// The cells of the last flood. The first is where it began.
    flood: Vec<Reached>,
    /// The cells that the flood has tried, as a list and by cell.
    tried: Vec<u32>,
    is_tried: Vec<bool>,
    _memory: Reservation,
}

impl Position {
    /// Room for a position, into which a key must be unpacked.
    pub fn blank(space: &StateSpace, budget: &Budget) -> Result<Position, Stop> {
        Ok(Position {
            _memory: budget.reserve(space.len() * if space.runs { 21 } else { 9 })?,
            key: vec![0; space.packing.words()],
            cells: vec![0; if space.packing.by_cell { space.len() } else { space.piece_count() }],
            occupant: vec![NOWHERE; space.len()],
            phase: Phase::FIRST,
            next_of_class: vec![0; space.classes.len() + 1],
            flood: Vec::new(),
            tried: Vec::new(),
            is_tried: vec![false; space.len()],
        })
    }

    /// Visits every legal move, some perhaps twice.
    #[inline(always)]
    pub fn for_each_move(
        &mut self,
        space: &StateSpace,
        way: Way,
        meter: &mut Meter<'_>,
        mut visit: impl FnMut(&Position, Transition),
    ) -> Result<(), Stop> {
        let pieces = space.piece_count();
        let phase = self.phase;
        let is_simple = space.is_unconditional() && space.moves.has_only_leaps();
        if is_simple && !space.runs && space.packing.by_cell && space.len() < 2 * pieces {
            let rules = space.moves.rule_count() as u32;
            for rule in 0..rules {
                for &to in &self.cells[pieces..] {
                    for &from in space.moves.leaps(rule, way.opposite(), to) {
                        let piece = self.occupant[from as usize] as usize;
                        if piece < pieces && (rules == 1 || space.class(piece).rule == rule) {
                            visit(self, Transition { piece, from, to, phase });
                        }
                    }
                }
            }
            return meter.spend(3 * space.len());
        }
        if is_simple && space.len() <= 64 {
            let empty = self.cells[..pieces].iter().fold(u64::MAX, |empty, cell| empty ^ 1 << cell);
            for (piece, &from) in self.cells[..pieces].iter().enumerate() {
                let neighbours = space.moves.masks(space.class(piece).rule, way);
                let first = neighbours[from as usize] & empty;
                for to in bits(if space.runs { flood(neighbours, first, empty) } else { first }) {
                    visit(self, Transition { piece, from, to: to as u32, phase });
                }
            }
            return meter.spend(15 * pieces);
        }
        if space.runs || !space.is_unconditional() {
            return self.for_each_turn(space, way, meter, &mut visit);
        }
        for (piece, &from) in self.cells[..pieces].iter().enumerate() {
            self.reach(space, piece, way, from, |to| {
                if self.occupant[to as usize] as usize >= pieces {
                    visit(self, Transition { piece, from, to, phase });
                }
            });
        }
        meter.spend(pieces * (12 + space.moves.most))
    }

    fn for_each_turn(
        &mut self,
        space: &StateSpace,
        way: Way,
        meter: &mut Meter<'_>,
        visit: &mut impl FnMut(&Position, Transition),
    ) -> Result<(), Stop> {
        // Only the start may hold an attack, and no move leads there.
        if way == Way::Backward && space.no_attack && self.is_start(space) && !self.is_peaceful(space, 0, meter)? {
            return Ok(());
        }
        let Phase { turn, barred } = self.phase;
        let count = space.turns.len().max(1) as u32;
        let side_at = |turn: u32| space.turns.get((turn % count) as usize).copied();
        let then = match way {
            Way::Forward => (turn + 1) % count,
            Way::Backward => (turn + count - 1) % count,
        };
        let movers_turn = if way == Way::Forward { turn } else { then };
        let side = side_at(movers_turn);
        let had_last_turn = side_at(movers_turn + count - 1) == side;
        let has_next_turn = side_at(movers_turn + 1) == side;
        for piece in 0..space.piece_count() {
            let from = self.cells[piece];
            let is_barred = match way {
                Way::Forward => from == barred,
                Way::Backward => space.bars && has_next_turn && from != barred,
            };
            if is_barred || side.is_some_and(|side| side != space.class(piece).side) {
                continue;
            }
            self.flood(space, piece, way, meter)?;
            for &Reached { cell: to, .. } in &self.flood[1..] {
                let barred = if way == Way::Forward && space.bars && has_next_turn { to } else { NOWHERE };
                visit(self, Transition { piece, from, to, phase: Phase { turn: then, barred } });
                if way == Way::Backward && space.bars && had_last_turn {
                    for other in (0..space.piece_count()).filter(|&other| Some(space.class(other).side) == side) {
                        if other != piece {
                            let phase = Phase { turn: then, barred: self.cells[other] };
                            visit(self, Transition { piece, from, to, phase });
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Finds where one move of the search can take a piece. Where sides alternate, a run may end where it began.
    fn flood(&mut self, space: &StateSpace, piece: usize, way: Way, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let origin = self.cells[piece];
        let pieces = space.piece_count();
        let mut tried = std::mem::take(&mut self.tried);
        let mut is_tried = std::mem::take(&mut self.is_tried);
        self.flood.clear();
        self.flood.push(Reached { cell: origin, parent: 0 });
        self.occupant[origin as usize] = NOWHERE;
        is_tried[origin as usize] = space.turns.len() < 2;
        let mut last_resort = None;
        let mut index = 0;
        while index < self.flood.len() && (space.runs || index == 0) {
            let known = tried.len();
            self.reach(space, piece, way, self.flood[index].cell, |to| {
                if self.occupant[to as usize] as usize >= pieces && !is_tried[to as usize] {
                    is_tried[to as usize] = true;
                    tried.push(to);
                }
            });
            meter.spend(20 + space.moves.most)?;
            for &to in &tried[known..] {
                if space.no_attack {
                    self.cells[piece] = to;
                    self.occupant[to as usize] = piece as u32;
                    let is_peaceful = self.is_peaceful(space, piece, meter)?;
                    if !is_peaceful && way == Way::Backward && self.is_start(space) {
                        last_resort = Some(Reached { cell: to, parent: index as u32 });
                    }
                    self.occupant[to as usize] = NOWHERE;
                    if !is_peaceful {
                        continue;
                    }
                }
                self.flood.push(Reached { cell: to, parent: index as u32 });
            }
            index += 1;
        }
        self.flood.extend(last_resort);
        is_tried[origin as usize] = false;
        tried.drain(..).for_each(|cell| is_tried[cell as usize] = false);
        self.tried = tried;
        self.is_tried = is_tried;
        self.cells[piece] = origin;
        self.occupant[origin as usize] = piece as u32;
        Ok(())
    }

    /// Makes a legal move, and returns the cells on which the piece stands in turn. The key is left behind.
    pub fn play(&mut self, space: &StateSpace, from: u32, to: u32) -> Vec<u32> {
        let piece = self.occupant[from as usize] as usize;
        let mut route = vec![to];
        if space.runs {
            let unlimited = Budget::unlimited();
            self.flood(space, piece, Way::Forward, &mut Meter::new(&unlimited)).expect("no limit is set");
            let mut entry = *self.flood[1..].iter().find(|entry| entry.cell == to).expect("the move is legal");
            while entry.parent != 0 {
                entry = self.flood[entry.parent as usize];
                route.push(entry.cell);
            }
        }
        route.push(from);
        route.reverse();
        self.occupant[from as usize] = NOWHERE;
        self.cells[piece] = to;
        self.occupant[to as usize] = piece as u32;
        route
    }

    #[inline(always)]
    fn reach(&self, space: &StateSpace, piece: usize, way: Way, from: u32, visit: impl FnMut(u32)) {
        let class = space.class(piece);
        let pieces = space.piece_count();
        let occupant = |cell: u32| self.occupant[cell as usize] as usize;
        let is_foe = |cell| space.class(occupant(cell)).side != class.side;
        space.moves.reach(class.rule, way, from, |cell| occupant(cell) >= pieces, is_foe, visit);
    }

    /// Whether no piece attacks another side. `suspect` is looked at first.
    pub fn is_peaceful(&self, space: &StateSpace, suspect: usize, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let pieces = space.piece_count();
        for piece in (suspect..pieces).chain(0..suspect) {
            meter.spend(12 + space.moves.most)?;
            let mut attacks = false;
            self.reach(space, piece, Way::Forward, self.cells[piece], |cell| {
                let other = self.occupant[cell as usize] as usize;
                attacks |= other < pieces && space.class(other).side != space.class(piece).side;
            });
            if attacks {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the pieces stand as at the start, whatever the phase.
    fn is_start(&self, space: &StateSpace) -> bool {
        let class_on = |cell: u32| space.class_of.get(self.occupant[cell as usize] as usize);
        space.start.iter().zip(&space.class_of).all(|(&cell, class)| class_on(cell) == Some(class))
    }
}
