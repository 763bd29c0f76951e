//! The fewest moves from a start to a goal, with the plan, or the reason that no plan exists.
//!
//! A [`Puzzle`] is read from text or built with [`Setup`]. A [`Solver`] gives an [`Answer`] within a [`Budget`],
//! and [`check()`] verifies that answer without the solvers. An [`Inspection`] describes a board before any planning.
//! A [`Traffic`] runs a fleet whose orders keep coming.
//! For rules that no puzzle file can state, [`search`] has the engine itself.
//! The library never prints, exits or keeps global state.
//!
//! ```
//! use std::time::Duration;
//! use fewest::{Board, Budget, Entry, Ruling, Setup, Solver, Status, check};
//!
//! // Two robots exchange the ends of a corridor that has one side cell.
//! let mut setup = Setup::new(Board::grid(5, 2, |x, y| y == 0 || x == 3)?);
//! setup.piece("A", (0, 0), (4, 0)).piece("B", (4, 0), (0, 0));
//! let puzzle = setup.build()?;
//!
//! let budget = Budget::unlimited().time_limit(Duration::from_secs(60));
//! let answer = Solver::default().solve(&puzzle, &budget);
//! assert_eq!((answer.status, &answer.cost), (Status::Optimal, &Some(10.into())));
//! assert_eq!(check(&puzzle, &answer, &budget).ruling(), Ruling::Verified);
//!
//! for entry in answer.plan.iter().flat_map(|plan| plan.entries()) {
//!     if let Entry::Move(one) = entry {
//!         println!("{} goes from {} to {}", one.piece, one.from, one.to);
//!     }
//! }
//! # Ok::<(), fewest::Error>(())
//! ```
//!
//! An impossible puzzle is an answer too, with its reason:
//!
//! ```
//! use fewest::{Budget, Puzzle, Solver, Status};
//!
//! let puzzle: Puzzle = r#"{"start": "123/45.", "goal": "213/45."}"#.parse()?;
//! let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
//! assert_eq!(answer.status, Status::Impossible);
//! assert!(answer.reason.to_string().contains("even permutations"));
//! # Ok::<(), fewest::Error>(())
//! ```

#![warn(missing_docs)]

mod judge;
mod referee;

pub use fewest_base::budget::{Budget, Progress, Stop};
pub use fewest_base::error::Error;
pub use fewest_base::int::Int;
pub use fewest_check::{CheckOptions, Claim, Report, Ruling, check};
pub use fewest_draw::{Picture, Terminal};
pub use fewest_inspect::{
    BlockedLane, BoardPart, BoardSize, DeadEnd, InspectOptions, Inspection, NearCells, NearLanes, Reach, Track, Zone,
};
pub use fewest_model::answer::{Answer, Cost, Entry, Move, Plan, Reason, Repeat, Schedule, Status, Timing};
pub use fewest_model::format::read::BoardSource;
pub use fewest_model::format::{Reader, Source, Stream};
pub use fewest_model::puzzle::{
    Board, Cell, Count, Direction, Goal, LaneSetup, Lanes, Place, Puzzle, Rule, Setup, TripStop,
};
pub use fewest_portfolio::{Gap, Options};
#[doc(inline)]
pub use fewest_search as search;
pub use fewest_solve::{Exploration, ExploreOptions, GenerateOptions, Generated, Solver};
pub use fewest_traffic::{Traffic, TrafficOptions};
pub use judge::{Contest, judge};
pub use referee::check_with;
