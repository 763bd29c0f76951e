//! No column or attribute of an edge list that could change the answer is passed over.

use fewest::{Budget, Puzzle, Solver};
use fewest_testing::{json_of, optimum, solve_checked};

use super::graphs::{beside, trip};

/// From `a` to `z` it is 2 by the first lane, which is written from `z`, and 10 by the others.
fn triangle(name: &str, first: &str, others: &str) -> [String; 2] {
    let edge = |ends: &str, weight: u8, value: &str| format!("{ends} {{'weight': {weight}, '{name}': '{value}'}}\n");
    [
        format!("From,To,Length,{name}\nz,a,2,{first}\na,c,5,{others}\nc,z,5,{others}"),
        [edge("z a", 2, first), edge("a c", 5, others), edge("c z", 5, others)].concat(),
    ]
}

fn with(board: &str, data: &str) -> Result<Option<u64>, String> {
    beside(data, "p.toml", &format!("board = {{ {board} }}\nstart.A = 'a'\ngoal.A = 'z'"))
}

fn ignoring(name: &str, data: &str) -> Result<Option<u64>, String> {
    with(&format!("edges = 'data', ignore = ['{name}']"), data)
}

#[track_caller]
fn assert_refused(result: Result<Option<u64>, String>, cause: &str) {
    assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{result:?} lacks {cause}");
}

#[test]
fn direction_and_closure_are_obeyed_in_any_spelling() {
    for (name, first, others) in [
        ("One way", "yes", "no"),
        ("one-way (y/n)", "Y", ""),
        ("isOneWay", "TRUE", "FALSE"),
        ("ISONEWAY", "x", "-"),
        ("directed", "1.0", "0.0"),
        ("Einbahnstraße", "ja", "nein"),
        ("bidirectional", "0", "1"),
        ("two_way", "False", ""),
        ("Travel direction", "forward", "both"),
        ("dir", "->", "<->"),
        ("closed", "1", "0"),
        ("lane_blocked", "True", "None"),
        ("Out of service", "yes", ""),
        ("open", "no", "yes"),
        ("enabled", "false", ""),
        ("In service", "N", "Y"),
        ("Status", "Closed", "OK"),
        ("loaded", "true", ""),
    ] {
        for data in triangle(name, first, others) {
            assert_eq!(trip(&data), Ok(Some(10_000)), "{data}");
            assert_eq!(ignoring(&name.to_lowercase(), &data), Ok(Some(2000)), "{data}");
        }
    }
    assert_eq!(trip("z a {'weight': 2, 'oneway': np.True_}\na z {'weight': 7}"), Ok(Some(7000)));
    assert_eq!(trip("from,to,length,direction\nz,a,2,backward"), Ok(Some(2000)));
    assert_eq!(trip("from,to,length,closed\na,z,,yes\na,b,2,no"), Ok(None));
}

#[test]
fn what_is_in_doubt_is_refused_by_name() {
    for (name, first, others) in [
        ("oneway", "-1", "no"),
        ("direction", "north", "east"),
        ("direction", "1", "0"),
        ("status", "repairs", "open"),
        ("closed", "at night", "no"),
        ("open", "", "x"),
        ("two way", "", "yes"),
        ("not_closed", "no", "yes"),
        ("closed until", "May", ""),
        ("reversible", "no", "yes"),
        ("access", "no", "yes"),
        ("no_entry", "1", "0"),
        ("oneway:agv", "yes", "no"),
        ("type", "one-way", "aisle"),
        ("note", "Closed for repairs", ""),
        ("loaded", "pallets", ""),
        ("speed", "slow", ""),
        ("cost", "20", "5"),
    ] {
        for data in triangle(name, first, others) {
            assert_refused(trip(&data), &format!("`{name}` cannot be obeyed"));
            assert_eq!(ignoring(name, &data), Ok(Some(2000)), "{data}");
        }
    }
    assert_refused(trip("from,to,oneway,direction\na,z,yes,both"), "data:2:1: `direction` cannot be obeyed");
    assert_refused(trip("a,z,2,closed"), "`column 4` cannot be obeyed");
    assert_refused(trip("z a 2 True"), "add a header");
}

#[test]
fn other_columns_play_no_part() {
    for (name, first, others) in [
        ("colour", "red", "blue"),
        ("door", "closed", "open"),
        ("door", "yes", "no"),
        ("floor", "2", "3"),
        ("block", "B", "C"),
        ("enclosed", "yes", "no"),
        ("name", "Enclosed yard", "Main hall"),
        ("distance", "70", "1"),
    ] {
        for data in triangle(name, first, others) {
            assert_eq!(trip(&data), Ok(Some(2000)), "{data}");
        }
    }
    assert_eq!(trip("edge_id,from,to\n7,a,z"), Ok(Some(1)));
    assert_eq!(with("edges = [{ from = 'a', to = 'z', colour = 'red' }], ignore = 'colour'", ""), Ok(Some(1)));
}

#[test]
fn a_two_way_lane_among_arcs_may_have_a_row_for_each_direction() {
    let arcs = |rows: &str| with("arcs = 'data'", &format!("from,to,length,oneway,closed\n{rows}"));
    assert_eq!(arcs("z,a,2,no"), Ok(Some(2000)));
    assert_eq!(arcs("z,a,2,no\na,z,7,no"), Ok(Some(7000)));
    assert_eq!(arcs("z,a,2,no\na,z,2,no,yes"), Ok(None));
    assert_eq!(arcs("z,a,2,\na,z,7,\nb,a,1,yes"), Ok(Some(7000)));
    assert_refused(arcs("z,a,2,\nb,a,1,yes"), "`oneway` cannot be obeyed from `z` to `a`");
}

#[test]
fn numbers_are_the_lengths_or_are_refused_where_no_length_is_named() {
    let both = |name: &str| {
        [
            format!("from,to,{name}\na,z,100\na,c,1\nc,z,1"),
            format!("a z {{'{name}': 100}}\na c {{'{name}': 1}}\nc z {{'{name}': 1}}"),
        ]
    };
    for data in ["distance", "Dist", "Length (m)", "length_km", "metres", "cost"].into_iter().flat_map(both) {
        assert_eq!(trip(&data), Ok(Some(2000)), "{data}");
    }
    for name in ["time", "weight_kg", "d", "grid"] {
        for data in both(name) {
            assert_refused(trip(&data), &format!("`{name}` cannot be obeyed from `a` to `z`: it holds numbers"));
            assert_eq!(ignoring(name, &data), Ok(Some(1)));
        }
    }
    assert_refused(trip("from,to,span\na,z,12 m"), "it holds numbers");
    assert_refused(trip("from,to,distance,cost\na,z,2,3"), "differ");
    assert_eq!(trip("a z {'weight': 5}\na c {}\nc z {}"), Ok(Some(2000)));
    assert_refused(trip("a z {'length': 5}\na c {}\nc z {}"), "all lanes have one");
}

#[test]
fn the_keys_of_a_lane_are_columns_too() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data"), "from;to;length;Speed;wait\na;b;2;0,5;\nb;z;1;;3").unwrap();
    std::fs::write(folder.path().join("p.toml"), "board.edges = 'data'\nstart.A = 'a'\ngoal.A = 'z'").unwrap();
    let puzzle = Puzzle::load(folder.path().join("p.toml")).unwrap();
    assert_eq!(optimum(&solve_checked(&puzzle)), Some(3000));
    let options = fewest::Options { schedule: true, ..Default::default() };
    assert!(json_of(&Solver::new(options).solve(&puzzle, &Budget::unlimited())).contains(r#""makespan":8,"#));
    let curved = "arcs = 'data', xy = { a = [0, 0], z = [4, 3] }";
    assert_eq!(with(curved, "a z {'via': [(0, 3)]}"), Ok(Some(7000)));
    assert_eq!(with("edges = 'data', vehicle = 'tug'", "from,to,vehicle\na,z,fork\na,b,tug\nb,z,"), Ok(Some(2)));
}

#[test]
fn names_that_are_likely_one_are_refused() {
    for (data, cause) in [
        ("a,hall,2\nHall,z,3\na,z,50", "data:2:1: the cells `hall` and `Hall`"),
        ("a,Süd,2\nSÜD,z,3\na,z,50", "`Süd` and `SÜD`"),
        ("a,3,2\n3.0,z,3\na,z,50", "`3` and `3.0`"),
    ] {
        assert_refused(trip(data), cause);
        assert_eq!(ignoring("spelling", data), Ok(Some(50_000)));
    }
    assert_refused(with("edges = 'data', arcs = [['Hall', 'z']]", "a hall"), "`hall` and `Hall`");
    assert_eq!(with("edges = [['a', 'A'], ['A', 'z']]", ""), Ok(Some(2)));
    assert_refused(trip("a,Dock #1\nz,Dock #2"), "data:2:8: without what follows `#`");
    assert_refused(trip("from,to,length\na,#3,1\n#3,z,1\na,z,9"), "data:3:1: `#3` is a cell");
}

#[test]
fn two_columns_may_have_a_header() {
    let between = |data: &str, start: &str, goal: &str| {
        beside(data, "p.toml", &format!("board.edges = 'data'\nstart.A = '{start}'\ngoal.A = '{goal}'"))
    };
    assert_refused(between("from,to\n0, 1\n1, 2", "from", "to"), "`from` is no cell");
    assert_eq!(between("To,From\n0, 1\nTo,From\n1, 2", "0", "2"), Ok(Some(2)));
    assert_eq!(between("source target\ntarget sink", "source", "sink"), Ok(Some(2)));
    assert_eq!(between("source target 3\ntarget sink 4", "source", "sink"), Ok(Some(7000)));
}
