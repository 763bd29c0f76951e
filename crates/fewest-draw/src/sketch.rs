//! A puzzle as rows of marks, on which the playground lets its user draw.

use fewest_model::puzzle::{Layout, Piece, Puzzle, Space, Target};
use serde_json::{Value, json};

use super::roles::{Role, Roles};
use super::scene::{NOWHERE, Scene};
use super::stage::{Lattice, Stage};
use super::survivors;

/// The most cells along a side of a grid that can be drawn on.
const LONGEST_SKETCH: u32 = 40;

/// The marks of the start's and the goal's diagrams, and the thin walls, if the board is a small grid that is drawn
/// whole. The goal is left out unless it does no more than fix some pieces.
///
/// The rows of a hexagonal board have one mark for each hexagon, and `indented` is the first row that begins half a cell late.
pub(super) fn sketch(puzzle: &Puzzle, scene: &Scene) -> Option<Value> {
    let Stage::Lattice(lattice) = &scene.stage else { return None };
    let is_bounded = match &puzzle.0 {
        Layout::Finite(_) => true,
        Layout::Open(open) => matches!(open.space, Space::Rectangle { .. }),
    };
    let pitch = if lattice.is_hex { 2 } else { 1 };
    let columns = lattice.width().div_ceil(pitch);
    let is_small = columns.max(lattice.height()) <= LONGEST_SKETCH;
    if !is_bounded || lattice.has_folds() || !is_small || scene.starts().contains(&NOWHERE) {
        return None;
    }
    let (first_x, first_y) = lattice.squares().find(|&(x, y)| !lattice.is_wall(x, y))?;
    let indented = lattice.is_hex.then_some((first_x + first_y + 1) % 2);
    let marks = |place_of: &dyn Fn(&Piece<u32>) -> Option<u32>| {
        let mut marks = vec![vec!["#"; columns as usize]; lattice.height() as usize];
        for (x, y) in lattice.squares().filter(|&(x, y)| !lattice.is_wall(x, y)) {
            marks[y as usize][(x / pitch) as usize] = ".";
        }
        for piece in scene.pieces() {
            for place in place_of(piece).into_iter().flat_map(|first| scene.body(piece.label, first)) {
                let row = &mut marks[(place / lattice.width()) as usize];
                row[(place % lattice.width() / pitch) as usize] = scene.setting.name(piece.label);
            }
        }
        marks
    };
    let roles = Roles::new(&scene.setting);
    let first_with = |role: Role| roles.labels(role).next().map(|label| scene.setting.name(label));
    Some(json!({
        "start": marks(&|piece| Some(piece.start)),
        "goal": has_plain_goal(puzzle, scene).then(|| marks(&|piece| piece.goal.fixed().copied())),
        "walls": thin_walls(lattice),
        "blocks": scene.setting.blocks,
        "indented": indented,
        "roles": { "pusher": first_with(Role::Pusher), "crate": first_with(Role::Crate), "peg": first_with(Role::Peg) },
    }))
}

/// Whether marks for the fixed goals say all. Other pieces may then end anywhere, or must be captured where rules
/// capture. There a goal without marks asks for one last piece.
fn has_plain_goal(puzzle: &Puzzle, scene: &Scene) -> bool {
    let goal = &scene.goals.shown[0];
    let setting = &scene.setting;
    let mut loose = goal.pieces.iter().filter(|piece| piece.goal.fixed().is_none());
    if puzzle.choices() > 0 || !scene.exits.is_empty() {
        false
    } else if !setting.has_captures() {
        loose.all(|piece| piece.goal == Target::Anywhere)
    } else if goal.pieces.iter().any(|piece| piece.goal.fixed().is_some()) {
        goal.quotas.is_empty() && loose.all(|piece| survivors::must_be_captured(setting, piece))
    } else {
        survivors::left_in_all(setting, goal) == Some(1) && loose.all(|piece| piece.goal == Target::Anywhere)
    }
}

fn thin_walls(lattice: &Lattice) -> Vec<[(u32, u32); 2]> {
    let Some(grid) = &lattice.walls else { return Vec::new() };
    grid.thin_walls().map(|sides| sides.map(|side| grid.coordinates(side))).collect()
}
