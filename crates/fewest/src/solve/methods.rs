//! The one list of methods, in the order in which they are started. The soak takes each from here.

use super::pebbles::{construct, feasibility, improve, pair, retrieval};
use super::portfolio::Entry;
use super::{fleet, riders, search, single, unbounded};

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
    construct::CONSTRUCT,
    riders::RIDERS,
    fleet::FLEET,
    improve::IMPROVE,
    unbounded::WINDOW,
    unbounded::PLAIN_SEARCH,
];
