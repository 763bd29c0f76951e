//! Once a batch has had enough puzzles of one family, one table of distances answers the rest.
//!
//! "Enough" is a count and not a time, so that a run on one thread repeats.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use fewest_base::budget::Budget;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::plain::Position;
use fewest_model::puzzle::{Feature, Features, Finite, Layout, Puzzle, features};
use fewest_portfolio::{Draft, Incumbent, Options};
use fewest_spaces::{Extent, Routes, Table, general};
use rustc_hash::FxHashMap;

use super::family::{fingerprint, matching};

const METHOD: &str = "table";
/// A family is first weighed after so many puzzles, and again each time that they have doubled.
const FEWEST_PUZZLES: u64 = 8;
/// Solving a puzzle of three pieces or more takes about as long as putting so many states into a table.
const STATES_PER_SEARCH: u64 = 1024;
/// The same for one or two pieces, which have faster methods, besides a state for every fourth cell.
const STATES_PER_FLOOD: u64 = 64;
/// Where the size of a table cannot be foretold, a try may take so many states for each puzzle so far.
const STATES_PER_GUESS: u64 = 64;
/// All tables together hold no more, which is about half a GiB.
const MOST_STATES: u64 = 1 << 25;
const MOST_FAMILIES: usize = 1 << 12;
/// A larger open rectangle is not laid out just to be recognised.
const MOST_LAID_OUT: u64 = 1 << 10;
/// The puzzles for which the checker takes one piece's distance as evidence.
const FLOODED: Features = features![Grid, Graph, Walls, Leaps, Rides, Glides, Toward, Zones];

#[derive(Default)]
struct Family {
    puzzles: u64,
    table: Option<Arc<Table>>,
    /// Whether a table did not fit the limits.
    is_hopeless: bool,
}

/// What a solver keeps of the families that its batches have had, by fingerprint.
#[derive(Default)]
pub struct SharedTables(Mutex<FxHashMap<u64, Family>>);

impl fmt::Debug for SharedTables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedTables").finish_non_exhaustive()
    }
}

/// A puzzle that a table answers.
#[derive(Clone)]
pub(super) struct Tabled {
    table: Arc<Table>,
    puzzle: Arc<Finite>,
    /// For each piece of the table, the puzzle's own.
    pieces: Vec<usize>,
}

impl SharedTables {
    /// Counts the puzzle, and makes its family's table if that now pays.
    pub(super) fn notice(&self, puzzle: &Puzzle, options: &Options, budget: impl FnOnce() -> Budget) -> Option<Tabled> {
        let puzzle = match &puzzle.0 {
            _ if options.schedule || !puzzle.has_goal() => return None,
            Layout::Open(open) if open.pieces.len() == 1 || open.cells_to_lay_out()? > MOST_LAID_OUT => return None,
            _ => puzzle.finite()?,
        };
        if puzzle.has_details() || puzzle.setting.has_free_moves() {
            return None;
        }
        let key = fingerprint(&puzzle);
        let mut families = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if families.len() >= MOST_FAMILIES {
            families.retain(|_, family| family.table.is_some());
        }
        let family = families.entry(key).or_default();
        family.puzzles += 1;
        let is_due = family.table.is_none()
            && !family.is_hopeless
            && family.puzzles >= FEWEST_PUZZLES
            && family.puzzles.is_power_of_two();
        let mut table = family.table.clone();
        if is_due && let Some(states) = allowance(&puzzle, family.puzzles) {
            table = make(&mut families, key, &puzzle, states, options.threads, budget());
        }
        drop(families);
        let pieces = matching(table.as_ref()?.puzzle(), &puzzle)?;
        let table = table?;
        let starts: Vec<u32> = pieces.iter().map(|&piece| puzzle.pieces[piece].start).collect();
        table.covers(&starts).then_some(Tabled { table, puzzle, pieces })
    }
}

/// The states that a table may have after so many puzzles, unless it would not pay yet.
fn allowance(puzzle: &Finite, puzzles: u64) -> Option<u64> {
    let cells = puzzle.board.cell_count();
    let features = puzzle.features();
    let mut placements = puzzle.setting.alternate.len().max(1) as f64;
    let mut free = cells as f64;
    for class in puzzle.setting.classes() {
        (1..=class.len()).for_each(|placed| (placements, free) = (placements * free / placed as f64, free - 1.0));
    }
    let each = if puzzle.pieces.len() > 2 { STATES_PER_SEARCH } else { STATES_PER_FLOOD + cells as u64 / 4 };
    match features.are_within(general::TAKES) {
        true if placements <= puzzles.saturating_mul(each).min(MOST_STATES) as f64 => Some(MOST_STATES),
        // Few of the placements of blocks have room.
        true if features.has(Feature::Blocks) => Some(puzzles.saturating_mul(STATES_PER_GUESS).min(MOST_STATES)),
        _ => None,
    }
}

/// Takes at most a quarter of one puzzle's time. All tables together take at most a quarter of its memory.
fn make(
    families: &mut FxHashMap<u64, Family>,
    key: u64,
    puzzle: &Arc<Finite>,
    states: u64,
    threads: usize,
    budget: Budget,
) -> Option<Arc<Table>> {
    let memory = budget.memory_left() / 4;
    let time = budget.time_left().map_or(Duration::MAX, |left| left / 4);
    let share = budget.slice(time).memory_limit(memory).silent();
    let made = Table::new(puzzle.clone(), Extent { states: states as usize, ..Extent::WHOLE }, threads, &share).ok();
    // A table that was allowed only a few states is tried again, once more puzzles have come.
    let is_too_small = |table: &Table| table.state_count() as u64 >= states || table.known().is_none();
    let may_fit_later = states < MOST_STATES && made.as_ref().is_some_and(is_too_small) && share.check().is_ok();
    let table = made.filter(Table::is_complete).map(Arc::new);

    let held = || families.values().filter_map(|family| family.table.as_ref()).chain(&table);
    let is_too_much = held().map(|table| table.bytes()).sum::<usize>() > memory
        || held().map(|table| table.state_count() as u64).sum::<u64>() > MOST_STATES
        || held().count() > MOST_FAMILIES / 2;
    if is_too_much {
        families.retain(|_, family| family.table.is_none());
    }
    let family = families.entry(key).or_default();
    family.is_hopeless = table.is_none() && !may_fit_later;
    family.table.clone_from(&table);
    table
}

impl Tabled {
    /// `None` if the methods had better answer, or a limit came.
    pub(super) fn look_up(&self, options: &Options, budget: &Budget) -> Option<Incumbent> {
        let puzzle = &*self.puzzle;
        let table = &*self.table;
        let distance = |position: &Position<u32>| {
            let cells: smallvec::SmallVec<[u32; 32]> =
                self.pieces.iter().map(|&piece| position.cells()[piece]).collect();
            table.distance_of(&cells, position.turn, position.runner.map(|piece| position.cells()[piece]))
        };
        let is_lone = puzzle.pieces.len() == 1;
        let Some(cost) = distance(&Position::start(puzzle)) else {
            // For pebbles there is a reason that a person can follow, and that needs no search to check.
            let mut incumbent = (is_lone || puzzle.pebbles().is_none()).then(|| Incumbent::new(puzzle))?;
            incumbent.prove_impossible(METHOD, Searched::Exhausted { positions: table.state_count() as u64 });
            return Some(incumbent);
        };
        let evidence: Evidence = match is_lone && puzzle.features().are_within(FLOODED) {
            _ if cost == 0 => return None,
            true => Lone::Flood { distance: cost }.into(),
            false => Searched::Search { bound: cost }.into(),
        };
        let plans = options.plan.then(|| Routes { world: puzzle, cost, distance, budget }.plans(1)).transpose().ok()?;
        let mut incumbent = Incumbent::with_bound(METHOD, puzzle.setting.count, cost.into(), evidence);
        incumbent.offer(METHOD, cost.into(), plans.and_then(|mut plans| plans.pop()).map(Draft::Actions));
        Some(incumbent)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Solver;
    use fewest_check::Ruling;
    use fewest_testing::{brute_force, check_text, json_of, optimum, puzzle, random_cars, random_mix};

    #[test]
    fn a_batch_of_one_family_is_answered_from_its_table() {
        let mut tabled = 0;
        let mut impossible = 0;
        let mut others = 0;
        for seed in 0..400 {
            let rng = &mut Rng::with_seed(seed);
            let mut walker = if seed % 8 == 0 { random_cars(rng) } else { random_mix(rng) };
            let mut batch = Vec::new();
            for _ in 0..40 {
                // Read back from a diagram, the labels come in another order.
                batch.push(walker.to_json().map_or_else(|_| walker.clone(), |json| puzzle(&json)));
                let next = rng.choice(walker.legal_moves().unwrap()).and_then(|one| walker.after(&one).ok());
                walker = next.unwrap_or(walker);
            }
            let solver =
                Solver::new(Options { threads: 1 + seed as usize % 2, plan: seed % 3 > 0, ..Options::default() });
            for (member, answer) in batch.iter().zip(solver.solve_many(batch.clone(), Budget::unlimited)).skip(30) {
                assert_eq!(optimum(&answer), brute_force(&*member.finite().unwrap()), "{seed}");
                assert_eq!(check_text(member, &json_of(&answer)).ruling(), Ruling::Verified, "{seed}");
                tabled += usize::from(answer.method == METHOD);
                impossible += usize::from(answer.method == METHOD && answer.cost.is_none());
                others += usize::from(answer.method != METHOD);
            }
        }
        assert!(tabled > 1200 && impossible > 200 && others > 200, "{tabled} {impossible} {others}");
    }

    #[test]
    fn any_difference_but_the_start_makes_another_family() {
        let base = "start = 'ab./c../...'\ngoal = '.../.ab/..c'\nsides = { x = ['a', 'b'] }\nalternate = ['x', 'c']\n";
        let matches = |text: &str| matching(&puzzle(base).finite().unwrap(), &puzzle(text).finite().unwrap());
        assert_eq!(matches(&base.replace("ab./c../...", "c.b/.../.a.")), Some(vec![2, 1, 0]));
        let changes = [
            (".ab/..c", ".ba/..c"),
            ("..c'", "?.?'"),
            ("'x', 'c'", "'c', 'x'"),
            ("'b'] }\nalternate = ['x', 'c'", "'c'] }\nalternate = ['x', 'b'"),
        ];
        let more =
            ["moves = 'king'", "count = 'runs'", "no_attack = true", "keep_out.a = ['c3']", "walls = ['a1', 'b1']"];
        let texts =
            changes.iter().map(|(old, new)| base.replace(old, new)).chain(more.map(|key| format!("{base}{key}")));
        let walled = base.replace("/...'", "/#..'").replace("/..c'", "/#.c'");
        assert_eq!(texts.chain([walled]).filter(|text| matches(text).is_none()).count(), 10);
    }
}
