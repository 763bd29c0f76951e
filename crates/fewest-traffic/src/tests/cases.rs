//! Small sites on which the right moves are plain to see.

use std::time::Duration;

use fastrand::Rng;
use fewest_model::answer::Move;
use fewest_model::puzzle::{Place, TripStop};

use super::{parse, traffic};
use crate::{Traffic, TrafficOptions};

fn written(moves: &[Move]) -> String {
    let written =
        |one: &Move| format!("{}:{}", one.piece, one.lane.as_deref().map_or(one.to.to_string(), str::to_owned));
    moves.iter().map(written).collect::<Vec<_>>().join(" ")
}

/// Releases at each whole time from `start` on, with each move over by the next. Returns the moves.
fn run(traffic: &mut Traffic, start: u32, steps: u32) -> Vec<Move> {
    let mut all = Vec::new();
    for now in (start..start + steps).map(f64::from) {
        for one in traffic.release(now, 1).unwrap() {
            traffic.arrived(&one.piece, now).unwrap();
            all.push(one);
        }
    }
    all
}

const RING: &str = "board = { edges = [['a', 'b'], ['b', 'c'], ['c', 'd'], ['d', 'e'], ['e', 'a'], ['c', 'bay']] }\n";

#[test]
fn ready_and_waits_hold_moves_back_to_the_instant() {
    let mut traffic = traffic(&format!(
        "{RING}start = {{ v = 'a' }}\nready = {{ v = 2 }}\nstops = {{ v = [{{ at = 'a', wait = 1 }}, {{ at = 'b', wait = 0.2 }}, 'c', 'd'] }}"
    ));
    assert_eq!(traffic.stops("v").unwrap().len(), 3);
    assert_eq!(written(&traffic.release(0.0, 9).unwrap()), "");
    assert_eq!(written(&traffic.release(2.999, 9).unwrap()), "");
    assert_eq!(written(&traffic.release(3.0, 9).unwrap()), "v:b");
    assert_eq!(written(&traffic.route("v").unwrap()), "v:c v:d");
    traffic.arrived("v", 4.1004).unwrap();
    assert_eq!(written(&traffic.release(4.3, 9).unwrap()), "");
    assert_eq!(written(&traffic.release(4.3004, 9).unwrap()), "v:c v:d");
}

#[test]
fn a_stop_counts_from_the_end_of_the_released_moves() {
    let mut traffic = traffic(&format!("{RING}start = {{ v = 'a' }}\nstops = {{ v = ['c'] }}"));
    assert_eq!(written(&traffic.release(0.0, 9).unwrap()), "v:b v:c");
    traffic.send("v", [TripStop::at("b")]).unwrap();
    traffic.arrived("v", 1.0).unwrap();
    traffic.arrived("v", 2.0).unwrap();
    assert_eq!(traffic.stops("v").unwrap(), [TripStop::at("b")]);
}

#[test]
fn the_lane_follows_from_loads_costs_speeds_and_waits() {
    for (first, keys, taken) in [
        ("", "", "one"),
        (", loaded = true", "", "two"),
        (", loaded = true", "loaded = ['v']", "one"),
        (", cost = 20", "", "two"),
        (", speed = 0.25", "", "two"),
        (", speed = 0.25", "speed = 0.2", "one"),
        (", wait = 10", "", "two"),
    ] {
        let arcs = format!(
            "{{ from = 'a', to = 'b', id = 'one', length = 2{first} }}, {{ from = 'a', to = 'b', id = 'two', length = 3 }}"
        );
        let mut traffic =
            traffic(&format!("board = {{ arcs = [{arcs}] }}\nstart = {{ v = 'a' }}\nstops = {{ v = ['b'] }}\n{keys}"));
        assert_eq!(written(&traffic.release(0.0, 1).unwrap()), format!("v:{taken}"), "{first} {keys}");
    }
}

#[test]
fn a_station_stands_for_its_cells_in_a_stop_and_in_a_closure() {
    let board = RING.replace("] }", "], stations = { Dock = ['b', 'd'] } }");
    let mut traffic = traffic(&format!("{board}start = {{ v = 'a' }}"));
    traffic.send("v", [TripStop::at("Dock")]).unwrap();
    traffic.close("Dock").unwrap();
    assert_eq!(traffic.stuck()["v"], "`v` cannot reach `Dock`: every way there is closed");
    traffic.open("d").unwrap();
    assert_eq!(written(&run(&mut traffic, 0, 5)), "v:e v:d");
}

#[test]
fn others_go_round_a_halt_and_say_why_if_they_cannot() {
    let mut traffic = traffic(&format!("{RING}start = {{ v = 'a', w = 'b' }}\nstops = {{ v = ['bay'], w = ['a'] }}"));
    traffic.halt("w").unwrap();
    traffic.close(Place::lane("e", "d")).unwrap();
    assert_eq!(run(&mut traffic, 0, 3), []);
    assert_eq!(
        traffic.stuck().into_values().collect::<Vec<_>>(),
        ["`v` cannot reach `bay`: `w` is in the way, and is halted", "`w` is halted"]
    );
    traffic.open(Place::lane("d", "e")).unwrap();
    assert_eq!(written(&run(&mut traffic, 3, 9)), "v:e v:d v:c v:bay");
    traffic.resume("w").unwrap();
    assert_eq!(written(&run(&mut traffic, 12, 9)), "w:a");
    assert!(traffic.stuck().is_empty());
}

#[test]
fn a_vehicle_that_cannot_be_passed_is_named() {
    let mut traffic = traffic("start = 'A.B.#.'\nstops = { A = ['d1'], B = ['f1'] }");
    assert_eq!(run(&mut traffic, 0, 3), []);
    assert_eq!(
        traffic.stuck().into_values().collect::<Vec<_>>(),
        [
            "`A` cannot reach `[3, 0]`: `B` cannot make way",
            "`B` cannot reach `[5, 0]`: no lane that it may take leads there"
        ]
    );
}

#[test]
fn an_idle_vehicle_makes_way_where_it_can_come_back() {
    let board = "board = { edges = [['a', 'b'], ['b', 'c'], ['c', 'd'], ['d', 'e']], arcs = [['b', 'pit']] }";
    let mut traffic = traffic(&format!("{board}\nstart = {{ v = 'a', w = 'b' }}\nstops = {{ v = ['d'] }}"));
    let moves = run(&mut traffic, 0, 9);
    assert!(traffic.stops("v").unwrap().is_empty() && !written(&moves).contains("pit"), "{}", written(&moves));
}

#[test]
fn crowds_make_way() {
    // A dead end full of idle vehicles, and a board with one hole.
    for (start, stop) in [("ABCDE...X/#####.###/.........", "a3"), ("XABC/DEFG/HIJK/LMN.", "d1")] {
        let mut traffic = traffic(&format!("start = '{start}'\nstops = {{ X = ['{stop}'] }}"));
        run(&mut traffic, 0, 100);
        assert_eq!(traffic.stops("X").unwrap(), [], "{:?}", traffic.stuck());
    }
}

#[test]
fn lanes_on_either_side_of_a_cell_are_driven_at_once() {
    let xy = "a = [0, 0], b = [4, 0], c = [0, 1.2], d = [4, 1.2], mid = [2, 0.6]";
    let board = format!("board = {{ cells = ['mid'], edges = [['a', 'b'], ['c', 'd']], xy = {{ {xy} }} }}");
    let mut traffic =
        traffic(&format!("{board}\nclearance = 1\nstart = {{ v = 'a', w = 'c' }}\nstops = {{ v = ['b'], w = ['d'] }}"));
    assert_eq!(written(&traffic.release(0.0, 1).unwrap()), "v:b w:d");
}

#[test]
fn a_limit_that_is_too_short_for_one_route_only_delays_it() {
    let puzzle =
        parse("board = '150x150'\nstart = { A = [0, 0], B = [149, 149] }\nstops = { A = [[149, 149]] }").unwrap();
    let mut traffic =
        Traffic::new(&puzzle, &TrafficOptions { time_limit: Some(Duration::ZERO), ..TrafficOptions::default() })
            .unwrap();
    assert_eq!(run(&mut traffic, 0, 1), []);
    run(&mut traffic, 1, 400);
    assert_eq!(traffic.stops("A").unwrap(), []);
}

#[test]
fn threads_change_no_move() {
    let puzzle =
        parse("board = '70x70'\nstart = { A = [0, 0], B = [9, 0] }\nstops = { A = [[9, 0], [5, 5]], B = [[0, 0]] }")
            .unwrap();
    let moves = |threads| {
        run(&mut Traffic::new(&puzzle, &TrafficOptions { time_limit: None, threads, seed: 0 }).unwrap(), 0, 30)
    };
    assert!(moves(1).len() >= 27);
    assert_eq!(moves(1), moves(3));
}

#[test]
fn memory_does_not_grow_and_a_call_without_news_plans_nothing() {
    let mut traffic = traffic("board = '20x20'\nstart = { A = [0, 0], B = [5, 5], C = [9, 0] }");
    let mut rng = Rng::with_seed(1);
    let mut orders = 0;
    for now in 0..2000 {
        for vehicle in ["A", "B", "C"] {
            if traffic.stops(vehicle).unwrap().is_empty() {
                traffic.send(vehicle, [TripStop::at((rng.u32(..20), rng.u32(..20)))]).unwrap();
                orders += 1;
            }
        }
        run(&mut traffic, now, 1);
        assert!(traffic.planner.table_count() < 80);
        assert_eq!(traffic.plan.bookings.span_count(), 3 + traffic.plan.move_count());
    }
    assert!(orders > 300);
    traffic.release(2000.0, 1).unwrap();
    let floor = traffic.plan.floor;
    assert_eq!((traffic.release(9000.0, 1).unwrap(), traffic.plan.floor), (vec![], floor));
}
