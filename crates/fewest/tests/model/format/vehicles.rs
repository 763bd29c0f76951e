//! Bad input in the keys for vehicles.

use super::bad_input::refused;

const LANES: &str = "board.edges = [['a', 'b', 1], ['b', 'c', 2]]\n";
const PLACES: &str = "board.xy = { a = [0, 0], b = [0.5, 0], c = [2, 0] }\n";
const TRIP: &str = "start.p = 'a'\ngoal.p = 'c'\n";

#[test]
fn a_clearance_is_a_distance_between_places() {
    refused(&format!("{LANES}{PLACES}{TRIP}clearance = ^-1"), "`clearance` is `-1`, which is negative");
    refused(&format!("{LANES}{TRIP}clearance = ^1"), "needs a place in `xy` for every cell, and `a` has none");
    refused("start = 'A.'\ngoal = '.A'\nclearance = ^1", "`clearance` needs a graph");
}

#[test]
fn starts_and_fixed_goals_keep_their_distance() {
    let board = format!("{LANES}{PLACES}clearance = 1\n");
    refused(
        &format!("{board}start = {{ p = 'a', q = ^'b' }}\ngoal = {{ p = 'a', q = 'c' }}"),
        "`p` and `q` start on `a` and `b`, which are 0.5 apart, and the `clearance` is 1",
    );
    refused(
        &format!("{board}start = {{ p = 'a', q = 'c' }}\ngoal = {{ p = 'a', q = ^'b' }}"),
        "`p` and `q` end on `a` and `b`, which are 0.5 apart, and the `clearance` is 1",
    );
    refused(
        &format!("{LANES}exclusive = [['a', 'c']]\nstart = {{ p = 'a', q = ^'c' }}\ngoal = {{ p = 'a', q = 'b' }}"),
        "`p` and `q` start on `a` and `c`, which are in one zone of `exclusive`",
    );
}

#[test]
fn zones_turns_and_closures_name_known_cells_and_lanes() {
    for (key, cause) in [
        ("exclusive = [[^'z']]", "`exclusive`: `z` is no cell of the graph"),
        ("exclusive = [['b', ^['a', 'c']]]", "`exclusive`: no lane joins `a` and `c`"),
        ("keep_out.'*' = [^['a', 'c']]", "`keep_out`: no lane joins `a` and `c`"),
        ("board.no_turn = [^['a', 'b', 'z']]", "`no_turn`: `z` is no cell of the graph"),
        ("board.no_turn = [^['a', 'c', 'b']]", "`no_turn`: no lane goes from `a` to `c`"),
        ("loaded = [^'z']", "`loaded` has `z`, but the start has no such piece"),
    ] {
        refused(&format!("{LANES}{TRIP}{key}"), cause);
    }
    refused("start = 'A.'\ngoal = '.A'\nexclusive = [^['a1']]", "`exclusive` needs a graph");
}

#[test]
fn stations_and_vehicle_types_must_exist() {
    refused(
        &format!("{LANES}board.stations.Dock = ['b']\nstart.p = 'a'\ngoal.p = ^'Dok'"),
        "`Dok` is no cell or station of the graph; did you mean `Dock`?",
    );
    refused(
        &format!("board.edges = [{{ from = 'a', to = 'c', vehicle = 'tug' }}]\n{TRIP}board.vehicle = ^'tog'"),
        "unknown vehicle type `tog`: the board has `tug`",
    );
}

#[test]
fn a_change_of_level_has_a_length() {
    refused(
        &format!("board.edges = [^{{ from = 'a', to = 'c' }}]\nboard.xy = {{ a = [0, 0, 1], c = [0, 0, 2] }}\n{TRIP}"),
        "the lane from `a` to `c` changes the level, so it needs a `length`",
    );
    refused(
        &format!("board.edges = [['a', 'c']]\nboard.xy = {{ a = [0, 0, 1], ^c = [0, 0] }}\n{TRIP}"),
        "`c` has no level in `xy`",
    );
}
