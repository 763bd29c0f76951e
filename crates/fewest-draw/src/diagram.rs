//! A position as loose parts of SVG, which the playground lets its user move and draw on.

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_model::answer::evidence::Marks;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::puzzle::{Cell, Count, Layout, Puzzle, Space, Target};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::backdrop::Backdrop;
use super::scene::{Scene, mismatched_plan};
use super::stage::{Lattice, Naming, Stage, short};

/// The longest side of a grid that can be drawn on.
const LONGEST_SKETCH: u32 = 40;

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
    let piece = |(piece, &place): (usize, &u32)| {
        let label = scene.pieces()[piece].label;
        json!({
            "label": scene.setting.name(label),
            "colour": scene.look(piece).colour,
            "svg": backdrop.piece(label),
            "cells": scene.body(label, place).map(|place| geometry.centre(place)).collect::<Vec<_>>(),
            "name": scene.stage.name(place),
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
        Some(json!({ "piece": piece, "to": geometry.centre(to), "name": scene.stage.name(to) }))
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
        "cost": decimal::written(&cost(&scene).into(), scene.setting.count.decimals()),
        "count": scene.setting.count,
        "sketch": sketch(puzzle, &scene),
    }))
}

/// What the scene's hops cost.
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
            (Count::Moves | Count::Length | Count::Pushes, _) => 1,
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

/// The marks of the start's and the goal's diagrams, and the thin walls, if the board is a small grid that is drawn
/// whole. The goal is left out unless it does no more than fix some pieces.
fn sketch(puzzle: &Puzzle, scene: &Scene) -> Option<Value> {
    let Stage::Lattice(lattice) = &scene.stage else { return None };
    let width = lattice.width();
    let height = lattice.height();
    let is_bounded = match &puzzle.0 {
        Layout::Finite(_) => true,
        Layout::Open(open) => matches!(open.space, Space::Rectangle { .. }),
    };
    if !is_bounded || lattice.has_folds() || width.max(height) > LONGEST_SKETCH {
        return None;
    }
    let marks = |place_of: &dyn Fn(usize) -> Option<u32>| {
        let mut marks: Vec<&str> = (0..width * height)
            .map(|place| if lattice.is_wall(place % width, place / width) { "#" } else { "." })
            .collect();
        for (index, piece) in scene.pieces().iter().enumerate() {
            let Some(first) = place_of(index) else { continue };
            for place in scene.body(piece.label, first) {
                marks[place as usize] = scene.setting.name(piece.label);
            }
        }
        marks.chunks(width as usize).map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    let has_zones = scene.pieces().iter().any(|piece| matches!(piece.goal, Target::Within(_)));
    let is_plain = puzzle.choices() == 0 && !has_zones && scene.exits.is_empty();
    Some(json!({
        "start": marks(&|piece| Some(scene.pieces()[piece].start)),
        "goal": is_plain.then(|| marks(&|piece| scene.pieces()[piece].goal.fixed().copied())),
        "walls": thin_walls(lattice),
        "blocks": scene.setting.blocks,
    }))
}

fn thin_walls(lattice: &Lattice) -> Vec<[(u32, u32); 2]> {
    let Some(grid) = &lattice.walls else { return Vec::new() };
    grid.thin_walls().map(|sides| sides.map(|side| grid.coordinates(side))).collect()
}
