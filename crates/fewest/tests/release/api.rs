//! A program that uses all of the released API, with every type spelled out. Most of it only has to compile.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, Mul, Neg, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use fewest::{
    Answer, Board, Budget, Cell, Claim, Contest, Count, Direction, Entry, Error, Exploration, Goal, Int, Move, Options,
    Picture, Plan, Progress, Puzzle, Reader, Reason, Repeat, Report, Rule, Ruling, Setup, Solver, Source, Status, Stop,
    Terminal, Timed, check, judge,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Compiles only if each type has the traits.
macro_rules! have {
    ($($type:ty),+ => $($bound:tt)+) => {{
        fn has<T: $($bound)+>() {}
        $(has::<$type>();)+
    }};
}

const _TRAITS: fn() = || {
    have!(Budget, Solver => Debug + Send + Sync + Unpin + 'static);
    have!(
        Answer, Board, Cell, Claim, Contest, Count, Direction, Entry, Error, Exploration, Goal, Int, Move, Options,
        Picture, Plan, Progress, Puzzle, Reader, Reason, Repeat, Report, Rule, Ruling, Setup, Source, Status, Stop,
        Terminal, Timed => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
    );
    have!(Budget => Clone);
    have!(Claim, Entry, Error, Goal, Move, Options, Progress, Reader, Repeat, Report, Terminal => Eq);
    have!(Cell, Contest, Count, Direction, Int, Rule, Ruling, Status, Stop => Eq + Hash);
    have!(Contest, Count, Direction, Progress, Ruling, Status, Stop => Copy);
    have!(Cell, Int, Ruling => Ord);
    have!(Count, Options, Progress, Reader, Report, Solver, Terminal => Default);
    have!(Cell, Error, Int, Reason, Report, Ruling, Stop => Display);
    have!(Cell, Count, Int, Status, Stop => Serialize + DeserializeOwned);
    have!(Reason, Ruling => Serialize);
    have!(Int, Puzzle => FromStr<Err = Error>);
    have!(Error => std::error::Error + From<Stop> + From<std::io::Error>);
    have!(Int => From<i32> + From<u32> + From<i64> + From<u64> + From<usize> + From<i128> + From<u128>);
    have!(Int => PartialEq<i64> + PartialOrd<i64>);
    have!(Cell => From<i32> + From<u32> + From<i64> + From<u64> + From<usize> + From<Int>);
    have!(Cell => From<&'static str> + From<(Int, usize)>);
    have!(Int, &Int => Neg<Output = Int> + Add<Int, Output = Int> + Sub<Int, Output = Int> + Mul<Int, Output = Int>);
    have!(Int, &Int => Add<i64, Output = Int> + Sub<i64, Output = Int> + Mul<i64, Output = Int>);
    have!(Int, &Int => Add<&'static Int, Output = Int> + Sub<&'static Int, Output = Int> + Mul<&'static Int>);
};

const _VARIANTS: fn() = || {
    _ = [Contest::Swap, Contest::Checkers, Contest::Bishop];
    _ = [Count::Moves, Count::Runs];
    _ = [Direction::Left, Direction::Right, Direction::Up, Direction::Down];
    _ = [Ruling::Verified, Ruling::NotChecked, Ruling::False];
    _ = [Status::Optimal, Status::Feasible, Status::Impossible, Status::Unknown];
    _ = [Stop::Time, Stop::Memory, Stop::Interrupt];
    _ = [Cell::Point(Int::from(0), Int::from(0)), Cell::Integer(Int::from(0)), Cell::Name(Arc::<str>::from("a"))];
    _ = [Goal::At(Cell::from(0)), Goal::OneFree, Goal::AllFree, Goal::AnyOf(vec![Cell::from(0)])];
    let _: fn(Move) -> Entry = Entry::Move;
    let _: fn(Repeat) -> Entry = Entry::Repeat;
};

/// Compiles only if the type has these public fields.
macro_rules! fields {
    ($owner:ty { $($field:ident: $type:ty),+ $(,)? }) => {
        const _: fn($owner) = |value| { $(let _: $type = value.$field;)+ };
    };
}

type Placement = Vec<(Arc<str>, Vec<Cell>)>;

fields!(Answer { status: Status, count: Count, cost: Option<Int>, lower_bound: Option<Int>, stopped: Option<Stop> });
fields!(Answer { method: Cow<'static, str>, plan: Option<Plan>, reason: Reason });
fields!(Claim { ruling: Ruling, detail: String });
fields!(Exploration { count: Count, layers: Vec<u64>, complete: bool, farthest_positions: Vec<Placement> });
fields!(Exploration { goal_distance: Option<u64>, optimal_solutions: Option<Int>, stopped: Option<Stop> });
fields!(Move { piece: Arc<str>, from: Cell, to: Cell });
fields!(Options { threads: usize, seed: u64, plan: bool, cache: Option<PathBuf> });
fields!(Progress { cost: Option<u64>, lower_bound: u64, positions: Option<u64> });
fields!(Reader { agents: Option<usize>, map: Option<PathBuf>, interchangeable: bool, goal_optional: bool });
fields!(Repeat { times: Int, shift: Cell, moves: Vec<Move> });
fields!(Report { plan: Option<Claim>, bound: Option<Claim>, impossible: Option<Claim> });
fields!(Terminal { colour: bool, columns: usize });

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn pocket() -> Result<Puzzle, Error> {
    let mut setup = Setup::new(Board::grid(3, 2, |x: usize, y: usize| y == 0 || x == 1)?);
    setup
        .title("Pocket")
        .piece("A", (0, 0), (2, 0))
        .start("B", (2, 0))
        .goal("B", Goal::At((0, 0).into()))
        .clone()
        .build()
}

#[test]
fn puzzles_are_built() -> Outcome {
    type Gait = fn(i64, i64) -> Result<Rule, Error>;
    let with_offset: [Gait; 6] = [Rule::leap, Rule::ride, Rule::glide, Rule::jump, Rule::jump_other, Rule::mirror];
    let rule: Rule = with_offset[0](0, 1)?.or(&Rule::named("king")?).toward(&[Direction::Right])?;
    let boards: [Board; 3] = [Board::line(), Board::plane(), Board::graph([("a", "b")], ["c"])];
    assert!(boards.into_iter().all(|board| Setup::new(board).build().is_err()));

    let mut setup = Setup::new(Board::rectangle(4, Int::from(4))?);
    setup.rule(rule.clone()).rule_for("B", rule).side("red", "A").alternate(["red", "B"]);
    setup.count(Count::Runs).no_attack(false).start("A", "a1").start("B", "a4");
    let puzzle = Puzzle::from_bytes(&setup.build()?.to_bytes())?;
    assert_eq!((puzzle.title(), puzzle.count(), puzzle.has_goal()), (None::<&str>, Count::Runs, false));
    Ok(())
}

#[test]
fn puzzles_are_read() -> Outcome {
    let (reader, budget) = (Reader::default(), Budget::unlimited());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/stored/small.scen");
    let opened: Puzzle = reader.open(path, &budget)?.only_puzzle(&budget)?;
    assert_eq!(opened.to_bytes(), Puzzle::load(path)?.to_bytes());

    let lines = "{\"start\": \"A.\", \"goal\": \".A\"}\n{\"start\": 3}\n";
    let mut source: Source = reader.read(lines.as_bytes(), "two.jsonl", &budget)?;
    let puzzles: Vec<Result<Puzzle, Error>> = std::iter::from_fn(|| source.next_puzzle(&budget)).collect();
    assert!(matches!(puzzles[..], [Ok(_), Err(_)]));

    let error: Error = reader.parse("start = 'A!'\ngoal = '.A'", &budget).unwrap_err().in_file("a.toml");
    let (message, excerpt): (&str, Option<&str>) = (error.message(), error.excerpt());
    assert_eq!((error.place(), error.stopped()), (Some((1usize, 11usize)), None::<Stop>));
    assert!(message.contains("reserved") && excerpt.is_some());
    Ok(())
}

#[test]
fn answers_are_found_written_read_and_checked() -> Outcome {
    let budget = Budget::unlimited().time_limit(Duration::MAX).memory_limit(1usize << 30);
    let budget: Budget = budget.stop_when(|| None::<Stop>).on_progress(|_: &Progress| {});
    assert_eq!(budget.check(), Ok::<(), Stop>(()));
    let puzzle = pocket()?;
    let answer: Answer = Solver::new(Options::default()).solve(&puzzle, &budget);
    assert_eq!(answer.cost.as_ref().and_then(Int::to_i64), Some(6));
    let (headline, kind): (String, String) = (answer.headline(), answer.reason.kind());
    assert!(headline.starts_with("Optimal") && !kind.is_empty());
    assert_eq!(answer.plan.as_ref().map(|plan| plan.entries().len()), Some(6));

    let (mut json, mut text, mut reported) = (Vec::new(), Vec::new(), Vec::new());
    answer.write_json(Some("a.toml"), &mut json)?;
    answer.write_text(&puzzle, None, &mut text)?;
    for written in [json, text] {
        let report: Report = check(&puzzle, &Answer::read(&written[..], &puzzle, &budget)?, &budget);
        assert_eq!(report.ruling(), Ruling::Verified);
        report.write_json(&mut reported)?;
    }
    assert_eq!(Answer::unread(Stop::Time).status, Status::Unknown);
    assert_eq!(Report::unread(Stop::Time).ruling(), Ruling::NotChecked);
    assert_eq!(judge(Contest::Bishop, "1\n1 1 3 3\n".as_bytes())?, "1\n");
    Ok(())
}

#[test]
fn puzzles_are_explored_timed_and_drawn() -> Outcome {
    let (puzzle, solver, budget, mut out) = (pocket()?, Solver::default(), Budget::unlimited(), Vec::new());
    let map: Exploration = solver.explore(&puzzle, &budget)?;
    assert_eq!((map.reachable(), map.farthest()), (Some(12u64), Some(6u64)));
    let _: String = map.headline();
    map.write_json(None, &mut out).and(map.write_text(&mut out))?;

    let answer = solver.solve(&puzzle, &budget);
    let plan: &Plan = answer.plan.as_ref().ok_or("no plan")?;
    Timed::applies_to(&puzzle)?;
    let timed = Timed::new(&puzzle, plan)?;
    timed.write_visualizer(&mut out).and(timed.write_tracker("a.scen", &mut out))?;

    let _: (Option<String>, String) =
        (Terminal::default().start_and_goal(&puzzle), Terminal::default().steps(&puzzle, plan)?);
    assert_eq!(Picture::new(&puzzle, &budget)?.or_title("Unused").status(), None::<Status>);
    for picture in [Picture::solved(&puzzle, &answer, &budget)?, Picture::checked(&puzzle, &answer, &budget)?] {
        let (headline, page, image): (&str, String, String) = (picture.headline(), picture.html()?, picture.svg()?);
        assert!(headline.starts_with("Optimal") && page.contains("<html") && image.contains("<svg"));
    }
    Ok(())
}
