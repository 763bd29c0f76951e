//! The empty board as SVG: its cells, their names, its folds, and the trail of a plan with repeats.

use std::collections::BTreeMap;
use std::ops::Range;

use fewest_base::error::Error;
use unicode_width::UnicodeWidthStr;

use super::fittings::{fittings, tray};
use super::furniture;
use super::geometry::{ARC_HEIGHT, CELL, Geometry, MOST_SQUARES, RIM, SKIP_HEIGHT, ruler_size, text_width};
use super::graph;
use super::hex;
use super::legend::Legend;
use super::looks::Body;
use super::markup::{put, square, text};
use super::roles::Role;
use super::scene::Scene;
use super::stage::{Lattice, Naming, Stage, too_large};

/// The most stretches of cells between walls. Each takes about 20 bytes.
const MOST_STRETCHES: usize = 1_500_000;
/// Up to this many cells or goals get their names.
pub(super) const MOST_NAMED: usize = 500;

pub(super) fn board(scene: &Scene, geometry: &Geometry, legend: &mut Legend) -> Result<String, Error> {
    let board = match (&scene.stage, geometry.chart.as_ref().zip(geometry.words.as_ref())) {
        (Stage::Lattice(lattice), _) => {
            let tray = if geometry.has_tray { tray(scene, lattice) } else { String::new() };
            let findings = scene.findings.as_ref().map(|findings| findings.on_grid(geometry, legend));
            let cells = furniture::cells(scene, lattice, geometry)?.map_or_else(|| cells(scene, lattice), Ok)?;
            tray + &cells
                + &furniture::targets(scene, geometry)
                + &findings.unwrap_or_default()
                + &rulers(scene, lattice, geometry)
        }
        (Stage::Graph(network), Some((chart, words))) => graph::drawing(scene, network, chart, words, legend),
        (Stage::Graph(_), None) => unreachable!("a graph's geometry has its chart"),
    };
    Ok(board + &geometry.enlarged(fittings(scene, geometry)))
}

/// Where a short plan has repeats: a thin line for each move shown, and a dotted one over the rounds that are skipped.
pub(super) fn trail(scene: &Scene, geometry: &Geometry) -> String {
    const MOST_HOPS: usize = 120;
    let Stage::Lattice(lattice) = &scene.stage else { return String::new() };
    let animation = &scene.animation;
    if animation.skips.is_empty() || animation.hops.len() > MOST_HOPS {
        return String::new();
    }
    let mut places = scene.starts();
    let mut moves = String::new();
    let mut skips = String::new();
    let mut names = String::new();
    // The middle and half the width of each name that is written.
    let mut named: Vec<(i64, i64)> = Vec::new();
    for hops in animation.hops_by_frame() {
        let [x, y] = geometry.centre(places[hops[0].piece as usize]);
        let [to_x, to_y] = geometry.centre(hops[0].to);
        for hop in hops {
            places[hop.piece as usize] = hop.to;
        }
        let skip = animation.skips.binary_search(&hops[0].frame).ok();
        let lift = match skip {
            _ if !geometry.has_arcs => 0,
            Some(_) => SKIP_HEIGHT - 40,
            None => ARC_HEIGHT,
        };
        let [middle_x, middle_y] = [(x + to_x) / 2, (y + to_y) / 2];
        let path = if skip.is_some() { &mut skips } else { &mut moves };
        put!(*path, "M{x} {y}Q{middle_x} {} {to_x} {to_y}", middle_y - 2 * lift);

        let Some(skip) = skip else { continue };
        let name = &animation.skipped[skip];
        let size = ruler_size(lattice);
        let half = text_width(name.width(), size) / 2;
        let middle_x = within_view(geometry, middle_x, half);
        let has_room = named.iter().all(|&(other, other_half)| (other - middle_x).abs() > half + other_half);
        if has_room {
            named.push((middle_x, half));
            // Above the arc, or else above the board.
            let y = if geometry.has_arcs { middle_y - lift - size } else { -size };
            names += &text([middle_x, y], size as usize, r#"class="ruler""#, name);
        }
    }
    format!(r#"<path class="trail" d="{moves}"/><path class="skip" d="{skips}"/>{names}"#)
}

/// The nearest middle to `x` for a text that reaches `half` to each side.
fn within_view(geometry: &Geometry, x: i64, half: i64) -> i64 {
    let [left, _, width, _] = geometry.view;
    x.min(left + width - half).max(left + half)
}

fn cells(scene: &Scene, lattice: &Lattice) -> Result<String, Error> {
    let is_chess = scene.looks.iter().any(|look| matches!(look.body, Body::Figure(_)));
    // A chessboard's colours and a board's folds are lost in a floor plan, so these keep their squares longer.
    let most_squares = if is_chess || lattice.has_folds() { 8 * MOST_SQUARES } else { MOST_SQUARES };
    let is_small = (lattice.width() * lattice.height()) as usize <= most_squares;
    let has_squares = (is_small && scene.setting.map_name.is_none()) || lattice.naming == Naming::Line;
    let svg = if !has_squares {
        floor_plan(lattice)?
    } else if is_chess {
        chessboard(lattice)
    } else {
        rounded_squares(lattice)
    };
    Ok(svg + &folds(lattice))
}

fn drawn_squares(lattice: &Lattice) -> impl Iterator<Item = (u32, u32)> {
    lattice.squares().filter(|&(x, y)| !lattice.is_wall(x, y) && !lattice.is_fold(x, y))
}

fn rounded_squares(lattice: &Lattice) -> String {
    let centres = drawn_squares(lattice).map(|(x, y)| [x, y].map(|index| i64::from(index) * CELL + CELL / 2));
    let path: String = centres.map(|centre| square(centre, 48)).collect();
    format!(r#"<path class="cell" d="{path}"/>"#)
}

fn chessboard(lattice: &Lattice) -> String {
    let mut light = String::new();
    let mut dark = String::new();
    for (x, y) in drawn_squares(lattice) {
        let rank = lattice.height() - y;
        let path = if (x + rank).is_multiple_of(2) { &mut light } else { &mut dark };
        let [left, top] = [x, y].map(|index| i64::from(index) * CELL);
        put!(*path, "M{left} {top}h100v100h-100z");
    }
    format!(r#"<path class="light" d="{light}"/><path class="dark" d="{dark}"/>"#)
}

/// A large board: one wall, the stretches of floor on it, and the lines between cells.
fn floor_plan(lattice: &Lattice) -> Result<String, Error> {
    let width = lattice.width();
    let height = lattice.height();
    let mut floor = String::new();
    let mut stretches = 0;
    for y in 0..height {
        for Range { start, end } in lattice.stretches(y) {
            stretches += 1;
            if stretches > MOST_STRETCHES {
                return Err(too_large(format!("its walls cut its rows into more than {MOST_STRETCHES} stretches")));
            }
            let length = end - start;
            put!(floor, "M{start} {y}h{length}v1h-{length}z");
        }
    }
    let mut svg = format!(r#"<g transform="scale({CELL})"><rect class="wall" x="-.1" y="-.1" rx=".2" "#);
    put!(svg, r#"width="{width}.2" height="{height}.2"/><path class="floor" d="{floor}"/><path class="lines" d=""#);
    for x in 1..width {
        put!(svg, "M{x} 0v{height}");
    }
    for y in 1..height {
        put!(svg, "M0 {y}h{width}");
    }
    Ok(svg + r#""/></g>"#)
}

/// The middle of each fold along an axis with these names.
fn fold_middles(names: &[Option<String>]) -> Vec<i64> {
    let mut middles = Vec::new();
    let mut start = 0;
    for run in names.chunk_by(|a, b| a.is_none() == b.is_none()) {
        let length = run.len() as i64 * CELL;
        if run[0].is_none() {
            middles.push(start + length / 2);
        }
        start += length;
    }
    middles
}

/// A zigzag across the board wherever columns or rows are left out.
fn folds(lattice: &Lattice) -> String {
    // Teeth grow on a long side, so that the path stays short.
    const MOST_TEETH: u32 = 64;
    let teeth = |cells: u32| {
        let count = (2 * cells).min(MOST_TEETH);
        let half_tooth = i64::from(cells) * CELL / 2 / i64::from(count);
        (half_tooth, count as usize)
    };
    let mut path = String::new();
    let (rise, count) = teeth(lattice.height());
    for x in fold_middles(&lattice.columns).into_iter().flat_map(|x| [x - 22, x + 6]) {
        put!(path, "M{x} 0{}", format!("l16 {rise}l-16 {rise}").repeat(count));
    }
    let (run, count) = teeth(lattice.width());
    for y in fold_middles(&lattice.rows).into_iter().flat_map(|y| [y - 22, y + 6]) {
        put!(path, "M0 {y}{}", format!("l{run} 16l{run}-16").repeat(count));
    }
    if path.is_empty() { path } else { format!(r#"<path class="fold" d="{path}"/>"#) }
}

/// Where the columns' names would overlap, those of starts and goals go first, and others fill the room that is left.
fn rulers(scene: &Scene, lattice: &Lattice, geometry: &Geometry) -> String {
    if !geometry.has_rulers {
        return String::new();
    }
    if lattice.is_hex {
        return hex::rulers(lattice);
    }
    let rim = if geometry.has_tray {
        RIM
    } else if scene.has(Role::Peg) {
        hex::OVERHANG - 4
    } else {
        0
    };
    let size = ruler_size(lattice);
    let bottom = i64::from(lattice.height()) * CELL + rim;
    let mut svg = format!(r#"<g class="ruler" font-size="{size}" text-anchor="middle">"#);
    let mut ticks = String::new();
    let is_crowded = lattice.columns.iter().flatten().any(|name| text_width(name.width(), size) > CELL - 10);
    // Where each name that is written ends, by where it begins.
    let mut spans = BTreeMap::new();
    let first_columns = scene.starts_and_goals().map(|place| place % lattice.width());
    for column in first_columns.chain(0..lattice.width()) {
        let Some(name) = &lattice.columns[column as usize] else { continue };
        let x = i64::from(column) * CELL + CELL / 2;
        let half = text_width(name.width(), size) / 2;
        let middle = within_view(geometry, x, half);
        let room = if is_crowded { half + 25 } else { half };
        let is_free = spans.range(..middle + room).next_back().is_none_or(|(_, &end)| end <= middle - room);
        if is_free {
            spans.insert(middle - room, middle + room);
            put!(svg, r#"<text x="{middle}" y="{}">{name}</text>"#, bottom + 10 + size);
            put!(ticks, "M{x} {bottom}v14");
        }
    }
    if lattice.naming != Naming::Line {
        svg += &row_names(lattice, -16 - rim, size);
    }
    svg += "</g>";
    if is_crowded {
        put!(svg, r#"<path class="fold" d="{ticks}"/>"#);
    }
    svg
}

/// Each ends at `right`.
fn row_names(lattice: &Lattice, right: i64, size: i64) -> String {
    let mut svg = String::new();
    for (name, y) in lattice.rows.iter().zip(0..) {
        if let Some(name) = name {
            put!(svg, r#"<text x="{right}" y="{}" text-anchor="end">{name}</text>"#, y * CELL + CELL / 2 + size / 3);
        }
    }
    svg
}
