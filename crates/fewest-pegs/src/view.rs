//! A puzzle as a [`Game`], and that game's moves and cells as the puzzle's.

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{Action, Cell, Choice, Effects, Finite, Gait, Motion, Step, TAKEN, Target};

use crate::game::{Game, Hop, Pattern};
use crate::route::Route;
use crate::set::{Bits, MOST_CELLS, Set, set_of, size};
use crate::sieve::Sieve;
use crate::tables::Tables;

/// Whether these methods take the puzzle. Jumps that neither capture nor make chains are left to the search of tokens.
pub fn applies(puzzle: &Finite) -> bool {
    let setting = &puzzle.setting;
    let motions = setting.rule(0).motions();
    let links_that = |capture: bool| motions.iter().any(|one| is_link(puzzle, one) && one.manner.captures == capture);
    puzzle.features().are_within(crate::TAKES)
        && setting.has_effects()
        && setting.labels.len() == 1
        && puzzle.board.cell_count() <= MOST_CELLS
        && puzzle.pieces.iter().any(|piece| piece.start != TAKEN)
        && motions.iter().all(|motion| motion.gait == Gait::Jump || !motion.manner.captures)
        && !(links_that(true) && links_that(false))
}

/// A run is a chain of any hops.
fn is_link(puzzle: &Finite, motion: &Motion) -> bool {
    motion.manner.chains || puzzle.setting.count.joins_runs()
}

pub struct View<'a, B> {
    pub puzzle: &'a Finite,
    /// By cell of the game: the board's.
    cells: Vec<u32>,
    /// With all its goals, of which evidence must speak.
    pub stated: Game,
    pub sieve: Sieve,
    /// The moves that every plan takes, where each captures one piece and all goals leave equally many.
    ///
    /// Any plan will do then, so the searches join jumps into chains, of which there are far fewer.
    pub only_length: Option<u64>,
    /// For the goals that pass the sieve, if any do.
    pub tables: Option<Tables<B>>,
}

impl<'a, B: Bits> View<'a, B> {
    /// The methods must [apply](applies).
    pub fn new(puzzle: &'a Finite, budget: &Budget) -> Result<View<'a, B>, Stop> {
        let cells: Vec<u32> = puzzle.board.cells().collect();
        let stated = game(puzzle, &cells);
        let sieve = Sieve::new(&stated, budget)?;
        let mut searched = Game { goals: sieve.goals.clone(), ..stated.clone() };
        let only_length = only_length(&searched);
        if only_length.is_some() {
            searched.links = std::mem::take(&mut searched.singles);
        }
        let tables = (!searched.goals.is_empty()).then(|| Tables::new(searched));
        Ok(View { puzzle, cells, stated, sieve, only_length, tables })
    }

    pub fn name(&self, cell: usize) -> Cell {
        self.puzzle.board.name(self.cells[cell])
    }

    /// A route is one chain if the rule allows that, and else a move for each hop.
    pub fn actions(&self, routes: &[Route]) -> Vec<Action> {
        let is_whole = self.puzzle.setting.rule(0).motions().iter().all(|motion| motion.manner.chains)
            || (self.only_length.is_none() && !self.puzzle.setting.count.joins_runs());
        let action = |hops: &[Hop]| {
            let (last, earlier) = hops.split_last().expect("a move has a hop");
            let via = earlier.iter().map(|hop| self.cells[hop.to]).collect();
            let captures = hops.iter().flat_map(|hop| hop.taken().cells()).map(|cell| self.cells[cell]).collect();
            let step = Step { label: 0, from: self.cells[hops[0].from], to: self.cells[last.to] };
            Action::new(step, &Effects { via, captures, ..Effects::NONE })
        };
        routes.iter().flat_map(|route| route.chunks(if is_whole { route.len() } else { 1 })).map(action).collect()
    }
}

fn only_length(game: &Game) -> Option<u64> {
    let left = game.goals.first()?.most_pieces();
    let leaves_that_many = |goal: &Pattern| goal.most_pieces() == left && goal.fewest_on(Set::MAX) == left;
    let is_fixed =
        game.links.is_empty() && game.hops().all(|hop| hop.captures) && game.goals.iter().all(leaves_that_many);
    is_fixed.then(|| size(game.start).saturating_sub(left) as u64)
}

fn game(puzzle: &Finite, cells: &[u32]) -> Game {
    let grid = puzzle.board.grid().expect("jumps need a grid");
    let number = |cell: u32| cells.binary_search(&cell).ok();
    let mut singles = Vec::new();
    let mut links = Vec::new();
    for motion in puzzle.setting.rule(0).motions() {
        let next = |from: usize| number(puzzle.shift(grid, puzzle.label_of(0), cells[from], motion.dx, motion.dy)?);
        let hop = |from: usize| {
            let over = if motion.gait.hurdles() { Some(next(from)?) } else { None };
            Some(Hop { from, over, to: next(over.unwrap_or(from))?, captures: motion.manner.captures })
        };
        let hops = if is_link(puzzle, motion) { &mut links } else { &mut singles };
        hops.extend((0..cells.len()).filter_map(hop));
    }
    Game {
        places: cells.iter().map(|&cell| <[u32; 2]>::from(grid.coordinates(cell)).map(i64::from)).collect(),
        is_hex: grid.is_hex(),
        singles,
        links,
        start: set_of(puzzle.pieces.iter().filter_map(|piece| number(piece.start))),
        goals: puzzle.goal_list().iter().filter_map(|choice| pattern(puzzle, choice, cells)).collect(),
    }
}

/// `None` if no position that has a piece meets the goal. The last piece is never captured.
fn pattern(puzzle: &Finite, choice: &Choice<u32>, cells: &[u32]) -> Option<Pattern> {
    let those = |holds: &dyn Fn(&u32) -> bool| set_of((0..cells.len()).filter(|&cell| holds(&cells[cell])));
    let fixed =
        set_of(choice.targets.iter().filter_map(Target::fixed).filter_map(|cell| cells.binary_search(cell).ok()));
    let last_target = choice.targets.last()?;
    let loose = those(&|cell| last_target.admits(cell) && choice.empty.binary_search(cell).is_err()) & !fixed;
    let unplaced = choice.targets.len() - size(fixed);
    let [fewest, most] = match choice.quotas.first() {
        Some(quota) => [quota.left.checked_sub(size(fixed))?; 2],
        None if puzzle.setting.has_captures() => [0, unplaced],
        None => [unplaced; 2],
    };
    let spare = fewest.max(usize::from(fixed == 0))..=most.min(size(loose));
    (!spare.is_empty()).then_some(Pattern { fixed, loose: if most == 0 { 0 } else { loose }, spare })
}
