use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::plain;
use fewest_model::puzzle::{Finite, Rule};

use super::{BitSipp, Terms};
use crate::model::Model;
use crate::plan::reservations::ReservationTable;
use crate::plan::route::{from_steps, to_steps};
use crate::plan::router::Router;
use crate::plan::sipp::{Limits, Sipp};
use crate::tests::{MILLISECOND, built, hall, model_of, solve};

/// Calls `test` with shuffled plans for steppers, for labels that repeat, and for kings.
fn on_crowded_tables(mut test: impl FnMut(&Finite, &Model, &mut ReservationTable, &mut Router<'_>)) {
    let budget = Budget::unlimited();
    for (seed, labels, rule) in [(0, 70, "step"), (1, 70, "step"), (2, 25, "step"), (3, 70, "king")] {
        let mut setup = hall(12, 70, labels, seed);
        setup.rule(Rule::named(rule).unwrap());
        let puzzle = built(setup);
        let model = model_of(&puzzle);
        let steps = solve(&puzzle, 100 * MILLISECOND).steps().unwrap().to_vec();
        let mut table = ReservationTable::new(&model, &budget).unwrap();
        table.follow(&model, &from_steps(&puzzle, &model, &steps, &budget).unwrap(), &budget).unwrap();
        let mut router = Router::new(Rng::with_seed(seed), 0, &budget).unwrap();
        router.shuffle(&model, &mut table).unwrap();
        test(&puzzle, &model, &mut table, &mut router);
    }
}

#[test]
fn the_bit_parallel_route_is_no_worse_than_the_old_one_and_no_better_than_the_exact_one() {
    let mut detours = 0;
    on_crowded_tables(|_, model, table, router| {
        let effort = &mut router.effort;
        let mut bit_sipp = BitSipp::new(effort.budget).unwrap();
        let mut sipp = Sipp::new(effort.budget).unwrap();
        for piece in model.pieces() {
            let old = table.remove(model, piece).unwrap();
            let terms = Terms { allowance: 30, penalty: 31, most: 30, spared: &[], beam: usize::MAX };
            let quick = bit_sipp.route(model, table, piece, &terms, effort).unwrap().unwrap();
            let least = sipp.route(model, table, piece, 30, effort).unwrap().unwrap().extra;
            assert!((least..=old.extra).contains(&quick.extra) && table.admits(model, piece, &quick));
            detours += usize::from(quick.extra > 0);
            table.add(model, piece, old).unwrap();
        }
    });
    assert!(detours > 0, "no route made a detour");
}

#[test]
fn a_route_with_penalties_keeps_its_allowance_and_fits_once_its_blockers_are_out() {
    let mut with_blockers = 0;
    on_crowded_tables(|_, model, table, router| {
        let mut bit_sipp = BitSipp::new(router.effort.budget).unwrap();
        for piece in model.pieces().filter(|&piece| table.extra(piece) > 0).collect::<Vec<_>>() {
            let before = table.routes.clone();
            let allowance = table.extra(piece) - 1;
            let old = table.remove(model, piece).unwrap();
            let terms = Terms { allowance, penalty: 2, most: allowance + 12, spared: &[], beam: 3 };
            let Some(route) = bit_sipp.route(model, table, piece, &terms, &mut router.effort).unwrap() else {
                table.add(model, piece, old).unwrap();
                continue;
            };
            let blockers = table.blockers(&route);
            assert_eq!(table.admits(model, piece, &route), blockers.is_empty());
            for &blocker in blockers.iter() {
                table.remove(model, blocker);
            }
            assert!(route.extra <= allowance && table.admits(model, piece, &route));
            with_blockers += usize::from(!blockers.is_empty());
            table.follow(model, &before, router.effort.budget).unwrap();
        }
    });
    assert!(with_blockers > 0, "no route ran through anybody");
}

#[test]
fn slots_stay_true_as_routes_come_and_go() {
    on_crowded_tables(|puzzle, model, table, router| {
        for piece in model.pieces().cycle().take(300) {
            let allowance = table.remove(model, piece).unwrap().extra;
            assert!(
                router
                    .insert_exactly(model, table, piece, Limits { allowance, most: allowance }, &|_| u64::MAX)
                    .unwrap()
            );
        }
        let rows = |table: &ReservationTable| -> Vec<u64> {
            (0..model.cells() as u32).flat_map(|cell| table.slots.busy(cell)).copied().collect()
        };
        let kept = rows(table);
        table.cut_into_slots(table.rounds, &mut router.effort).unwrap();
        assert!(!kept.is_empty() && kept == rows(table));
        assert_eq!(plain::replay(puzzle, &to_steps(model, &table.routes)), Ok(table.moves() as u64));
    });
}
