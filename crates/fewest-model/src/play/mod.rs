//! Playing a puzzle move by move, by the plain rules.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::words::quoted;

use crate::answer::Move;
use crate::plain::{Position, Replay, WhichLane, World};
use crate::puzzle::{Cell, Finite, Gone, Layout, Puzzle};

impl Puzzle {
    /// Whether the start meets the goal. Without a goal, every start does.
    pub fn is_solved(&self) -> bool {
        match &self.0 {
            Layout::Finite(finite) => Position::start(&**finite).misplaced(&**finite) == 0,
            Layout::Open(open) => Position::start(open).misplaced(open) == 0,
        }
    }

    /// The single moves that can be made from the start.
    ///
    /// Fails if a piece has too many to list, as a rider on an endless board has.
    ///
    /// ```
    /// let puzzle: fewest::Puzzle = "start = 'A.' \n goal = '.A'".parse()?;
    /// let moves = puzzle.legal_moves()?;
    /// assert_eq!(moves, [fewest::Move::new("A", (0, 0), (1, 0))]);
    /// assert!(puzzle.after(&moves[0])?.is_solved());
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn legal_moves(&self) -> Result<Vec<Move>, Error> {
        match (&self.0, self.finite_if_rides_are_long()) {
            (_, Some(laid_out)) => legal_moves(&laid_out),
            (Layout::Finite(finite), _) => legal_moves(&**finite).map(|moves| by_each_lane(finite, moves)),
            (Layout::Open(open), _) => legal_moves(open),
        }
    }

    /// An open board lists only short rides.
    fn finite_if_rides_are_long(&self) -> Option<Finite> {
        let Layout::Open(open) = &self.0 else { return None };
        open.features().has(crate::puzzle::Feature::Rides).then(|| open.laid_out())?
    }

    /// The puzzle that is left after a move, or why the move is illegal.
    ///
    /// A piece that leaves is taken out of the start and the goal. The order of turns goes on, and a vehicle keeps the
    /// lane that it came by. Where a turn is a
    /// run, the piece that moved stays free to move again here, but solving and writing begin with the next turn.
    pub fn after(&self, one: &Move) -> Result<Puzzle, Error> {
        let (mut puzzle, runs_on) = match &self.0 {
            Layout::Finite(finite) => {
                let position = played(&**finite, one, |cell| finite.board.find(cell))?;
                let mut next = finite.restarted(position.cells(), position.turn, Gone::Dropped);
                for (&cell, counters) in position.cells().iter().zip(&position.counters) {
                    if let Some(from) = counters.came_from {
                        Arc::make_mut(&mut next.setting).came_from.insert(cell, from);
                    }
                }
                (Puzzle(Layout::Finite(next.into())), runner(&**finite, &position))
            }
            Layout::Open(open) => {
                let position = played(open, one, |cell| open.space.find(cell))?;
                (Puzzle(Layout::Open(open.restarted(position.cells(), position.turn))), runner(open, &position))
            }
        };
        if !puzzle.setting().alternate.is_empty() {
            puzzle.setting_mut().open_run = runs_on;
        }
        Ok(puzzle)
    }
}

fn runner<W: World>(world: &W, position: &Position<W::Cell>) -> Option<Cell> {
    position.runner.map(|piece| world.name(&position.cells()[piece]))
}

fn at_start<W: World>(world: &W) -> Position<W::Cell> {
    let mut position = Position::start(world);
    let on = |cell: &Cell| world.pieces().iter().position(|piece| world.name(&piece.start) == *cell);
    position.runner = world.setting().open_run.as_ref().and_then(on);
    position
}

fn legal_moves<W: World>(world: &W) -> Result<Vec<Move>, Error> {
    let (mut position, mut moves, budget) = (at_start(world), Vec::new(), Budget::unlimited());
    for (piece, own) in world.pieces().iter().enumerate() {
        let name = world.setting().name(own.label);
        let is_listed = position.for_each_move(world, piece, &budget, |_, to, _| {
            let leaves = world.gone(piece, to).is_some();
            moves.push(Move { leaves, ..Move::between(name, world.name(&own.start), world.name(to)) });
            Ok::<(), Stop>(())
        })?;
        if !is_listed {
            return Err(Error::new(format!("{} has too many moves to list on this board", quoted(name))));
        }
    }
    Ok(moves)
}

/// The moves once for each of their open lanes, with its id.
fn by_each_lane(puzzle: &Finite, mut moves: Vec<Move>) -> Vec<Move> {
    let Some(driving) = puzzle.driving() else { return moves };
    moves.dedup();
    let (position, mut by_lane) = (Position::start(puzzle), Vec::new());
    for one in moves {
        let [from, to] =
            [&one.from, &one.to].map(|cell| puzzle.board.find(cell).expect("a legal move is on the board"));
        let piece = position.occupant(&from).expect("a legal move has its piece");
        let ids = driving.open_lanes_to(&position, piece, to).map(|lane| driving.table.get(lane).id.clone());
        by_lane.extend(ids.map(|lane| Move { lane, ..one.clone() }));
    }
    by_lane
}

fn played<W: World>(
    world: &W,
    one: &Move,
    find: impl Fn(&Cell) -> Result<W::Cell, String>,
) -> Result<Position<W::Cell>, Error> {
    let mut replay = Replay::new(world);
    replay.position = at_start(world);
    let label = || world.setting().find_label(&one.piece).ok_or_else(|| format!("there is no {}", quoted(&one.piece)));
    let lane = one.lane.as_deref().map_or(WhichLane::Cheapest, WhichLane::Id);
    let mut play =
        || replay.play_by((!one.piece.is_empty()).then(label).transpose()?, &find(&one.from)?, &find(&one.to)?, lane);
    play().map_err(|why| Error::new(format!("that move is illegal: {why}")))?;
    Ok(replay.position)
}
