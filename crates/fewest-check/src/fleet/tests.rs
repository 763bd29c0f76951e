use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::evidence::fleet::{Fleet, Group, Member, Prices};
use fewest_model::puzzle::{Cell, Count, Finite, Rule};
use fewest_testing::{brute_force, crowded, diagram, stated};

use super::{Doubt, Proof, confirm, hitting_set};
use crate::scope;

/// The bound that the evidence proves, or why it is false.
fn proved(puzzle: &Finite, evidence: &Fleet) -> Result<u64, String> {
    match scope::require(puzzle.features(), scope::of(&evidence.clone().into()).unwrap())
        .and_then(|()| confirm(puzzle, evidence, &Budget::unlimited()))
    {
        Ok(Proof::Bound(bound)) => Ok(bound.to_i64().unwrap() as u64),
        Err(Doubt::False(why) | Doubt::Unchecked(why)) => Err(why),
        other => panic!("{other:?}"),
    }
}

/// Two pieces pass in a corridor with one side cell, which costs either of them 2.
const CORRIDOR: (&str, &str) = ("a...b/##.##", "b...a/##.##");

fn passing(change: impl FnOnce(&mut u64, &mut u64, &mut Group)) -> Fleet {
    let member = |piece: &str, x: u32| Member { piece: piece.into(), start: (x, 0).into(), allowance: 1 };
    let cells = (0..5).map(|x| (x, 0).into()).collect();
    let mut distances = 8;
    let mut extra = 2;
    let mut group = Group { members: vec![member("a", 0), member("b", 4)], cells, backward: false };
    change(&mut distances, &mut extra, &mut group);
    Fleet::Groups { distances, prices: Vec::new(), extra, groups: vec![group] }
}

#[test]
fn confirms_a_group_and_refuses_each_tampering() {
    let puzzle = diagram(CORRIDOR.0, CORRIDOR.1);
    assert_eq!(proved(&puzzle, &passing(|_, _, _| ())), Ok(10));
    assert_eq!(proved(&puzzle, &passing(|_, _, group| group.backward = true)), Ok(10));
    type Change = fn(&mut u64, &mut u64, &mut Group);
    let changes: [(Change, &str); 10] = [
        (|distances, _, _| *distances += 1, "add up to 8, not 9"),
        (|_, extra, _| *extra += 1, "force 2 moves more, not 3"),
        (|_, extra, _| *extra = u64::MAX, "force 2 moves more"),
        (|_, _, group| group.members[0].allowance = 2, "can finish"),
        (|_, _, group| group.members[1].allowance = u64::MAX, "can finish"),
        (|_, _, group| group.members.clear(), "can finish"),
        (|_, _, group| drop(group.cells.remove(2)), "can finish"),
        (|_, _, group| group.members[1] = group.members[0].clone(), "one piece twice"),
        (|_, _, group| group.members[1].piece = "a".into(), "no piece `a` starts on [4, 0]"),
        (|_, _, group| group.cells.push((0, 1).into()), "is a wall"),
    ];
    for (change, why) in changes {
        let refusal = proved(&puzzle, &passing(change)).unwrap_err();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn refuses_true_evidence_for_another_puzzle() {
    let evidence = passing(|_, _, _| ());
    let mut runs = stated(CORRIDOR.0, CORRIDOR.1);
    let mut rooks = stated(CORRIDOR.0, CORRIDOR.1);
    let mut kings = stated(CORRIDOR.0, CORRIDOR.1);
    runs.count(Count::Runs);
    rooks.rule(Rule::named("rook").unwrap());
    kings.rule(Rule::named("king").unwrap());
    for setup in [runs, rooks, kings, stated(CORRIDOR.0, "...ab/##.##")] {
        assert!(proved(&setup.build().unwrap().finite().unwrap(), &evidence).is_err());
    }
}

#[test]
fn confirms_prices_and_refuses_those_that_claim_too_much() {
    let priced = |distances, label: &str, cells: &[(u32, i64)]| {
        let cells = cells.iter().map(|&(x, price)| ((x, 0).into(), price)).collect();
        Fleet::Distances { distances, prices: vec![Prices { labels: vec![label.into()], cells }] }
    };
    let fixed = diagram("aa....", "..a..a");
    assert_eq!(proved(&fixed, &priced(6, "a", &[(2, 3)])), Ok(6));
    assert_eq!(proved(&fixed, &priced(6, "a", &[(5, -3)])), Ok(6));
    assert!(proved(&fixed, &priced(6, "a", &[])).unwrap_err().contains("add up to 3"));
    assert!(proved(&fixed, &priced(6, "a", &[(2, 4)])).unwrap_err().contains("add up to 5"));
    assert!(proved(&fixed, &priced(7, "a", &[(2, 3), (0, -1)])).unwrap_err().contains("negative price"));
    assert!(proved(&fixed, &priced(6, "a", &[(2, 0), (2, 3)])).unwrap_err().contains("two prices"));
    assert!(proved(&fixed, &priced(6, "b", &[(2, 3)])).unwrap_err().contains("no piece"));
}

#[test]
fn no_random_evidence_proves_more_than_the_optimum() {
    let mut with_prices = 0;
    let mut with_groups = 0;
    for seed in 0..1200 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = crowded(rng, 4);
        let Some(optimum) = brute_force(&*puzzle) else { continue };
        let cells: Vec<Cell> = puzzle.board.cells().map(|cell| puzzle.board.name(cell)).collect();
        for _ in 0..20 {
            let labels = puzzle.setting.labels.iter().filter(|_| rng.bool()).map(|label| label.name.clone()).collect();
            let price = |cell: &Cell| if rng.u8(..6) == 0 { Some((cell.clone(), rng.i64(-1..4))) } else { None };
            let priced = cells.iter().filter_map(price).collect();
            let prices = if rng.bool() { vec![Prices { labels, cells: priced }] } else { Vec::new() };
            let holds = |distances| proved(&puzzle, &Fleet::Distances { distances, prices: prices.clone() }).is_ok();
            assert!(!holds(optimum + 1), "seed {seed}");
            let Some(distances) = (0..=optimum).rev().find(|&distances| holds(distances)) else { continue };
            with_prices += prices.len();

            let member = |piece: &fewest_model::puzzle::Piece<u32>| {
                let name = puzzle.setting.name(piece.label).clone();
                let start = puzzle.board.name(piece.start);
                (rng.u8(..5) > 0).then(|| Member { piece: name, start, allowance: rng.u64(..4) })
            };
            let members = puzzle.pieces.iter().filter_map(member).collect();
            let window = cells.iter().filter(|_| rng.u8(..6) > 0).cloned().collect();
            let groups = vec![Group { members, cells: window, backward: rng.u8(..3) == 0 }];
            let holds = |extra| {
                proved(&puzzle, &Fleet::Groups { distances, prices: prices.clone(), extra, groups: groups.clone() })
                    .is_ok()
            };
            assert!(!holds(optimum - distances + 1), "seed {seed}");
            with_groups += usize::from(holds(1));
        }
    }
    assert!(with_prices > 0 && with_groups > 0, "{with_prices} {with_groups}");
}

#[test]
fn the_least_sum_equals_brute_force() {
    const PIECES: usize = 5;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let group = |rng: &mut Rng| {
            rng.clone()
                .choose_multiple(0..PIECES, rng.usize(1..4))
                .into_iter()
                .map(|piece| (piece, rng.u64(1..4)))
                .collect()
        };
        let groups: Vec<hitting_set::Needs> = (0..rng.usize(..9)).map(|_| group(rng)).collect();
        let extra = |code: u64, piece: usize| code >> (2 * piece) & 3;
        let suffices =
            |code: &u64| groups.iter().all(|group| group.iter().any(|&(piece, need)| extra(*code, piece) >= need));
        let sums = (0..1 << (2 * PIECES))
            .filter(suffices)
            .map(|code| (0..PIECES).map(|piece| extra(code, piece)).sum::<u64>());
        let least = sums.min().unwrap();
        let enough = rng.u64(..16);
        assert_eq!(hitting_set::least(groups, enough, &Budget::unlimited()), Ok(least.min(enough)), "seed {seed}");
    }
}
