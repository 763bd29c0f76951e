//! The cells that a move, or under `runs` a whole run, takes each piece to. Cells are numbered from 0.

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_base::machine::apart;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{FiniteBoard, Gait, Label, Motion};

use super::relaxed::{FAR, Relaxed};
use crate::scope;

/// Stands for no piece.
const EMPTY: u8 = u8::MAX;

/// One way to move, on the empty board.
struct Mobility {
    /// By cell.
    leaps: Vec<Vec<u32>>,
    /// Rides and glides, each with the next cell from every cell, or [`FAR`].
    slides: Vec<(Gait, Vec<u32>)>,
    /// For each cell: the `size` cells that a piece covers there.
    bodies: Vec<u32>,
    size: usize,
    /// By cell.
    is_exit: Vec<bool>,
}

pub(super) struct Moves {
    mobilities: Vec<Mobility>,
    /// Where holes are fewer than pieces: by cell, those from which one offset of any rule leads to it.
    beside: Option<Vec<Vec<u32>>>,
    /// Jumps are left to the plain rules.
    needs_plain: bool,
    _memory: Reservation,
}

impl Mobility {
    fn new(relaxed: &Relaxed<'_>, label: &Label, budget: &Budget) -> Result<Mobility, Stop> {
        let Relaxed { puzzle, cells, numbers, .. } = relaxed;
        let size = label.offsets().len();
        let motions =
            if puzzle.board.grid().is_some() { puzzle.setting.rules[label.rule as usize].motions() } else { &[] };
        let (leaps, slides): (Vec<&Motion>, _) = motions.iter().partition(|motion| motion.gait.leaps());
        let next = |cell: u32, motion: &Motion| {
            Some(numbers[puzzle.shift(puzzle.board.grid()?, label, cell, motion.dx, motion.dy)? as usize])
        };
        let slides = slides.iter().map(|motion| (motion, vec![FAR; cells.len()]));
        let mut slides = slides.collect::<Vec<_>>();
        let mut ticker = budget.ticker();
        let mut leaps_from = vec![Vec::new(); cells.len()];
        let mut bodies = vec![FAR; size * cells.len()];
        for (number, &cell) in cells.iter().enumerate().filter(|(_, cell)| puzzle.fits(label, **cell)) {
            ticker.spend(size * (1 + motions.len()))?;
            leaps_from[number] = match &puzzle.board {
                _ if puzzle.setting.rules[label.rule as usize].is_still() => Vec::new(),
                FiniteBoard::Network(network) => {
                    network.successors(cell).iter().copied().filter(|&to| label.may_enter(to)).collect()
                }
                FiniteBoard::Grid(_) => leaps.iter().filter_map(|motion| next(cell, motion)).collect(),
            };
            for (motion, ahead) in &mut slides {
                ahead[number] = next(cell, motion).unwrap_or(FAR);
            }
            for (entry, covered) in bodies[size * number..].iter_mut().zip(puzzle.body(label, cell)) {
                *entry = numbers[covered as usize];
            }
        }
        let slides = slides.into_iter().map(|(motion, ahead)| (motion.gait, ahead)).collect();
        let is_exit = cells.iter().map(|&cell| label.leaves_at(cell)).collect();
        Ok(Mobility { leaps: leaps_from, slides, bodies, size, is_exit })
    }

    #[inline]
    fn body(&self, cell: u32) -> &[u32] {
        &self.bodies[self.size * cell as usize..][..self.size]
    }

    /// Visits the cells that one move reaches.
    #[inline]
    fn reach(&self, from: u32, has_room: impl Fn(u32) -> bool, mut visit: impl FnMut(u32)) {
        for &to in &self.leaps[from as usize] {
            if has_room(to) {
                visit(to);
            }
        }
        for (gait, ahead) in &self.slides {
            let mut last = from;
            while ahead[last as usize] != FAR && has_room(ahead[last as usize]) {
                last = ahead[last as usize];
                if gait.rides() {
                    visit(last);
                }
            }
            if gait.glides() && (gait.stops_at_walls() || ahead[last as usize] != FAR) {
                visit(last);
            }
        }
    }
}

impl Moves {
    pub(super) fn new(relaxed: &Relaxed<'_>, budget: &Budget) -> Result<Moves, Stop> {
        let puzzle = relaxed.puzzle;
        let len = relaxed.cells.len();
        let for_cell = |label: &Label| {
            64 + 4 * (label.offsets().len() + puzzle.setting.rules[label.rule as usize].motions().len())
        };
        let _memory = budget.reserve(len * relaxed.movers().map(for_cell).sum::<usize>())?;
        let mobilities =
            relaxed.movers().map(|label| Mobility::new(relaxed, label, budget)).collect::<Result<Vec<_>, _>>()?;
        let covered: usize = (0..puzzle.pieces.len()).map(|piece| puzzle.label_of(piece).offsets().len()).sum();
        let needs_plain = !puzzle.features().are_within(scope::LEAPS_AND_SLIDES);
        let has_few_holes = len < covered + puzzle.pieces.len() / 2;
        let beside = (!needs_plain && has_few_holes).then(|| cells_beside(&mobilities, len));
        Ok(Moves { mobilities, beside, needs_plain, _memory })
    }
}

/// For each cell, those from which one offset of any rule takes some part of a piece to it.
fn cells_beside(mobilities: &[Mobility], len: usize) -> Vec<Vec<u32>> {
    let mut beside = vec![Vec::new(); len];
    for mobility in mobilities {
        for from in 0..len {
            let slides = mobility.slides.iter().map(|(_, ahead)| &ahead[from]).filter(|&&to| to != FAR);
            for &to in mobility.leaps[from].iter().chain(slides) {
                for (&left, &entered) in mobility.body(from as u32).iter().zip(mobility.body(to)) {
                    beside[entered as usize].push(left);
                }
            }
        }
    }
    for cells in &mut beside {
        cells.sort_unstable();
        cells.dedup();
    }
    beside
}

/// One thread's buffers to list moves in.
pub(super) struct Mover<'a> {
    relaxed: &'a Relaxed<'a>,
    moves: &'a Moves,
    /// By piece.
    mobilities: Vec<&'a Mobility>,
    /// By cell: the piece that covers it.
    on: Vec<u8>,
    /// The cells of the piece in hand, its own first, and by cell whether it is among them.
    reached: Vec<u32>,
    is_reached: Vec<bool>,
}

impl<'a> Mover<'a> {
    /// There must be no more than 128 pieces.
    pub(super) fn new(relaxed: &'a Relaxed<'a>, moves: &'a Moves) -> Mover<'a> {
        let pieces = 0..relaxed.puzzle.pieces.len();
        let len = relaxed.cells.len();
        let mobilities = pieces.map(|piece| &moves.mobilities[relaxed.mobility_of(piece)]).collect();
        Mover { relaxed, moves, mobilities, on: apart(EMPTY, len), reached: apart(0, 0), is_reached: apart(false, len) }
    }

    /// Marks the cells that each piece covers. Returns a bit for each piece that is still on the board.
    #[inline]
    fn mark_bodies(&mut self, at: &[u32], mark: impl Fn(usize) -> u8) -> u128 {
        let mut present = 0;
        for (piece, (mobility, &cell)) in self.mobilities.iter().zip(at).enumerate() {
            if !mobility.is_exit[cell as usize] {
                for &cell in mobility.body(cell) {
                    self.on[cell as usize] = mark(piece);
                }
                present |= 1 << piece;
            }
        }
        present
    }

    /// Visits each piece with each cell that it can go to, while piece `i` stands on `at[i]`.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        at: &[u32],
        ticker: &mut Ticker<'_>,
        mut visit: impl FnMut(usize, u32),
    ) -> Result<(), Stop> {
        let Relaxed { puzzle, cells, numbers, .. } = self.relaxed;
        let mut movable = self.mark_bodies(at, |piece| piece as u8);
        if let Some(beside) = &self.moves.beside {
            let near = beside.iter().zip(&self.on).filter(|(_, on)| **on == EMPTY).flat_map(|(cells, _)| cells);
            movable = near.fold(0, |all, &cell| all | 1u128.checked_shl(self.on[cell as usize].into()).unwrap_or(0));
        }
        let mut plain = self
            .moves
            .needs_plain
            .then(|| Position::new(*puzzle, at.iter().map(|&cell| cells[cell as usize]).collect()));
        let Mover { on, reached, is_reached, .. } = self;
        while movable != 0 {
            let piece = movable.trailing_zeros() as usize;
            let mobility = self.mobilities[piece];
            let mut done = 0;
            let has_room =
                |to: u32| mobility.body(to).iter().all(|&cell| [EMPTY, piece as u8].contains(&on[cell as usize]));
            reached.push(at[piece]);
            is_reached[at[piece] as usize] = true;
            while let Some(&from) = reached.get(done) {
                let mut arrive = |to: u32| {
                    if !is_reached[to as usize] {
                        is_reached[to as usize] = true;
                        reached.push(to);
                    }
                };
                match &mut plain {
                    _ if mobility.is_exit[from as usize] => {}
                    None => mobility.reach(from, has_room, arrive),
                    Some(plain) => {
                        let origin = plain.put(*puzzle, piece, cells[from as usize]);
                        puzzle.reach(plain, piece, |to| {
                            let to = numbers[to as usize];
                            if has_room(to) {
                                arrive(to);
                            }
                        });
                        plain.put(*puzzle, piece, origin);
                        ticker.spend(64)?;
                    }
                }
                if !puzzle.setting.count.joins_runs() {
                    break;
                }
                done += 1;
            }
            ticker.spend(reached.len())?;
            for &to in &reached[1..] {
                visit(piece, to);
            }
            for cell in reached.drain(..) {
                is_reached[cell as usize] = false;
            }
            movable &= movable - 1;
        }
        self.mark_bodies(at, |_| EMPTY);
        Ok(())
    }
}
