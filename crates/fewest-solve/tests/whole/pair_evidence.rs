//! The evidence about two pieces is accepted for its own puzzle, and refused when it is changed or misplaced.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::{Doubt, Proof};
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::pair::{Pair, Trip};
use fewest_model::puzzle::{Board, Count, Finite, Layout, Named, Puzzle, Setup};
use fewest_portfolio::Options;
use fewest_solve::Solver;
use fewest_testing::{brute_force, confirm_on, on_graph};

fn test(puzzle: &Finite, evidence: &Pair) -> Result<Proof, Doubt> {
    confirm_on(puzzle, evidence.clone())
}

/// The solver's evidence, after a trip through JSON, if it is of this family.
fn evidence(puzzle: &Arc<Finite>, plan: bool) -> Option<Pair> {
    let solver = Solver::new(Options { plan, ..Options::default() });
    let answer = solver.solve(&Puzzle(Layout::Finite(puzzle.clone())), &Budget::unlimited());
    match Evidence::from_json(&serde_json::to_value(&answer.reason).unwrap()).unwrap().unwrap() {
        Evidence::Pair(pair) => Some(pair),
        _ => None,
    }
}

/// A path, with a few edges moved or added.
fn random_edges(rng: &mut Rng, cells: u32, most_chords: u32) -> Vec<(u32, u32)> {
    let mut edges: Vec<_> =
        (1..cells).map(|cell| (cell, if rng.u8(..8) == 0 { rng.u32(..=cell) } else { cell - 1 })).collect();
    edges.extend((0..rng.u32(..=most_chords)).map(|_| (rng.u32(..cells), rng.u32(..cells))));
    edges
}

fn random_pieces(rng: &mut Rng, cells: u32) -> [(u32, u32, u32); 2] {
    let mut two = || {
        let first = rng.u32(..cells);
        (first, (first + rng.u32(1..cells)) % cells)
    };
    let starts = two();
    let goals = two();
    let goals = if rng.bool() { goals } else { (starts.1, starts.0) };
    [(0, starts.0, goals.0), (u32::from(rng.u8(..6) > 0), starts.1, goals.1)]
}

fn random_puzzle(rng: &mut Rng) -> Arc<Finite> {
    let cells = rng.u32(3..16);
    let pieces = random_pieces(rng, cells);
    if rng.bool() {
        return on_graph(cells, &random_edges(rng, cells, 2), &pieces);
    }
    let mut places: Vec<_> = (0..25).map(|place| (place % 5, place / 5)).collect();
    rng.shuffle(&mut places);
    let mut setup = Setup::new(Board::grid(5, 5, |x, y| places[..cells as usize + 5].contains(&(x, y))).unwrap());
    setup.rule(rng.choice([Named::Step, Named::Step, Named::Knight, Named::King]).unwrap().into());
    for (label, start, goal) in pieces {
        setup.piece(&label.to_string(), places[start as usize], places[goal as usize]);
    }
    setup.build().unwrap().finite().unwrap()
}

/// The evidence with one number changed, or offered as another kind.
fn tampered(evidence: &Pair) -> Vec<Pair> {
    let longer = |trips: &[Trip; 2]| {
        let mut trips = Box::new(trips.clone());
        trips[1].distance += 1;
        trips
    };
    let raised = |trips: &[Trip; 2], extra: u64| {
        let trips = || Box::new(trips.clone());
        let mut forged = vec![Pair::Apart { piece: trips()[0].piece.clone(), from: trips()[0].from.clone() }];
        forged.extend((0..20).map(|cells| Pair::Corridor { trips: trips(), cells }));
        for extra in [extra + 1, extra + 2, u64::MAX] {
            forged.extend([Pair::Wait { trips: trips(), extra }, Pair::Junction { trips: trips(), extra }]);
        }
        forged.push(Pair::Distances { trips: longer(&trips()) });
        forged
    };
    match evidence {
        Pair::Distances { trips } => raised(trips, 0),
        Pair::Wait { trips, extra } | Pair::Junction { trips, extra } => raised(trips, *extra),
        Pair::Corridor { trips, cells } => vec![
            Pair::Corridor { trips: trips.clone(), cells: cells + 1 },
            Pair::Corridor { trips: longer(trips), cells: *cells },
            Pair::Corridor { trips: Box::new([trips[0].clone(), trips[0].clone()]), cells: *cells },
        ],
        Pair::Apart { from, .. } => vec![Pair::Apart { piece: "nobody".into(), from: from.clone() }],
    }
}

#[test]
fn true_evidence_proves_the_optimum_and_tampered_evidence_is_refused() {
    let mut rng = Rng::with_seed(8);
    let mut kinds = BTreeMap::<String, usize>::new();
    for _ in 0..4000 {
        let puzzle = random_puzzle(&mut rng);
        let Some(evidence) = evidence(&puzzle, rng.bool()) else { continue };
        let truth = brute_force(&*puzzle).map_or(Proof::Impossible, |cost| Proof::Bound(cost.into()));
        assert_eq!(test(&puzzle, &evidence), Ok(truth), "{puzzle:?} {evidence:?}");
        for forged in tampered(&evidence) {
            assert!(matches!(test(&puzzle, &forged), Err(Doubt::False(_))), "{puzzle:?} {forged:?}");
        }
        *kinds.entry(serde_json::to_value(&evidence).unwrap()["kind"].to_string()).or_default() += 1;
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn a_true_proof_never_proves_something_false_of_a_similar_puzzle() {
    let mut rng = Rng::with_seed(9);
    let mut refused = 0;
    for _ in 0..5000 {
        let cells = rng.u32(3..12);
        let mut edges = random_edges(&mut rng, cells, 1);
        let mut pieces = random_pieces(&mut rng, cells);
        let Some(evidence) = evidence(&on_graph(cells, &edges, &pieces), true) else { continue };
        match rng.u8(..4) {
            0 => pieces[1].0 = 0,
            1 => (pieces[0].2, pieces[1].2) = (pieces[1].2, pieces[0].2),
            _ => edges.push((rng.u32(..cells), rng.u32(..=cells))),
        }
        let other = on_graph(cells + 1, &edges, &pieces);
        match (test(&other, &evidence), brute_force(&*other)) {
            (Ok(Proof::Bound(bound)), Some(cost)) => assert!(bound <= cost as i64, "{other:?} {evidence:?}"),
            (Ok(_), cost) => assert_eq!(cost, None, "{other:?} {evidence:?}"),
            (Err(doubt), _) => refused += usize::from(matches!(doubt, Doubt::False(_))),
        }
    }
    assert!(refused > 0, "no change made a proof false");
}

#[test]
fn a_proof_for_steppers_is_refused_for_riders_for_runs_and_for_three_pieces() {
    let build = |change: &dyn Fn(&mut Setup)| {
        let mut setup = Setup::new(Board::grid(9, 2, |x, y| y == 0 || x == 4).unwrap());
        change(setup.piece("A", (0, 0), (8, 0)).piece("B", (8, 0), (0, 0)));
        setup.build().unwrap().finite().unwrap()
    };
    let proof = evidence(&build(&|_| ()), true).unwrap();
    assert_eq!(test(&build(&|_| ()), &proof), Ok(Proof::Bound(18.into())));
    for other in [
        build(&|setup| _ = setup.rule(Named::Rook.into())),
        build(&|setup| _ = setup.count(Count::Runs)),
        build(&|setup| _ = setup.piece("C", (4, 1), (4, 1))),
    ] {
        assert!(matches!(test(&other, &proof), Err(Doubt::False(_))));
    }
}
