//! Sokoban files, and LURD as the answer to a small level.
#![no_main]

use fewest::{Answer, Budget, Puzzle, Reader, Ruling, check};
use fewest_fuzz::{budget, examine};

const LEVEL: &str = "#######\n#     #\n# $#$ #\n# . .@#\n#######";

/// Moves that are verified are the same moves when they are written and read again.
fn examine_moves(text: &str) {
    let level: Puzzle = LEVEL.parse().unwrap();
    let unlimited = Budget::unlimited();
    let Ok(answer) = Answer::read(text.as_bytes(), &level, &budget()) else { return };
    let Some(plan) = answer.plan.as_ref().filter(|_| check(&level, &answer, &budget()).ruling() == Ruling::Verified)
    else {
        return;
    };
    let mut line = Vec::new();
    answer.write_lurd(&level, &mut line).unwrap();
    let again = Answer::read(&line[..], &level, &unlimited).unwrap();
    assert_eq!(check(&level, &again, &unlimited).ruling(), Ruling::Verified);
    assert_eq!(again.plan.unwrap().entries().len(), plan.entries().len());
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Reader::default().read(text.as_bytes(), "levels.xsb", &budget()) {
        Ok(mut source) => std::iter::from_fn(|| source.next_puzzle(&budget())).for_each(examine),
        Err(error) => examine(Err(error)),
    }
    examine_moves(text);
});
