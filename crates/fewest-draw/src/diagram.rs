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
use super::scene::{Scene, foreign};
use super::stage::{Lattice, Naming, Stage, short};

/// The longest side of a grid that can be drawn on.
const LONGEST_SKETCH: u32 = 40;

/// `played` are legal moves from the start, and `offered` those that are to be shown after them.
pub(super) fn diagram(puzzle: &Puzzle, played: &[Move], offered: &[Move], budget: &Budget) -> Result<Value, Error> {
    let plan = Plan(Moves::Listed(played.iter().cloned().map(Entry::Move).collect()));
    // Marked cells are never folded away.
    let marks = Marks { cells: offered.iter().map(|one| one.to.clone()).collect(), ..Marks::default() };
    let mut scene = Scene::marked(puzzle, Some(&plan), None, &marks, budget)?;
    scene.marked_places.clear();
    let backdrop = Backdrop::new(&scene)?;
    let (geometry, (places, cost)) = (&backdrop.geometry, replay(&scene));
    let piece = |(piece, &place): (usize, &u32)| {
        let label = scene.pieces()[piece].label;
        json!({
            "label": scene.setting.name(label),
            "colour": scene.look(piece).colour,
            "svg": backdrop.piece(label),
            "cells": scene.body(label, place).map(|place| geometry.centre(place)).collect::<Vec<_>>(),
            "name": scene.stage.name(place),
            "isGone": scene.leaves(piece, place),
        })
    };
    let place_of = finder(&scene.stage);
    let movers: FxHashMap<u32, usize> =
        places.iter().copied().zip(0..).filter(|&(place, piece)| !scene.leaves(piece, place)).collect();
    let offer = |one: &Move| {
        let (piece, to) = (movers.get(&place_of(&one.from)?)?, place_of(&one.to)?);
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
        "moves": offered.iter().map(offer).collect::<Option<Vec<_>>>().ok_or_else(foreign)?,
        "cost": decimal::written(&cost.into(), scene.setting.count.decimals()),
        "count": scene.setting.count,
        "sketch": sketch(puzzle, &scene),
    }))
}

/// Where the pieces stand after the scene's hops, and what those cost.
fn replay(scene: &Scene) -> (Vec<u32>, u64) {
    let mut places: Vec<u32> = scene.pieces().iter().map(|piece| piece.start).collect();
    let (mut cost, mut last) = (0, None);
    for (index, hop) in scene.film.hops.iter().enumerate() {
        let from = std::mem::replace(&mut places[hop.piece as usize], hop.to);
        cost += match (scene.setting.count, &scene.stage) {
            (Count::Length, Stage::Graph(network)) => {
                scene.lane(index).map_or(network.cost(from, hop.to), |lane| lane.cost)
            }
            (Count::Runs, _) => u64::from(last.replace(hop.piece) != Some(hop.piece)),
            (Count::Moves | Count::Length, _) => 1,
        };
    }
    (places, cost)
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
    let (width, height) = (lattice.width(), lattice.height());
    let is_bounded = !matches!(&puzzle.0, Layout::Open(open) if !matches!(open.space, Space::Rectangle { .. }));
    if !is_bounded || lattice.has_folds() || width.max(height) > LONGEST_SKETCH {
        return None;
    }
    let marks = |place_of: &dyn Fn(usize) -> Option<u32>| {
        let mut marks: Vec<&str> = (0..width * height)
            .map(|place| if lattice.is_wall(place % width, place / width) { "#" } else { "." })
            .collect();
        for (index, piece) in scene.pieces().iter().enumerate() {
            let body = place_of(index).into_iter().flat_map(|place| scene.body(piece.label, place));
            body.for_each(|place| marks[place as usize] = scene.setting.name(piece.label));
        }
        marks.chunks(width as usize).map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    let is_plain = puzzle.choices() == 0 && scene.pieces().iter().all(|piece| !is_confined(scene, &piece.goal));
    Some(json!({
        "start": marks(&|piece| Some(scene.pieces()[piece].start)),
        "goal": is_plain.then(|| marks(&|piece| scene.pieces()[piece].goal.fixed().copied())),
        "walls": thin_walls(lattice),
        "blocks": scene.setting.blocks,
    }))
}

fn is_confined(scene: &Scene, goal: &Target<u32>) -> bool {
    matches!(goal, Target::Within(_)) || !scene.exits.is_empty()
}

fn thin_walls(lattice: &Lattice) -> Vec<[(u32, u32); 2]> {
    let walls =
        lattice.walls.iter().flat_map(|grid| grid.thin_walls().map(|sides| sides.map(|side| grid.coordinates(side))));
    walls.collect()
}
