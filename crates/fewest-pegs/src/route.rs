//! Turns the positions that a search went through into moves on the real board, hop by hop.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use fewest_base::budget::{Budget, Stop};
use rustc_hash::FxHashMap;

use crate::game::{Game, Hop};
use crate::moves::Moves;
use crate::set::{Bits, Set};
use crate::symmetry::Canon;

/// The hops of one move.
pub type Route = Vec<Hop>;

/// The moves from the start through positions that have these keys.
pub fn through<B: Bits>(
    game: &Game,
    moves: &Moves<B>,
    canon: &Canon<B>,
    keys: impl Iterator<Item = B>,
    budget: &Budget,
) -> Result<Vec<Route>, Stop> {
    let mut routes = Vec::new();
    let mut position = B::narrowed(game.start);
    let mut ticker = budget.ticker();
    for key in keys {
        let stock = moves.stock(position).expect("a goal can be reached from there");
        let mut found = None;
        for from in position.cells() {
            moves.of_piece(position, from, stock, &mut |after, to| {
                if found.is_none() && canon.of(after) == key {
                    found = Some((from, to, after));
                }
                ticker.tick()
            })?;
        }
        let (from, to, after) = found.expect("a move leads to the next key");
        let before = Moment { others: position.widened() ^ Set::only(from), cell: from };
        routes.push(between(game, before, Moment { others: after.widened() ^ Set::only(to), cell: to }));
        position = after;
    }
    Ok(routes)
}

/// The board while a piece is under way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Moment {
    others: Set,
    cell: usize,
}

impl Moment {
    fn after(self, hop: &Hop) -> Option<Moment> {
        let is_open = hop.from == self.cell && self.others.includes(hop.hurdle()) && !self.others.has(hop.to);
        is_open.then(|| Moment { others: self.others ^ hop.taken(), cell: hop.to })
    }
}

/// The move with the fewest hops, by breadth-first search.
fn between(game: &Game, first: Moment, last: Moment) -> Route {
    if let Some(hop) = game.singles.iter().find(|hop| first.after(hop) == Some(last)) {
        return vec![*hop];
    }
    let mut arrivals = FxHashMap::<Moment, (Moment, Hop)>::default();
    let mut queue = VecDeque::from([first]);
    while !arrivals.contains_key(&last) {
        let moment = queue.pop_front().expect("a move leads there");
        for hop in game.links.iter().filter(|hop| hop.taken() & last.others == 0) {
            if let Some(next) = moment.after(hop)
                && let Entry::Vacant(new) = arrivals.entry(next)
            {
                new.insert((moment, *hop));
                queue.push_back(next);
            }
        }
    }
    let mut route = Vec::new();
    let mut moment = last;
    while moment != first {
        let (before, hop) = arrivals[&moment];
        route.push(hop);
        moment = before;
    }
    route.reverse();
    route
}
