use fastrand::Rng;

use super::{Sweep, Terms};
use crate::budget::Budget;
use crate::plain;
use crate::puzzle::{Finite, Rule};
use crate::solve::fleet::model::Model;
use crate::solve::fleet::plan::reservations::Timetable;
use crate::solve::fleet::plan::route::{from_steps, to_steps};
use crate::solve::fleet::plan::router::Router;
use crate::solve::fleet::plan::sipp::Exact;
use crate::solve::fleet::tests::{MILLISECOND, built, hall, model_of, solve};

/// Calls `test` with shuffled plans for steppers, for labels that repeat, and for kings.
fn on_crowded_timetables(mut test: impl FnMut(&Finite, &Model, &mut Timetable, &mut Router<'_>)) {
    let budget = Budget::unlimited();
    for (seed, labels, rule) in [(0, 70, "step"), (1, 70, "step"), (2, 25, "step"), (3, 70, "king")] {
        let mut setup = hall(12, 70, labels, seed);
        setup.rule(Rule::named(rule).unwrap());
        let puzzle = built(setup);
        let (model, steps) = (model_of(&puzzle), solve(&puzzle, 100 * MILLISECOND).plan.unwrap());
        let mut timetable = Timetable::new(&model, &budget).unwrap();
        timetable.follow(&model, &from_steps(&model, &steps, &budget).unwrap(), &budget).unwrap();
        let mut router = Router::new(Rng::with_seed(seed), 0, &budget).unwrap();
        router.shuffle(&model, &mut timetable).unwrap();
        test(&puzzle, &model, &mut timetable, &mut router);
    }
}

#[test]
fn a_full_sweep_is_no_worse_than_the_old_route_and_no_better_than_the_exact_one() {
    let mut detours = 0;
    on_crowded_timetables(|_, model, timetable, router| {
        let effort = &mut router.effort;
        let (mut sweep, mut exact) = (Sweep::new(effort.budget).unwrap(), Exact::new(effort.budget).unwrap());
        for piece in model.pieces() {
            let old = timetable.remove(model, piece).unwrap();
            let terms = Terms { allowance: 30, toll: 31, most: 30, spared: &[], beam: usize::MAX };
            let swept = sweep.route(model, timetable, piece, &terms, effort).unwrap().unwrap();
            let least = exact.route(model, timetable, piece, 30, effort).unwrap().unwrap().extra;
            assert!((least..=old.extra).contains(&swept.extra) && timetable.admits(model, piece, &swept));
            detours += usize::from(swept.extra > 0);
            timetable.add(model, piece, old).unwrap();
        }
    });
    assert!(detours > 10, "{detours}");
}

#[test]
fn a_tolled_route_keeps_its_allowance_and_fits_once_its_blockers_are_out() {
    let mut tolled = 0;
    on_crowded_timetables(|_, model, timetable, router| {
        let mut sweep = Sweep::new(router.effort.budget).unwrap();
        for piece in model.pieces().filter(|&piece| timetable.extra(piece) > 0).collect::<Vec<_>>() {
            let (before, allowance) = (timetable.routes.clone(), timetable.extra(piece) - 1);
            timetable.remove(model, piece);
            let terms = Terms { allowance, toll: 2, most: allowance + 12, spared: &[], beam: 3 };
            let route = sweep.route(model, timetable, piece, &terms, &mut router.effort).unwrap().unwrap();
            let blockers = timetable.blockers(&route);
            assert_eq!(timetable.admits(model, piece, &route), blockers.is_empty());
            blockers.iter().for_each(|&blocker| drop(timetable.remove(model, blocker)));
            assert!(route.extra <= allowance && timetable.admits(model, piece, &route));
            tolled += usize::from(!blockers.is_empty());
            timetable.follow(model, &before, router.effort.budget).unwrap();
        }
    });
    assert!(tolled > 10, "{tolled}");
}

#[test]
fn slots_stay_true_as_routes_come_and_go() {
    on_crowded_timetables(|puzzle, model, timetable, router| {
        for piece in model.pieces().cycle().take(300) {
            let allowance = timetable.remove(model, piece).unwrap().extra;
            assert!(router.insert_exactly(model, timetable, piece, (allowance, allowance), &|_| u32::MAX).unwrap());
        }
        let rows = |timetable: &Timetable| -> Vec<u64> {
            (0..model.graph().len() as u32).flat_map(|cell| timetable.slots.busy(cell)).copied().collect()
        };
        let kept = rows(timetable);
        timetable.cut_into_slots(timetable.rounds, &mut router.effort).unwrap();
        assert!(!kept.is_empty() && kept == rows(timetable));
        assert_eq!(plain::replay(puzzle, &to_steps(model, &timetable.routes)), Ok(timetable.moves() as u64));
    });
}
