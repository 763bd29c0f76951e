//! Damaged input is refused with its place, or is answered truly. It never causes a panic.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use fewest::{Budget, Contest, Error, Puzzle, Reader, Ruling, Solver, judge};
use serde_json::Value;

use crate::corpus::{BISHOP, CHECKERS, COLUMNS, EDGE_LIST, MAP, ON_EDGE_LIST, PUZZLES, SCENARIO, SITES, SWAP};
use crate::{about, cases, mutate, patience, report_on};

fn assert_placed(error: &Error) {
    assert!(error.stopped().is_some() || error.place().is_some(), "this has no place: {error}");
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Says whether the input was a puzzle. The solver is interrupted anywhere, and must still say nothing false.
fn answered_truly(puzzle: Result<Puzzle, Error>, rng: &mut Rng) -> bool {
    let Ok(puzzle) = puzzle.inspect_err(assert_placed) else { return false };
    let answer = Solver::default().solve(&puzzle, &patience(rng.u32(..12)));
    let report = report_on(&puzzle, &answer, &patience(1));
    assert_ne!(report.ruling(), Ruling::False, "{report}\n{answer:?}");
    answer.write_text(&puzzle, None, std::io::sink()).unwrap();
    true
}

#[test]
fn puzzle_files() {
    cases(20_000, 1000, |rng| {
        let [text, other] = [0; 2].map(|_| rng.choice(PUZZLES).unwrap().as_bytes());
        let input = mutate::bytes(text, other, rng);
        let budget = patience(100);
        about(&input, || match Reader::default().read(&input[..], "-", &budget) {
            Ok(mut source) => std::iter::from_fn(|| source.next_puzzle(&budget))
                .fold(false, |any, puzzle| answered_truly(puzzle, rng) | any),
            Err(error) => answered_truly(Err(error), rng),
        })
    });
}

#[test]
fn maps_scenarios_and_edge_lists() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let files = [
        ("m.map", MAP, "s.scen"),
        ("s.scen", SCENARIO, "s.scen"),
        ("e.txt", COLUMNS, "p.toml"),
        ("e.txt", EDGE_LIST, "p.toml"),
    ];
    files.iter().for_each(|(name, text, _)| write(name, text.as_bytes()));
    write("p.toml", ON_EDGE_LIST.as_bytes());
    cases(6000, 600, |rng| {
        let (name, text, main) = rng.choice(files).unwrap();
        let input = mutate::bytes(text.as_bytes(), text.as_bytes(), rng);
        write(name, &input);
        let mut reader = Reader::default();
        let budget = Budget::unlimited();
        reader.interchangeable = main == "s.scen" && rng.bool();
        let read = || reader.open(folder.path().join(main), &budget)?.only_puzzle(&budget);
        let is_puzzle = about(&input, || answered_truly(read(), rng));
        write(name, text.as_bytes());
        is_puzzle
    });
}

/// Reads a trip on the site `input`, in place of `SITES[index]`.
fn on_site(input: &[u8], index: usize, folder: &Path) -> Result<Puzzle, Error> {
    let lift = if index == 0 { "" } else { "board.lift = 5" };
    let puzzle = format!("board.site = 'site'\n{lift}\nstart.a = 1\ngoal.a = 2");
    fs::write(folder.join("site"), input).unwrap();
    let budget = Budget::unlimited();
    Reader::default().read(puzzle.as_bytes(), folder.join("p.toml").to_str().unwrap(), &budget)?.only_puzzle(&budget)
}

#[test]
fn sites() {
    let folder = tempfile::tempdir().unwrap();
    for (index, site) in SITES.iter().enumerate() {
        on_site(site.as_bytes(), index, folder.path()).unwrap_or_else(|error| panic!("{error}\n{site}"));
    }
    cases(3000, 300, |rng| {
        let index = rng.usize(..SITES.len());
        let input = match serde_json::from_str::<Value>(SITES[index]) {
            // Most damage to bytes only breaks the syntax.
            Ok(mut site) if rng.bool() => {
                let lender = site.clone();
                mutate::value(&mut site, &lender, rng);
                site.to_string().into_bytes()
            }
            _ => mutate::bytes(SITES[index].as_bytes(), rng.choice(SITES).unwrap().as_bytes(), rng),
        };
        about(&input, || answered_truly(on_site(&input, index, folder.path()), rng))
    });
}

#[test]
fn the_judges_formats() {
    let formats = [(Contest::Swap, SWAP), (Contest::Checkers, CHECKERS), (Contest::Bishop, BISHOP)];
    cases(30_000, 3000, |rng| {
        let (contest, text) = rng.choice(formats).unwrap();
        let input = mutate::bytes(text.as_bytes(), text.as_bytes(), rng);
        about(&input, || judge(contest, &input[..]).inspect_err(assert_placed).is_ok_and(|out| out.ends_with('\n')))
    });
}
