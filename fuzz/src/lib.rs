//! What the targets share: small limits, and what must hold of anything that is read.

use std::time::Duration;

use fewest::{Answer, Budget, Error, Puzzle, Ruling, Solver, check};

pub fn budget() -> Budget {
    Budget::unlimited().time_limit(Duration::from_millis(10)).memory_limit(32 << 20)
}

/// A refusal cannot drive a terminal. A puzzle survives being written, and gets no answer that the checker refutes.
pub fn examine(read: Result<Puzzle, Error>) {
    let puzzle = match read {
        Ok(puzzle) => puzzle,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    let bytes = puzzle.to_bytes();
    // Larger boards only slow the fuzzer down.
    if bytes.len() > 1 << 12 {
        return;
    }
    let answer = Solver::default().solve(&puzzle, &budget());
    let mut json = Vec::new();
    answer.write_json(None, &mut json).unwrap();
    let written = puzzle.to_toml().ok().and_then(|toml| toml.parse::<Puzzle>().ok());
    for copy in [Puzzle::from_bytes(&bytes).unwrap()].iter().chain(&written) {
        assert_eq!(copy.is_solved(), puzzle.is_solved());
    }
    let answer = Answer::read(&json[..], &puzzle, &Budget::unlimited()).unwrap();
    let report = check(&puzzle, &answer, &budget());
    assert_ne!(report.ruling(), Ruling::False, "{report}");
}
