//! The three contest problems: each input is read into puzzles, which go to the one [`Solver`].

use std::io::Read;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::format::read::judge::{bishop, checkers, swap};
use fewest_model::format::read::text;
use fewest_model::puzzle::Puzzle;
use fewest_portfolio::Options;
use fewest_solve::Solver;

/// A contest problem's input and output format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contest {
    /// Two people exchange cells in a maze (yukicoder 1323).
    Swap,
    /// Three jumping checkers on a line (Luogu P1852, BZOJ 2144).
    Checkers,
    /// A bishop on the chessboard (CodeChef BISHOPMV).
    Bishop,
}

/// Answers a contest problem's input with what its judge expects.
///
/// ```
/// use fewest::{Contest, judge};
/// assert_eq!(judge(Contest::Checkers, "1 2 3\n0 3 5\n".as_bytes())?, "YES\n2\n");
/// # Ok::<(), fewest::Error>(())
/// ```
pub fn judge(contest: Contest, mut input: impl Read) -> Result<String, Error> {
    let solver = Solver::new(Options { plan: false, ..Options::default() });
    let budget = Budget::unlimited();
    let fewest = |puzzle: &Puzzle| {
        let answer = solver.solve(puzzle, &budget);
        assert!(answer.cost == answer.lower_bound, "a contest problem is always settled: {}", answer.reason);
        answer.cost
    };
    let or_minus_one = |cost: Option<Int>| cost.unwrap_or(Int::from(-1));
    if contest == Contest::Swap {
        return Ok(format!("{}\n", or_minus_one(fewest(&swap::read(&mut input)?))));
    }
    let text = text::read(input, 0, &budget)?;
    let mut output = String::new();
    match contest {
        Contest::Bishop => bishop::read(&text, |puzzle| {
            output.push_str(itoa::Buffer::new().format(fewest(puzzle).and_then(|cost| cost.to_i64()).unwrap_or(-1)));
            output.push('\n');
        }),
        _ => checkers::read(&text)
            .map(|puzzle| output = fewest(&puzzle).map_or("NO\n".to_owned(), |cost| format!("YES\n{cost}\n"))),
    }
    .map_err(|error| error.locate(&text))?;
    Ok(output)
}
