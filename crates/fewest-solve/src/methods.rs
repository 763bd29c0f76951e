//! The one list of methods, in the order in which they are started. The soak takes each from here.

use fewest_boxes as boxes;
use fewest_fleet as fleet;
use fewest_lone::{counting, single, unbounded};
use fewest_pebbles::{construct, feasibility, improve, pair, retrieval};
use fewest_portfolio::Entry;

use super::{goal_list, open_search, searches};

pub(super) const METHODS: &[Entry] = &[
    unbounded::CHECKERS,
    unbounded::INVARIANT,
    unbounded::ORDER,
    counting::ON_OPEN,
    unbounded::APART,
    single::LEAPER,
    open_search::PLAIN,
    unbounded::WINDOW,
    single::FLOOD,
    pair::PAIR,
    counting::ON_FINITE,
    counting::TURNS,
    counting::PASSES,
    fleet::REACH,
    feasibility::FEASIBILITY,
    retrieval::TREE,
    retrieval::RETRIEVAL,
    boxes::PROOF,
    boxes::PLANNER,
    fewest_pegs::SEARCH,
    fewest_pegs::BEAMS,
    searches::TOKENS,
    searches::CHEAPEST,
    fleet::JAM,
    fleet::CHEAPEST_ON_ROADS,
    searches::GLIDERS,
    searches::SLIDING,
    searches::DECOUPLED,
    searches::SLIDING_BEAMS,
    goal_list::ON_FINITE,
    goal_list::ON_OPEN,
    construct::CONSTRUCT,
    fleet::FLEET,
    fleet::SINGLE_LEAPS,
    improve::IMPROVE,
    searches::GENERAL,
    searches::GENERAL_BEAMS,
];
