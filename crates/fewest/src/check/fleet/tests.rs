use std::sync::Arc;

use fastrand::Rng;

use super::{Doubt, Proof, confirm, hitting_set};
use crate::answer::evidence::fleet::{Fleet, Group, Member, Prices};
use crate::budget::Budget;
use crate::check::scope;
use crate::puzzle::{Board, Cell, Count, Finite, Goal, Rule, Setup};
use crate::testing::brute_force;

/// The bound that the evidence proves, or why it is false.
pub(crate) fn proved(puzzle: &Finite, evidence: &Fleet) -> Result<u64, String> {
    match scope::require(puzzle.features(), scope::of(&evidence.clone().into()).unwrap())
        .and_then(|()| confirm(puzzle, evidence, &Budget::unlimited()))
    {
        Ok(Proof::Bound(bound)) => Ok(bound.to_i64().unwrap() as u64),
        Err(Doubt::False(why) | Doubt::Unchecked(why)) => Err(why),
        other => panic!("{other:?}"),
    }
}

fn stated(start: &str, goal: &str) -> Setup {
    let marks = |text: &str| -> Vec<(char, Cell)> {
        let row = |(y, row): (usize, &str)| {
            row.chars().enumerate().map(|(x, mark)| (mark, (x, y).into())).collect::<Vec<_>>()
        };
        text.split('/').enumerate().flat_map(row).collect()
    };
    let rows: Vec<&[u8]> = start.split('/').map(str::as_bytes).collect();
    let mut setup = Setup::new(Board::grid(rows[0].len(), rows.len(), |x, y| rows[y][x] != b'#').unwrap());
    let spare: Vec<Cell> = marks(goal).into_iter().filter(|mark| mark.0 == '?').map(|mark| mark.1).collect();
    for (label, cell) in marks(start).into_iter().filter(|mark| mark.0.is_alphabetic()) {
        setup.start(&label.to_string(), cell);
        if !goal.contains(label) {
            setup.goal(&label.to_string(), Goal::AnyOf(spare.clone()));
        }
    }
    for (label, cell) in marks(goal).into_iter().filter(|mark| mark.0.is_alphabetic()) {
        setup.goal(&label.to_string(), Goal::At(cell));
    }
    setup
}

pub(crate) fn diagram(start: &str, goal: &str) -> Arc<Finite> {
    stated(start, goal).build().unwrap().finite().unwrap()
}

/// Up to five pebbles on a small grid or graph, with labels that may repeat and goals that may be free.
pub(crate) fn crowded(rng: &mut Rng, most_labels: usize) -> Arc<Finite> {
    let (mut setup, mut cells): (Setup, Vec<Cell>) = if rng.u8(..3) == 0 {
        let len = rng.u32(4..=9);
        let mut edges: Vec<_> = (1..len).map(|cell| (cell, rng.u32(..cell))).skip(usize::from(len == 7)).collect();
        edges.extend((0..rng.u8(..5)).map(|_| (rng.u32(..len), rng.u32(..len))));
        let board = Board::graph(
            edges.iter().map(|(a, b)| (a.to_string(), b.to_string())),
            (0..len).map(|cell| cell.to_string()),
        );
        (Setup::new(board), (0..len).map(Cell::from).collect())
    } else {
        let (width, height) = rng.choice([(3, 2), (4, 2), (5, 2), (3, 3), (4, 3)]).unwrap();
        let walls: Vec<_> = (0..rng.u8(..3)).map(|_| (rng.usize(..width), rng.usize(..height))).collect();
        let mut setup = Setup::new(Board::grid(width, height, |x, y| !walls.contains(&(x, y))).unwrap());
        setup.rule(Rule::named(rng.choice(["step", "step", "step", "step", "king", "knight"]).unwrap()).unwrap());
        (
            setup,
            (0..width * height)
                .map(|i| (i % width, i / width))
                .filter(|cell| !walls.contains(cell))
                .map(Cell::from)
                .collect(),
        )
    };
    let pieces = rng.usize(2..=5.min(cells.len() - 1));
    let labels: Vec<usize> = (0..pieces).map(|_| rng.usize(..most_labels)).collect();
    rng.shuffle(&mut cells);
    labels.iter().zip(&cells).for_each(|(label, cell)| _ = setup.start(&label.to_string(), cell.clone()));
    rng.shuffle(&mut cells);
    let (is_loose, docks) = (rng.bool(), &cells[..rng.usize(pieces..=cells.len())]);
    for label in (0..most_labels).filter(|label| labels.contains(label)) {
        let own = labels.iter().zip(&cells).filter(|(other, _)| **other == label).map(|(_, cell)| cell.clone());
        let goals: Vec<Goal> = match if is_loose { rng.u8(..4) } else { 0 } {
            0 => own.map(Goal::At).collect(),
            1 => own.map(|cell| if rng.bool() { Goal::OneFree } else { Goal::At(cell) }).collect(),
            2 => vec![Goal::AnyOf(own.chain(cells.iter().filter(|_| rng.u8(..4) == 0).cloned()).collect())],
            _ => vec![Goal::AnyOf(docks.to_vec())],
        };
        goals.into_iter().for_each(|goal| _ = setup.goal(&label.to_string(), goal));
    }
    setup.build().unwrap().finite().unwrap()
}

/// Two pieces pass in a corridor with one side cell, which costs either of them 2.
const CORRIDOR: (&str, &str) = ("a...b/##.##", "b...a/##.##");

fn passing(change: impl FnOnce(&mut u64, &mut u64, &mut Group)) -> Fleet {
    let member = |piece: &str, x: u32| Member { piece: piece.into(), start: (x, 0).into(), allowance: 1 };
    let cells = (0..5).map(|x| (x, 0).into()).collect();
    let (mut distances, mut extra) = (8, 2);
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
    let (mut runs, mut rooks, mut kings) =
        (stated(CORRIDOR.0, CORRIDOR.1), stated(CORRIDOR.0, CORRIDOR.1), stated(CORRIDOR.0, CORRIDOR.1));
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
    let (mut with_prices, mut with_groups) = (0, 0);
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

            let member = |piece: &crate::puzzle::Piece<u32>| {
                let (name, start) = (puzzle.setting.name(piece.label).clone(), puzzle.board.name(piece.start));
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
    assert!(with_prices > 3000 && with_groups > 300, "{with_prices} {with_groups}");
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
        let (least, enough) = (sums.min().unwrap(), rng.u64(..16));
        assert_eq!(hitting_set::least(groups, enough, &Budget::unlimited()), Ok(least.min(enough)), "seed {seed}");
    }
}
