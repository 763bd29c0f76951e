//! A random topological order of a plan with macro-moves, exits or passes, by list scheduling with random delays.
//!
//! Two macro-moves whose paths only cross commute. So a move waits just for those who stood on its path to have left,
//! and for all who came before it over the cell on which it ends. Time O(moves log moves).

use fewest_base::budget::Stop;

use super::reservations::ReservationTable;
use super::route::{Arrival, END, Route};
use crate::effort::Effort;
use crate::model::Model;

/// The leaps by which a piece comes to `arrivals[first..end]` of its route.
struct Move {
    time: u32,
    piece: u32,
    first: u32,
    end: u32,
}

/// Plays the plan from its start or from its end, and gives each move the first round that it can have, or a later one.
pub(super) fn shuffle(model: &Model, table: &mut ReservationTable, effort: &mut Effort<'_>) -> Result<(), Stop> {
    let _memory =
        effort.budget.reserve(table.moves() * (size_of::<Move>() + size_of::<Arrival>()) + model.cells() * 8)?;
    let mut moves = moves(model, table);
    let (backward, most_delay) = (effort.rng.bool(), 1 << effort.rng.u32(1..6));
    if backward {
        moves.reverse();
    }
    let arrivals = table.routes.iter().map(|route| route.as_ref().map_or(Vec::new(), |route| route.arrivals.to_vec()));
    let mut arrivals: Vec<Vec<Arrival>> = arrivals.collect();
    // For each cell, the last round in which a piece that stood there left, and the last in which anybody touched it.
    let (mut cells, mut pieces) = (vec![(0, 0); model.cells()], vec![0; arrivals.len()]);
    for own in &mut moves {
        let route = &arrivals[own.piece as usize];
        let path = &route[own.first as usize - 1..own.end as usize];
        let (mut from, mut to) = (path[0].cell as usize, path[path.len() - 1].cell as usize);
        let is_gone = own.end as usize == route.len() && model.board.leaves_at(own.piece, to as u32);
        if backward {
            std::mem::swap(&mut from, &mut to);
        }
        // A piece that comes onto the board, as time runs backwards, must find its cell free too.
        let first = if backward && is_gone { cells[from].1 } else { 0 };
        let passed =
            model.roads.as_ref().zip(table.routes[own.piece as usize].as_ref().and_then(|route| route.driven.as_ref()));
        let passed = passed.map_or(&[][..], |(roads, driven)| roads.passes(driven.lanes[own.first as usize - 1]));
        let touched = path.iter().map(|arrival| arrival.cell as usize).chain(passed.iter().map(|&cell| cell as usize));
        let ahead = touched.clone().filter(|&cell| cell != from);
        let clear = ahead.map(|cell| cells[cell].0).fold(cells[to].1.max(first), u32::max);
        let last = &mut pieces[own.piece as usize];
        // Leaps that follow each other mostly share a round, which leaves their cells free for most of the time.
        let rests = *last == 0 || model.makes_macro_moves(own.piece) || effort.rng.u8(..16) == 0;
        let round = (clear + 1).max(*last) + if rests { effort.rng.u32(..most_delay) } else { 0 };
        touched.for_each(|cell| cells[cell].1 = round.max(cells[cell].1));
        (cells[from].0, *last, own.time) = (round, round, round);
        if is_gone && !backward {
            cells[to].0 = round;
        }
        effort.spend(1 + (path.len() + passed.len()) / 8)?;
    }
    moves.sort_by_key(|own| own.time);
    let rounds = moves.last().map_or(0, |own| own.time);
    // Mostly by its round, and a little by its place, so that no two are equal.
    let (per_move, per_round) = (END / 16 / (moves.len() as u32 + 1), (END - END / 16) / (rounds + 1));
    for (number, own) in (1..).zip(&moves) {
        let clock = own.time * per_round + number * per_move;
        let time = if backward { END - clock } else { clock };
        arrivals[own.piece as usize][own.first as usize..own.end as usize].iter_mut().for_each(|own| own.time = time);
    }
    let renewed = |(route, arrivals): (&Option<Route>, Vec<Arrival>)| Some(route.as_ref()?.retimed(model, arrivals));
    let routes = table.routes.iter().zip(arrivals).map(renewed).collect();
    table.follow(model, &routes, effort.budget)?;
    effort.spend(table.moves() / 2 + model.cells() / 16 + routes.len())?;
    table.cut_into_slots(rounds, effort)
}

/// All moves, in order.
fn moves(model: &Model, table: &ReservationTable) -> Vec<Move> {
    let mut moves = Vec::new();
    for (piece, route) in (0..).zip(&table.routes).filter_map(|(piece, route)| Some((piece, route.as_ref()?))) {
        let (joins, mut first) = (model.makes_macro_moves(piece), 1);
        for together in route.arrivals[1..].chunk_by(|a, b| joins && a.time == b.time) {
            let end = first + together.len() as u32;
            moves.push(Move { time: together[0].time, piece, first, end });
            first = end;
        }
    }
    moves.sort_by_key(|own| own.time);
    moves
}
