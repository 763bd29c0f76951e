//! What is refused, and that a refusal changes nothing.

use fewest_base::error::Error;
use fewest_model::puzzle::{Place, TripStop};

use super::{parse, traffic};
use crate::{Traffic, TrafficOptions};

#[test]
fn a_puzzle_that_cannot_run_is_refused_by_name() {
    for (text, cause) in [
        ("start = 'A..'\nmoves = 'rook'", "rides"),
        ("start = 'AA.'\nblocks = true", "blocks"),
        ("start = 'A.B'\nalternate = ['A', 'B']", "turns"),
        ("start = 'AB.'\nmoves = ['step', 'push']", "pushes"),
        ("board = 'plane'\nstart = { A = [0, 0] }", "an endless or vast board"),
        ("start = 'A..'\ngoal = { A = { exit = 'c1' } }", "`exit`"),
        ("start = 'AA.'", "`A` has 2 pieces"),
    ] {
        let error = Traffic::new(&parse(text).unwrap(), &TrafficOptions::default()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_bad_call_names_its_cause_and_changes_nothing() {
    type Call = fn(&mut Traffic) -> Result<(), Error>;
    let calls: [(Call, &str); 14] = [
        (|traffic| traffic.send("adda", [TripStop::at("a")]), "did you mean `ada`?"),
        (|traffic| traffic.send("ada", [TripStop::at("a"), TripStop::at("x")]), "stop 2 of `ada` is no cell"),
        (|traffic| traffic.send("ada", [TripStop::at("a").wait(-1.0)]), "negative"),
        (|traffic| traffic.send("ada", [TripStop::any_of([0; 0])]), "has no cell"),
        (|traffic| traffic.send("ada", [TripStop::at("a").loaded(true)]), "`load_sets` cannot be obeyed"),
        (|traffic| traffic.send("box", [TripStop::at("a")]), "`box` has 2 pieces"),
        (|traffic| traffic.arrived("ben", 50.0), "`ben` holds no released move"),
        (|traffic| traffic.arrived("ada", 4.0), "runs backwards"),
        (|traffic| traffic.release(4.0, 1).map(drop), "runs backwards"),
        (|traffic| traffic.release(f64::NAN, 1).map(drop), "a number from 0"),
        (|traffic| traffic.release(50.0, 0).map(drop), "`ahead`"),
        (|traffic| traffic.halt("cal"), "no vehicle has the label `cal`"),
        (|traffic| traffic.close("x"), "`x` is no cell"),
        (|traffic| traffic.open(Place::lane("a", "c")), "no lane joins `a` and `c`"),
    ];
    let under_way = || {
        let mut traffic = traffic(
            "board = { edges = [['a', 'b'], ['b', 'c'], ['b', 'd'], ['d', 'e'], { from = 'e', to = 'f', load_sets = ['EPAL'] }] }
            start = { ada = 'a', ben = 'c', box = ['e', 'f'] }
            moves = { box = 'none' }
            stops = { ada = ['d', 'a'] }",
        );
        assert_eq!(traffic.release(5.0, 1).unwrap().len(), 1);
        traffic
    };
    let sequel = |mut traffic: Traffic| {
        traffic.arrived("ada", 6.0).unwrap();
        (traffic.stops("ada").unwrap(), traffic.release(6.0, 9).unwrap())
    };
    for (call, cause) in calls {
        let mut traffic = under_way();
        let error = call(&mut traffic).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(sequel(traffic), sequel(under_way()));
    }
}
