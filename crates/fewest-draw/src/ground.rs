//! The empty board as SVG: its cells, their names, its folds, and the trail of a plan with repeats.

use fewest_base::error::Error;
use unicode_width::UnicodeWidthStr;

use super::fittings::{fittings, tray};
use super::geometry::{CELL, Geometry, MOST_SQUARES, RIM, SKIP_HEIGHT, ruler_size, text_width};
use super::graph;
use super::legend::Legend;
use super::looks::Body;
use super::markup::{put, square, text};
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
            tray + &cells(scene, lattice)? + &findings.unwrap_or_default() + &rulers(scene, lattice, geometry)
        }
        (Stage::Graph(network), Some((chart, words))) => graph::drawing(scene, network, chart, words, legend),
        (Stage::Graph(_), None) => unreachable!("a graph's geometry has its chart"),
    };
    Ok(board + &geometry.enlarged(fittings(scene, geometry)))
}

/// Where a short plan has repeats: a thin line for each move shown, and a dotted one over the rounds that are skipped.
pub(super) fn trail(scene: &Scene, geometry: &Geometry) -> String {
    const MOST_HOPS: usize = 120;
    let (film, Stage::Lattice(lattice)) = (&scene.film, &scene.stage) else { return String::new() };
    if film.skips.is_empty() || film.hops.len() > MOST_HOPS {
        return String::new();
    }
    let mut places: Vec<u32> = scene.pieces().iter().map(|piece| piece.start).collect();
    let (mut moves, mut skips, mut names, mut named) = (String::new(), String::new(), String::new(), Vec::new());
    for hops in film.hops.chunk_by(|a, b| a.frame == b.frame) {
        let [[x, y], [to_x, to_y]] = [places[hops[0].piece as usize], hops[0].to].map(|place| geometry.centre(place));
        hops.iter().for_each(|hop| places[hop.piece as usize] = hop.to);
        let skip = film.skips.binary_search(&hops[0].frame);
        let lift = if !geometry.has_arcs {
            0
        } else if skip.is_ok() {
            SKIP_HEIGHT - 40
        } else {
            90
        };
        let [middle_x, middle_y] = [(x + to_x) / 2, (y + to_y) / 2];
        let path = if skip.is_ok() { &mut skips } else { &mut moves };
        put!(*path, "M{x} {y}Q{middle_x} {} {to_x} {to_y}", middle_y - 2 * lift);
        let Ok(skip) = skip else { continue };
        let (name, size) = (&film.skipped[skip], ruler_size(lattice));
        let half = text_width(name.width(), size) / 2;
        let middle_x = within_view(geometry, middle_x, half);
        if named.iter().all(|&(other, other_half): &(i64, i64)| (other - middle_x).abs() > half + other_half) {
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
    let (width, height) = (lattice.width(), lattice.height());
    let is_chess = scene.looks.iter().any(|look| matches!(look.body, Body::Figure(_)));
    let is_small = (width * height) as usize <= MOST_SQUARES * if is_chess || lattice.has_folds() { 8 } else { 1 };
    let mut svg = String::new();
    if (is_small && scene.setting.map_name.is_none()) || lattice.naming == Naming::Line {
        let mut paths = [String::new(), String::new()];
        let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        for (x, y) in all.filter(|&(x, y)| !lattice.is_wall(x, y) && !lattice.is_fold(x, y)) {
            let [left, top] = [x, y].map(|index| i64::from(index) * CELL);
            match is_chess {
                true => put!(paths[((x + height - y) % 2) as usize], "M{left} {top}h100v100h-100z"),
                false => paths[0] += &square([left + CELL / 2, top + CELL / 2], 48),
            }
        }
        let [first, second] = paths;
        match is_chess {
            true => put!(svg, r#"<path class="light" d="{first}"/><path class="dark" d="{second}"/>"#),
            false => put!(svg, r#"<path class="cell" d="{first}"/>"#),
        }
    } else {
        let mut floor = String::new();
        let stretches = (0..height).flat_map(|y| lattice.stretches(y).map(move |stretch| (y, stretch)));
        for (count, (y, (x, length))) in stretches.enumerate() {
            if count == MOST_STRETCHES {
                return Err(too_large(format!("its walls cut its rows into more than {MOST_STRETCHES} stretches")));
            }
            put!(floor, "M{x} {y}h{length}v1h-{length}z");
        }
        put!(svg, r#"<g transform="scale({CELL})"><rect class="wall" x="-.1" y="-.1" rx=".2" "#);
        put!(svg, r#"width="{width}.2" height="{height}.2"/><path class="floor" d="{floor}"/><path class="lines" d=""#);
        (1..width).for_each(|x| put!(svg, "M{x} 0v{height}"));
        (1..height).for_each(|y| put!(svg, "M0 {y}h{width}"));
        svg += r#""/></g>"#;
    }
    Ok(svg + &folds(lattice))
}

/// A zigzag across the board wherever columns or rows are left out.
fn folds(lattice: &Lattice) -> String {
    let middles = |names: &[Option<String>]| {
        let mut end = 0;
        let middle = |run: &[Option<String>]| {
            end += run.len() as i64 * CELL;
            run[0].is_none().then_some(end - run.len() as i64 * CELL / 2)
        };
        names.chunk_by(|a, b| a.is_none() == b.is_none()).filter_map(middle).collect::<Vec<i64>>()
    };
    // Teeth grow on a long side, so that the path stays short.
    let teeth = |cells: u32| (i64::from(cells) * CELL / 2 / i64::from(2 * cells).min(64), (2 * cells).min(64) as usize);
    let mut path = String::new();
    let (rise, count) = teeth(lattice.height());
    for x in middles(&lattice.columns).into_iter().flat_map(|x| [x - 22, x + 6]) {
        put!(path, "M{x} 0{}", format!("l16 {rise}l-16 {rise}").repeat(count));
    }
    let (run, count) = teeth(lattice.width());
    for y in middles(&lattice.rows).into_iter().flat_map(|y| [y - 22, y + 6]) {
        put!(path, "M0 {y}{}", format!("l{run} 16l{run}-16").repeat(count));
    }
    if path.is_empty() { path } else { format!(r#"<path class="fold" d="{path}"/>"#) }
}

/// Where the columns' names would overlap, those of starts and goals go first, and others fill the room that is left.
fn rulers(scene: &Scene, lattice: &Lattice, geometry: &Geometry) -> String {
    if !geometry.has_rulers {
        return String::new();
    }
    let rim = if geometry.has_tray { RIM } else { 0 };
    let (size, bottom, left) = (ruler_size(lattice), i64::from(lattice.height()) * CELL + rim, -16 - rim);
    let (mut svg, mut ticks) = (format!(r#"<g class="ruler" font-size="{size}" text-anchor="middle">"#), String::new());
    let is_crowded = lattice.columns.iter().flatten().any(|name| text_width(name.width(), size) > CELL - 10);
    let ends = scene.pieces().iter().flat_map(|piece| [Some(&piece.start), piece.goal.fixed()]).flatten();
    let mut spans = std::collections::BTreeMap::new();
    for column in ends.map(|place| place % lattice.width()).chain(0..lattice.width()) {
        let Some(name) = &lattice.columns[column as usize] else { continue };
        let (x, half) = (i64::from(column) * CELL + CELL / 2, text_width(name.width(), size) / 2);
        let (middle, room) = (within_view(geometry, x, half), if is_crowded { half + 25 } else { half });
        if spans.range(..middle + room).next_back().is_none_or(|(_, &end)| end <= middle - room) {
            spans.insert(middle - room, middle + room);
            put!(svg, r#"<text x="{middle}" y="{}">{name}</text>"#, bottom + 10 + size);
            if is_crowded {
                put!(ticks, "M{x} {bottom}v14");
            }
        }
    }
    for (name, y) in lattice.rows.iter().zip(0..).filter(|_| lattice.naming != Naming::Line) {
        if let Some(name) = name {
            put!(svg, r#"<text x="{left}" y="{}" text-anchor="end">{name}</text>"#, y * CELL + CELL / 2 + size / 3);
        }
    }
    svg + "</g>" + &if is_crowded { format!(r#"<path class="fold" d="{ticks}"/>"#) } else { ticks }
}
