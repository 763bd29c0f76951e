//! Playing a puzzle move by move, by the plain rules.

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::words::quoted;

use crate::answer::Move;
use crate::plain::{Position, Replay, World};
use crate::puzzle::{Cell, Finite, Layout, Puzzle};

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
    /// A piece that leaves or is captured is taken out of the start and the goal. The order of turns goes on, and so
    /// does a run that is a turn. A vehicle keeps the lane that it came by, and the stops that it has made are taken out.
    pub fn after(&self, one: &Move) -> Result<Puzzle, Error> {
        // A plan counts stops from its own start, and so also those that earlier moves have taken out.
        let one = &Move { stops: None, ..one.clone() };
        let (mut puzzle, runs_on) = match &self.0 {
            Layout::Finite(finite) => {
                let (position, mover) = played(&**finite, one)?;
                (Puzzle(Layout::Finite(finite.continued(&position, mover).into())), runner(&**finite, &position))
            }
            Layout::Open(open) => {
                let (position, _) = played(open, one)?;
                (Puzzle(Layout::Open(open.restarted(position.cells(), position.turn))), runner(open, &position))
            }
        };
        if !puzzle.setting().alternate.is_empty() || self.setting().open_run.is_some() {
            puzzle.setting_mut().open_run = runs_on;
        }
        Ok(puzzle)
    }
}

fn runner<W: World>(world: &W, position: &Position<W::Cell>) -> Option<Cell> {
    position.runner.map(|piece| world.name(&position.cells()[piece]))
}

fn legal_moves<W: World>(world: &W) -> Result<Vec<Move>, Error> {
    let mut position = Position::start(world);
    let mut moves = Vec::new();
    for (number, piece) in world.pieces().iter().enumerate() {
        let name = world.setting().name(piece.label);
        let stops_before = position.counters(number).stops;
        let is_listed = position.for_each_action(world, number, &Budget::unlimited(), |next, to, effects, _| {
            let one = Move {
                leaves: next.is_gone(world, number),
                stops: Some(next.counters(number).stops).filter(|&made| made > stops_before),
                ..Move::between(name, world.name(&piece.start), world.name(to)).with_effects(world, effects)
            };
            // Parallel lanes, and two parts of a rule, can give one move twice.
            let is_repeated = moves.last() == Some(&one)
                || (world.setting().rule(piece.label).has_effects() && effects.via.is_empty() && moves.contains(&one));
            if !is_repeated {
                moves.push(one);
            }
            Ok::<(), Stop>(())
        });
        if is_listed != Ok(true) {
            return Err(Error::new(format!("{} has too many moves to list on this board", quoted(name))));
        }
    }
    Ok(moves)
}

/// The moves once for each of their open lanes, with its id.
fn by_each_lane(puzzle: &Finite, moves: Vec<Move>) -> Vec<Move> {
    let Some(driving) = puzzle.driving() else { return moves };
    let position = Position::start(puzzle);
    let mut by_lane = Vec::new();
    for one in moves {
        let [from, to] =
            [&one.from, &one.to].map(|cell| puzzle.board.find(cell).expect("a legal move is on the board"));
        let piece = position.occupant(&from).expect("a legal move has its piece");
        let ids = driving.open_lanes_to(&position, piece, to).map(|lane| driving.table.get(lane).id.clone());
        by_lane.extend(ids.map(|lane| Move { lane, ..one.clone() }));
    }
    by_lane
}

/// The position after the move, and the piece that makes it.
fn played<W: World>(world: &W, one: &Move) -> Result<(Position<W::Cell>, usize), Error> {
    let mut replay = Replay::new(world);
    let mover = replay.play_stated(one).map_err(|why| Error::new(format!("that move is illegal: {why}")))?;
    Ok((replay.position, mover))
}
