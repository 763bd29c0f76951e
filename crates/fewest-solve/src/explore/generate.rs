//! New starts for a puzzle's board, rules and goal, drawn from its table of distances.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::words::counted;
use fewest_model::puzzle::Puzzle;
use fewest_spaces::{Extent, Table};

use super::frame::Frame;
use crate::Solver;

/// Settings of [`Solver::generate`]. Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// The optimum of each puzzle, in its own count; a length is in thousandths. Default the greatest that occurs.
    pub cost: Option<u64>,
    /// First keeps the starts that have one optimal solution. Default false.
    pub unique: bool,
    /// The most puzzles. Default 1.
    pub count: usize,
    /// Picks among the starts that qualify. The same seed gives the same puzzles everywhere.
    pub seed: u64,
}

impl Default for GenerateOptions {
    fn default() -> GenerateOptions {
        GenerateOptions { cost: None, unique: false, count: 1, seed: 0 }
    }
}

/// What [`Solver::generate`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Different puzzles, each with its optimum in its title. Empty if no start qualifies.
    pub puzzles: Vec<Puzzle>,
    /// The optimum of each, if any start qualifies.
    pub cost: Option<u64>,
    /// How many starts qualify.
    pub starts: u64,
}

impl Solver {
    /// Puzzles with this one's board, rules and goal, each with another placement of its pieces as the start.
    ///
    /// Fails without a goal. If a limit comes before every start that could qualify is known, the error is
    /// [`stopped`](Error::stopped), and nothing is generated.
    ///
    /// ```
    /// use fewest::{Budget, GenerateOptions, Puzzle, Solver};
    /// let puzzle: Puzzle = "start = '123/45.' \n goal = '123/45.'".parse()?;
    /// let hardest = Solver::default().generate(&puzzle, &GenerateOptions::default(), &Budget::unlimited())?;
    /// assert_eq!((hardest.cost, hardest.starts), (Some(21), 1));
    /// assert_eq!(hardest.puzzles[0].to_json()?, r#"{"title":"21 moves","start":"45./123","goal":"123/45."}"#);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn generate(&self, puzzle: &Puzzle, options: &GenerateOptions, budget: &Budget) -> Result<Generated, Error> {
        let distance = options.cost.unwrap_or(u64::MAX);
        let frame = Frame::new(puzzle, distance)?;
        let table =
            Table::new(frame.finite.clone(), Extent { distance, ..Extent::WHOLE }, self.options.threads, budget)?;
        if let Some(stop) = table.stopped() {
            let so_far = match table.known() {
                Some(known) => format!("the table is whole only up to {}", puzzle.count().amount(known)),
                None => "not even those that meet the goal were all listed".to_owned(),
            };
            let seen = counted(table.state_count(), "position");
            return Err(Error::at_limit(
                stop,
                format!("too many placements lead to the goal: {stop} after {seen}, and {so_far}"),
            ));
        }
        let Qualified { cost, mut numbers } = qualified(&table, options, budget)?;
        let solutions = if options.unique { ", one optimal solution" } else { "" };
        let title = cost.map(|cost| format!("{}{solutions}", puzzle.count().amount(cost)));
        let mut rng = Rng::with_seed(options.seed);
        let mut ticker = budget.ticker();
        let mut puzzles = Vec::new();
        let count = options.count.min(numbers.len());
        let finite = &frame.finite;
        let lanes = if finite.board.grid().is_some() { 0 } else { finite.board.slots() };
        let size = 4 + lanes + finite.pieces.len() * (2 + finite.choices.len());
        let _memory = budget.reserve(count.saturating_mul(100 * size)).map_err(|stop| {
            let asked = counted(count, "puzzle");
            let fitting = budget.memory_left() / (100 * size);
            Error::at_limit(stop, format!("the memory limit has no room for {asked}, but for {fitting}"))
        })?;
        for drawn in 0..count {
            ticker.spend(size)?;
            // A Fisher-Yates shuffle that ends early, in 64 bits on every machine.
            let other = rng.u64(drawn as u64..numbers.len() as u64) as usize;
            numbers.swap(drawn, other);
            let mut puzzle = frame.restarted(&table.cells(numbers[drawn]));
            puzzle.setting_mut().title.clone_from(&title);
            puzzles.push(puzzle);
        }
        Ok(Generated { puzzles, cost, starts: numbers.len() as u64 })
    }
}

/// The starts that have the optimum which was asked for, or else the greatest.
#[derive(Default)]
struct Qualified {
    cost: Option<u64>,
    /// In the table.
    numbers: Vec<u32>,
}

/// Passes over the placements in which a side that has turns is captured, or has left and another piece covers its exit.
fn qualified(table: &Table, options: &GenerateOptions, budget: &Budget) -> Result<Qualified, Stop> {
    let puzzle = table.puzzle();
    let may_lose_pieces = puzzle.setting.has_exits() || puzzle.setting.has_captures();
    let may_lose_a_side = may_lose_pieces && !puzzle.setting.alternate.is_empty();
    let unique = options.unique.then(|| table.unique(budget)).transpose()?;
    let mut found = Qualified::default();
    let mut ticker = budget.ticker();
    for start in table.starts().filter(|start| unique.as_ref().is_none_or(|unique| unique[start.number as usize])) {
        ticker.spend(if may_lose_a_side { puzzle.pieces.len() } else { 1 })?;
        let is_wanted = options.cost.map_or(Some(start.distance) >= found.cost, |cost| start.distance == cost);
        if !is_wanted || (may_lose_a_side && !puzzle.has_every_side_on(&table.cells(start.number))) {
            continue;
        }
        if found.cost != Some(start.distance) {
            found.cost = Some(start.distance);
            found.numbers.clear();
        }
        found.numbers.push(start.number);
    }
    Ok(found)
}
