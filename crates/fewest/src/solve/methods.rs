//! The one list of methods, in the order in which they are started. The soak takes each from here.

use super::pebbles::{construct, feasibility, improve, pair, retrieval};
use super::portfolio::Entry;
use super::{fleet, gliders, goal_list, last_resort, riders, search, single, sliding, unbounded};

pub(super) const METHODS: &[Entry] = &[
    unbounded::CHECKERS,
    unbounded::INVARIANT,
    unbounded::ORDER,
    unbounded::APART,
    single::FLOOD,
    pair::PAIR,
    fleet::REACH,
    feasibility::FEASIBILITY,
    retrieval::RETRIEVAL,
    search::SEARCH,
    search::CHEAPEST,
    gliders::GLIDERS,
    sliding::SLIDING,
    sliding::DECOUPLED,
    sliding::BEAM,
    goal_list::ON_FINITE,
    goal_list::ON_OPEN,
    construct::CONSTRUCT,
    riders::RIDERS,
    fleet::FLEET,
    improve::IMPROVE,
    unbounded::WINDOW,
    last_resort::ON_OPEN,
    last_resort::ON_FINITE,
];
