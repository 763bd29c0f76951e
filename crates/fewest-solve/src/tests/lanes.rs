use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::plain::replay;
use fewest_model::puzzle::{Count, Lanes, Puzzle, Setup};
use fewest_pebbles::construct::plan_on_lanes;
use fewest_testing::{brute_force, check_text, json_of, optimum, puzzle, random_site, solve_checked};

/// Every way to join four cells one way, both ways or not at all, with two pieces that must pass each other.
#[test]
fn every_digraph_on_four_cells_agrees_with_brute_force() {
    let names = ["a", "b", "c", "d"];
    let mut possible = 0;
    let pairs: Vec<_> = (0..16).map(|pair| (pair / 4, pair % 4)).filter(|(from, to)| from != to).collect();
    for arcs in 1..1u32 << 12 {
        let mut lanes = Lanes::default();
        for name in names.iter() {
            lanes.cell(name);
        }
        for (bit, &(from, to)) in (0..).zip(&pairs).filter(|(bit, _)| arcs >> bit & 1 == 1) {
            lanes.arc(names[from], names[to], f64::from(1 + bit * bit % 7) / 4.0);
        }
        let mut setup = Setup::new(lanes.build().unwrap());
        setup.piece("x", "a", "b").piece("y", "b", "a").count(Count::ALL[arcs as usize % 3]);
        let puzzle = setup.build().unwrap();
        let least = brute_force(&*puzzle.finite().unwrap());
        assert_eq!(optimum(&solve_checked(&puzzle)), least, "{arcs}");
        possible += usize::from(least.is_some());
    }
    assert!((1500..4000).contains(&possible), "{possible}");
}

#[test]
fn a_strongly_connected_site_has_a_plan_if_its_two_way_graph_has() {
    let mut planned = 0;
    for seed in 0..4000 {
        let site = random_site(&mut Rng::with_seed(seed)).finite().unwrap();
        let is_fixed = site.pieces.iter().all(|piece| piece.goal.fixed().is_some());
        if is_fixed && site.two_way().is_some() && site.is_as_good_as_two_way() {
            let plan = plan_on_lanes(&site, &Budget::unlimited()).unwrap();
            assert_eq!(
                plan.map(|steps| replay(&*site, &steps).unwrap()).is_some(),
                brute_force(&*site).is_some(),
                "{seed}"
            );
            planned += 1;
        }
    }
    assert!(planned > 1000, "{planned}");
}

#[test]
fn a_proof_for_one_way_lanes_is_false_for_two_way_ones() {
    let on = |key: &str, ends: &str| -> Puzzle {
        puzzle(&format!("board.{key} = [['a', 'b', 1], ['b', 'c', 1], ['c', 'a', 1], ['c', 'd', 2]]\n{ends}"))
    };
    for (ends, said) in [
        ("start.cart = 'd'\ngoal.cart = 'a'", "`cart` on d cannot reach its goal"),
        ("start.x = ['a', 'd']\ngoal.x = ['a', 'b']", "`x` on d cannot reach its goal"),
        ("start = { x = 'b', y = 'd' }\ngoal = { x = 'a', y = 'd' }", "add up to 2 units of length"),
    ] {
        let answer = solve_checked(&on("arcs", ends));
        let is_search = answer.reason.kind() == "search";
        assert!(is_search || answer.reason.to_string().contains(said), "{}", answer.reason);
        assert_eq!(check_text(&on("edges", ends), &json_of(&answer)).ruling(), Ruling::False, "{ends}");
    }
}

#[test]
fn a_solves_own_text_is_verified() {
    for seed in 0..300 {
        let site = random_site(&mut Rng::with_seed(seed));
        let mut text = Vec::new();
        solve_checked(&site).write_text(&site, None, &mut text).unwrap();
        assert_eq!(check_text(&site, str::from_utf8(&text).unwrap()).ruling(), Ruling::Verified, "{seed}");
    }
}
