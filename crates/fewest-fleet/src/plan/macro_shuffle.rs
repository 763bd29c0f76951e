//! A random topological order of a plan with macro-moves, exits or passes, by list scheduling with random delays.
//!
//! Two macro-moves whose paths only cross commute. So a move waits just for those who stood on its path to have left,
//! and for all who came before it over the cell on which it ends. Time O(moves log moves).

use fewest_base::budget::Stop;

use super::reservations::ReservationTable;
use super::route::{Arrival, Route};
use super::shuffle::Spacing;
use crate::effort::Effort;
use crate::model::Model;

/// The leaps by which a piece comes to `arrivals[first..end]` of its route.
struct Move {
    time: u32,
    piece: u32,
    first: u32,
    end: u32,
}

/// The last rounds in which something happened on a cell.
#[derive(Clone, Copy, Default)]
struct LastRounds {
    /// A piece that stood there left.
    left: u32,
    /// Anybody touched it.
    touched: u32,
}

/// Plays the plan from its start or from its end, and gives each move the first round that it can have, or a later one.
pub(super) fn shuffle(model: &Model, table: &mut ReservationTable, effort: &mut Effort<'_>) -> Result<(), Stop> {
    let _memory =
        effort.budget.reserve(table.moves() * (size_of::<Move>() + size_of::<Arrival>()) + model.cells() * 8)?;
    let mut moves = moves(model, table);
    let backward = effort.rng.bool();
    if backward {
        moves.reverse();
    }
    give_rounds(model, table, &mut moves, backward, effort)?;
    moves.sort_by_key(|next| next.time);
    let rounds = moves.last().map_or(0, |last| last.time);

    let spacing = Spacing::new(moves.len(), rounds, backward);
    let mut arrivals = table.arrivals();
    for (number, next) in (1..).zip(&moves) {
        let time = spacing.time(next.time, number);
        for arrival in &mut arrivals[next.piece as usize][next.first as usize..next.end as usize] {
            arrival.time = time;
        }
    }
    let renewed = |(route, arrivals): (&Option<Route>, Vec<Arrival>)| Some(route.as_ref()?.retimed(model, arrivals));
    let routes = table.routes.iter().zip(arrivals).map(renewed).collect();
    table.follow(model, &routes, effort.budget)?;
    effort.spend(table.moves() / 2 + model.cells() / 16 + routes.len())?;
    table.cut_into_slots(rounds, effort)
}

/// Replaces each move's time by its round. The moves are in the order in which they are played.
fn give_rounds(
    model: &Model,
    table: &ReservationTable,
    moves: &mut [Move],
    backward: bool,
    effort: &mut Effort<'_>,
) -> Result<(), Stop> {
    let most_delay = 1 << effort.rng.u32(1..6);
    let mut cells = vec![LastRounds::default(); model.cells()];
    let mut last_round_of = vec![0; table.routes.len()];
    for next in moves {
        let route = table.routes[next.piece as usize].as_ref().expect("a move is part of a route");
        let path = &route.arrivals[next.first as usize - 1..next.end as usize];
        let mut from = path[0].cell as usize;
        let mut to = path[path.len() - 1].cell as usize;
        let is_gone = next.end as usize == route.arrivals.len() && model.board.leaves_at(next.piece, to as u32);
        if backward {
            std::mem::swap(&mut from, &mut to);
        }
        let passed = match (&model.roads, &route.driven) {
            (Some(roads), Some(driven)) => roads.passes(driven.lanes[next.first as usize - 1]),
            _ => &[],
        };
        let touched = path.iter().map(|arrival| arrival.cell as usize).chain(passed.iter().map(|&cell| cell as usize));

        // A piece that comes onto the board, as time runs backwards, must find its cell free too.
        let entry_clear = if backward && is_gone { cells[from].touched } else { 0 };
        let ends_clear = cells[to].touched.max(entry_clear);
        let ahead = touched.clone().filter(|&cell| cell != from);
        let all_clear = ahead.map(|cell| cells[cell].left).fold(ends_clear, u32::max);
        let last_round = last_round_of[next.piece as usize];
        // Leaps that follow each other mostly share a round, which leaves their cells free for most of the time.
        let rests = last_round == 0 || model.makes_macro_moves(next.piece) || effort.rng.u8(..16) == 0;
        let delay = if rests { effort.rng.u32(..most_delay) } else { 0 };
        let round = (all_clear + 1).max(last_round) + delay;

        next.time = round;
        last_round_of[next.piece as usize] = round;
        for cell in touched {
            cells[cell].touched = round.max(cells[cell].touched);
        }
        cells[from].left = round;
        if is_gone && !backward {
            cells[to].left = round;
        }
        effort.spend(1 + (path.len() + passed.len()) / 8)?;
    }
    Ok(())
}

/// All moves, in order.
fn moves(model: &Model, table: &ReservationTable) -> Vec<Move> {
    let mut moves = Vec::new();
    for (piece, route) in (0..).zip(&table.routes).filter_map(|(piece, route)| Some((piece, route.as_ref()?))) {
        let joins = model.makes_macro_moves(piece);
        let mut first = 1;
        for together in route.arrivals[1..].chunk_by(|a, b| joins && a.time == b.time) {
            let end = first + together.len() as u32;
            moves.push(Move { time: together[0].time, piece, first, end });
            first = end;
        }
    }
    moves.sort_by_key(|next| next.time);
    moves
}
