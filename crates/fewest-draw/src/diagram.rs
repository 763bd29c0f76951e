//! A position as loose parts of SVG, which the playground lets its user move and draw on.

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_model::answer::evidence::Marks;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::puzzle::{Cell, Count, Puzzle};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::backdrop::Backdrop;
use super::roles::has_pushes;
use super::scene::{NOWHERE, Scene, mismatched_plan};
use super::sketch::sketch;
use super::stage::{Naming, Stage, short};

/// The position after the legal moves `played`, with the moves that are `offered` there, as the playground reads it.
///
/// Its parts are styled by [`STYLE`](crate::STYLE).
pub fn diagram(puzzle: &Puzzle, played: &[Move], offered: &[Move], budget: &Budget) -> Result<Value, Error> {
    let plan = Plan(Moves::Listed(played.iter().cloned().map(Entry::Move).collect()));
    // Marked cells are never folded away.
    let marks = Marks { cells: offered.iter().map(|one| one.to.clone()).collect(), ..Marks::default() };
    let mut scene = Scene::marked(puzzle, Some(&plan), None, &marks, budget)?;
    scene.marked_places.clear();
    let backdrop = Backdrop::new(&scene)?;
    let geometry = &backdrop.geometry;
    let places = scene.ends();
    let last_places = last_places(&scene);
    let piece = |(piece, &place): (usize, &u32)| {
        let label = scene.pieces()[piece].label;
        let last = last_places[piece];
        json!({
            "label": scene.setting.name(label),
            "colour": scene.look(piece).colour,
            "svg": backdrop.piece(label),
            "cells": scene.body(label, last).map(|place| geometry.centre(place)).collect::<Vec<_>>(),
            "name": if place == NOWHERE { "no cell".to_owned() } else { scene.stage.name(place) },
            "isGone": scene.leaves(piece, place, scene.animation.frames()),
        })
    };
    let place_of = finder(&scene.stage);
    let movers: FxHashMap<u32, usize> = places
        .iter()
        .copied()
        .zip(0..)
        .filter(|&(place, piece)| !scene.leaves(piece, place, scene.animation.frames()))
        .collect();
    let offer = |one: &Move| {
        let piece = movers.get(&place_of(&one.from)?)?;
        let to = place_of(&one.to)?;
        let centres = |cells: &[Cell]| -> Option<Vec<_>> {
            cells.iter().map(|cell| Some(geometry.centre(place_of(cell)?))).collect()
        };
        Some(json!({
            "piece": piece,
            "to": geometry.centre(to),
            "name": scene.stage.name(to),
            "via": centres(&one.via)?,
            "pushes": centres(&one.pushes)?,
            "captures": centres(&one.captures)?,
        }))
    };
    let goal = backdrop.has_goal_board().then(|| {
        let (svg, view) = backdrop.goal_boards();
        json!({ "svg": svg, "view": view, "heading": backdrop.goal_heading(), "isSparse": backdrop.is_sparse() })
    });
    Ok(json!({
        "task": scene.task(),
        "view": geometry.view,
        "board": backdrop.board,
        "rings": backdrop.goal_rings(),
        "goal": goal,
        "pieces": places.iter().enumerate().map(piece).collect::<Vec<_>>(),
        "moves": offered.iter().map(offer).collect::<Option<Vec<_>>>().ok_or_else(mismatched_plan)?,
        "cost": decimal::written(&scene.animation.cost.unwrap_or_else(|| cost(&scene)).into(), scene.setting.count.decimals()),
        "count": scene.setting.count,
        "isHex": scene.stage.is_hex(),
        "hasPushes": has_pushes(&scene.setting),
        "hasCaptures": scene.setting.has_captures(),
        "sketch": sketch(puzzle, &scene),
    }))
}

/// By piece: the last place on which it stood, where a captured one fades. Any will do for one that starts off the board.
fn last_places(scene: &Scene) -> Vec<u32> {
    let mut places: Vec<u32> =
        scene.starts().into_iter().map(|start| if start == NOWHERE { 0 } else { start }).collect();
    for hop in scene.animation.hops.iter().filter(|hop| hop.to != NOWHERE) {
        places[hop.piece as usize] = hop.to;
    }
    places
}

/// What the scene's hops cost, where moves have no effects.
fn cost(scene: &Scene) -> u64 {
    let mut places = scene.starts();
    let mut cost = 0;
    let mut last_mover = None;
    for (index, hop) in scene.animation.hops.iter().enumerate() {
        let from = places[hop.piece as usize];
        cost += match (scene.setting.count, &scene.stage) {
            (Count::Length, Stage::Graph(network)) => {
                scene.lane(index).map_or(network.cost(from, hop.to), |lane| lane.cost)
            }
            (Count::Runs, _) => u64::from(last_mover != Some(hop.piece)),
            (Count::Moves | Count::Length, _) => 1,
            (Count::Pushes, _) => 0,
        };
        places[hop.piece as usize] = hop.to;
        last_mover = Some(hop.piece);
    }
    cost
}

/// Finds the place of a cell.
fn finder(stage: &Stage) -> impl Fn(&Cell) -> Option<u32> {
    let numbers = |names: &[Option<String>]| -> FxHashMap<String, u32> {
        names.iter().zip(0..).filter_map(|(name, index)| Some((name.clone()?, index))).collect()
    };
    let [columns, rows] = match stage {
        Stage::Lattice(lattice) => [numbers(&lattice.columns), numbers(&lattice.rows)],
        Stage::Graph(_) => Default::default(),
    };
    move |cell| match (stage, cell) {
        (Stage::Graph(network), _) => network.find(cell),
        (Stage::Lattice(lattice), Cell::Point(x, y)) if lattice.naming == Naming::Squares => {
            Some(y.to_u64()? as u32 * lattice.width() + x.to_u64()? as u32)
        }
        (Stage::Lattice(lattice), Cell::Point(x, y)) => {
            Some(rows.get(&short(y))? * lattice.width() + columns.get(&short(x))?)
        }
        (Stage::Lattice(_), Cell::Integer(x)) => columns.get(&short(x)).copied(),
        (Stage::Lattice(_), Cell::Name(_)) => None,
    }
}
