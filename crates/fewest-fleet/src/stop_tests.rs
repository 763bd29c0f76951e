//! Fleets whose pieces make stops.

use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::{Doubt, Proof, Ruling};
use fewest_model::answer::Status;
use fewest_model::answer::evidence::fleet::{Fleet, Group, Member, Unreachable};
use fewest_model::answer::evidence::verdict::Standing;
use fewest_model::plain;
use fewest_model::puzzle::{Finite, Layout, Puzzle, TripStop};
use fewest_testing::{brute_force, by_method, check_text, confirm_on, crowded, json_of, puzzle, random_trips};
use serde_json::{Value, json};

use crate::plan::route::{from_steps, to_steps};
use crate::tests::{MILLISECOND, built, hall, has_groups, solve, solve_with};
use crate::{Kinds, Model, Options, REACH};

/// Any mix of keys, or for odd seeds a crowd of pebbles in which each piece that can has stops.
fn drawn(seed: u64) -> Arc<Finite> {
    let rng = &mut Rng::with_seed(seed);
    if seed.is_multiple_of(2) {
        return random_trips(rng).finite().unwrap();
    }
    let crowd = std::iter::repeat_with(|| crowded(rng, 4)).find(|crowd| crowd.pieces.len() <= 3).unwrap();
    let cells: Vec<_> = crowd.board.cells().map(|cell| crowd.board.name(cell)).collect();
    let mut file: Value = serde_json::from_str(&Puzzle(Layout::Finite(crowd.clone())).to_json().unwrap()).unwrap();
    for label in crowd.setting.labels.iter().filter(|label| label.pieces.len() == 1) {
        let stop = |rng: &mut Rng| {
            let choices = if rng.u8(..4) == 0 { 2 } else { 1 };
            json!({ "any_of": rng.choose_multiple(&cells, choices) })
        };
        file["stops"][&*label.name] = (0..rng.usize(1..=2)).map(|_| stop(rng)).collect();
    }
    puzzle(&file.to_string()).finite().unwrap()
}

fn compare_with_brute_force(seeds: std::ops::Range<u64>) {
    let mut possible = 0;
    let mut settled = 0;
    let mut proved_by_groups = 0;
    for seed in seeds.clone() {
        let puzzle = drawn(seed);
        if puzzle.setting.count.joins_runs() {
            continue;
        }
        let optimum = brute_force(&*puzzle);
        let work = if optimum.is_some() { 5 * MILLISECOND } else { MILLISECOND / 10 };
        let uses_landmarks = seed % 3 == 0;
        let incumbent = solve_with(&puzzle, work, |fleet| {
            if uses_landmarks {
                fleet.most_entries = 0;
            }
        });
        let Some(optimum) = optimum else { continue };
        assert!(incumbent.bound() <= optimum, "seed {seed}: bound {} above {optimum}", incumbent.bound());
        assert!(puzzle.pieces.len() > 1 || incumbent.is_settled(), "seed {seed}: one piece needs only its distance");
        possible += 1;
        settled += usize::from(incumbent.is_settled());
        proved_by_groups += usize::from(incumbent.is_settled() && has_groups(&incumbent));
    }
    let counts = format!("{possible} {settled} {proved_by_groups}");
    assert!(4 * possible > seeds.count() && 2 * settled > possible && proved_by_groups > 10, "{counts}");
}

#[test]
fn agrees_with_brute_force() {
    compare_with_brute_force(0..600);
}

#[test]
#[ignore = "takes minutes"]
fn agrees_with_brute_force_on_many_trips() {
    compare_with_brute_force(600..20_000);
}

#[test]
fn random_evidence_never_proves_more_than_the_optimum() {
    let mut conflicts = 0;
    let mut missed_stops = 0;
    for seed in 0..400 {
        let puzzle = drawn(seed);
        let rng = &mut Rng::with_seed(seed);
        let optimum = brute_force(&*puzzle);
        let name = |cell: u32| puzzle.board.name(cell);
        let standing = |piece: usize| Standing {
            label: puzzle.label_of(piece).name.clone(),
            cell: name(puzzle.pieces[piece].start),
        };
        for piece in 0..puzzle.pieces.len() {
            let to_stop = (1..).zip(puzzle.label_of(piece).stops()).map(|(stop, waypoint)| {
                let cells = waypoint.cells.iter().copied().map(name).collect();
                Unreachable::UnreachableStop { piece: standing(piece), stop, cells }
            });
            for evidence in to_stop.chain([Unreachable::Unreachable { pieces: vec![standing(piece)], goals: 0 }]) {
                let is_confirmed = confirm_on(&puzzle, evidence).is_ok();
                assert!(!is_confirmed || optimum.is_none(), "seed {seed}");
                missed_stops += usize::from(is_confirmed);
            }
        }

        let Some(optimum) = optimum.filter(|_| !puzzle.setting.count.joins_runs()) else { continue };
        let proves = |evidence: Fleet| matches!(confirm_on(&puzzle, evidence), Ok(Proof::Bound(_)));
        let reaches = |distances: u64| proves(Fleet::Distances { distances, prices: Vec::new() });
        assert!(!reaches(optimum + 1), "seed {seed}");
        let distances = (0..=optimum).collect::<Vec<_>>().partition_point(|&distances| reaches(distances)) as u64 - 1;
        for _ in 0..4 {
            let member = |piece: usize| Member {
                piece: standing(piece).label,
                start: standing(piece).cell,
                allowance: optimum - distances,
            };
            let cells = puzzle.board.cells().filter(|_| rng.u8(..4) > 0).map(name).collect();
            let mut group =
                Group { members: (0..puzzle.pieces.len()).map(member).collect(), cells, backward: rng.u8(..4) == 0 };
            let with =
                |group: Group, extra: u64| Fleet::Groups { distances, prices: Vec::new(), extra, groups: vec![group] };
            assert!(!proves(with(group.clone(), optimum - distances + 1)), "seed {seed}");
            group.members.iter_mut().for_each(|member| member.allowance = 0);
            conflicts += usize::from(proves(with(group, 1)));
        }
    }
    assert!(conflicts > 10 && missed_stops > 10, "{conflicts} {missed_stops}");
}

#[test]
fn a_stop_that_cannot_be_reached_is_named() {
    let cases = [
        ("start = 'v.#.' \n goal = 'v.#.' \n stops.v = ['a1', 'b1', 'd1', 'a1']", "`v` on [0, 0] cannot make its stop 3, on [3, 0]"),
        ("board.arcs = [['a', 'b'], ['b', 'c']] \n start.v = 'a' \n goal.v = 'c' \n stops.v = ['c', { any_of = ['a', 'b'] }]", "stop 2, on any of a and b"),
        // It cannot pass `b` for `c`, and with a load it cannot leave `b`.
        (
            "board.arcs = [['a', 'b'], { from = 'b', to = 'c', loaded = false }, ['c', 'd']] \n start.v = 'a' \n goal.v = 'd'
            stops.v = [{ any_of = ['b', 'c'], loaded = true }, 'd']",
            "stop 2, on d",
        ),
        ("board.arcs = [['a', 'b']] \n start.v = 'a' \n goal.v = 'a' \n stops.v = ['b']", "cannot reach its goal"),
    ];
    for (text, said) in cases {
        let puzzle = puzzle(text);
        let answer = by_method(&REACH, &puzzle, &Options::default()).unwrap();
        assert!(answer.status == Status::Impossible && answer.reason.to_string().contains(said), "{}", answer.reason);
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified);
    }
    let cut = puzzle(cases[0].0).finite().unwrap();
    for (stop, cell) in [(0, 3), (1, 0), (2, 1), (3, 1), (5, 3)] {
        let piece = Standing { label: "v".into(), cell: (0, 0).into() };
        let forged = Unreachable::UnreachableStop { piece, stop, cells: vec![(cell, 0).into()] };
        assert!(matches!(confirm_on(&cut, forged), Err(Doubt::False(_))), "stop {stop}");
    }
}

/// Enough pieces for the bit-parallel search, and few stations, which they share.
#[test]
fn a_crowd_makes_its_stops_with_few_detours() {
    let mut setup = hall(12, 30, 30, 1);
    let mut rng = Rng::with_seed(1);
    let mut station = || (3 * rng.usize(..4), 3 * rng.usize(..4));
    for piece in 0..30 {
        setup
            .stop(&piece.to_string(), TripStop::at(station()))
            .stop(&piece.to_string(), TripStop::any_of([station(), station()]));
    }
    let puzzle = built(setup);
    let incumbent = solve(&puzzle, 100 * MILLISECOND);
    assert!(incumbent.cost().unwrap() * 100 <= incumbent.bound() * 110, "{:?}", incumbent.progress());

    // A round trip to a stop is not cut out of a plan that is taken over.
    let budget = Budget::unlimited();
    let board = puzzle.travellers().unwrap().compact(&budget).unwrap();
    let kinds = Kinds::new(&board);
    let model = Model::new(board, kinds, Default::default(), None, usize::MAX, 1, &budget).unwrap().unwrap();
    let routes = from_steps(&puzzle, &model, incumbent.steps().unwrap(), &budget).unwrap();
    assert!(plain::replay(&*puzzle, &to_steps(&model, &routes)).unwrap() <= incumbent.cost().unwrap());
}
