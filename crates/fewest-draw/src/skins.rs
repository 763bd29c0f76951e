//! Blocks and cars as layers of paths, around the middle of their first cell. The SVG and the player paint the same.

use std::collections::BTreeSet;

use fewest_model::puzzle::Offset;
use serde::Serialize;

use super::markup::{CELL, put};

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Skin {
    pub(super) cells: Vec<Offset>,
    /// The shape's edge, for goals and marks.
    pub(super) outline: String,
    pub(super) layers: Vec<Layer>,
    /// Where the label is written: once on each part.
    pub(super) texts: Vec<[i64; 2]>,
}

/// A path, its colour unless that is the piece's own, and its opacity.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Layer(pub(super) String, pub(super) Option<&'static str>, pub(super) f32);

pub(super) const SHADE: Option<&str> = Some("#1c1f26");
pub(super) const SHINE: Option<&str> = Some("#ffffff");
const GLASS: Option<&str> = Some("#22303f");
const LAMP: Option<&str> = Some("#fff6c9");

impl Skin {
    pub(super) fn block(cells: &[Offset]) -> Skin {
        let edge = outline(cells, [4; 4], 15);
        let layers = vec![
            Layer(edge.clone(), None, 1.0),
            Layer(edge.clone(), SHADE, 0.26),
            Layer(outline(cells, [4, 4, 11, 4], 15), None, 1.0),
            Layer(outline(cells, [15, 15, 22, 15], 8), SHINE, 0.2),
        ];
        let texts = middles(cells).into_iter().map(|[x, y]| [x, y - 3]).collect();
        Skin { cells: cells.to_vec(), outline: edge, layers, texts }
    }

    /// A car from above, or from three cells on a lorry. It faces right or down unless it `is_reversed`.
    pub(super) fn car(cells: &[Offset], is_reversed: bool) -> Skin {
        let length = cells.len() as i64 * CELL;
        let is_level = cells.iter().all(|cell| cell.1 == 0);
        // From the tail forwards, and from the axis sideways.
        let point = |along: i64, aside: i64| {
            let along = if is_reversed { length - along } else { along } - CELL / 2;
            if is_level { [along, aside] } else { [aside, along] }
        };
        let tapered = |(back, back_half): (i64, i64), (front, half): (i64, i64), radius: i64| {
            let corners = [point(back, -back_half), point(front, -half), point(front, half), point(back, back_half)];
            rounded(&corners, radius)
        };
        let panel = |back: i64, front: i64, half: i64, radius: i64| tapered((back, half), (front, half), radius);
        let pair = |back: i64, front: i64, near: i64, far: i64| {
            let one = |side: i64| {
                rounded(&[(back, near), (front, near), (front, far), (back, far)].map(|(a, b)| point(a, side * b)), 3)
            };
            one(1) + &one(-1)
        };
        let wheels = [28, length - 62].map(|back| pair(back, back + 32, 30, 45)).concat();
        let mut layers = vec![Layer(wheels, SHADE, 1.0)];
        let text = if cells.len() == 2 {
            let body = panel(6, length - 5, 40, 30);
            layers.extend([
                Layer(body.clone(), None, 1.0),
                Layer(body, SHADE, 0.16),
                Layer(panel(10, length - 9, 35, 27), None, 1.0),
                Layer(tapered((33, 28), (149, 32), 18), GLASS, 0.88),
                Layer(panel(51, 121, 25, 8), None, 1.0),
                Layer(panel(51, 121, 25, 8), SHINE, 0.25),
            ]);
            point(86, 0)
        } else {
            let cab = panel(length - 80, length - 5, 38, 19);
            let load = panel(5, length - 84, 42, 8);
            layers.extend([
                Layer(panel(length - 100, length - 70, 20, 2), SHADE, 1.0),
                Layer(cab.clone() + &load, None, 1.0),
                Layer(cab + &load, SHADE, 0.16),
                Layer(panel(length - 77, length - 9, 34, 16) + &panel(9, length - 88, 38, 6), None, 1.0),
                Layer(panel(17, length - 96, 30, 4), SHINE, 0.28),
                Layer(tapered((length - 48, 27), (length - 27, 31), 7), GLASS, 0.88),
            ]);
            point((length - 79) / 2, 0)
        };
        layers.push(Layer(pair(length - 19, length - 11, 14, 27), LAMP, 1.0));
        Skin { cells: cells.to_vec(), outline: outline(cells, [5; 4], 24), layers, texts: vec![text] }
    }
}

/// The edge of a set of cells as a path with round corners, drawn in by so much at the top, right, bottom and left.
pub(super) fn outline(cells: &[Offset], insets: [i64; 4], radius: i64) -> String {
    // Clockwise, so that the shape lies to the right of each side: along its top, its right, its bottom and its left.
    const HEADINGS: [Offset; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    const BEGINNINGS: [Offset; 4] = [(0, 0), (1, 0), (1, 1), (0, 1)];
    let all: BTreeSet<Offset> = cells.iter().copied().collect();
    let is_edge = |&((x, y), side): &(Offset, usize)| !all.contains(&(x + HEADINGS[side].1, y - HEADINGS[side].0));
    let sides = cells.iter().flat_map(|&cell| (0..4).map(move |side| (cell, side))).filter(is_edge);
    let sides: BTreeSet<_> =
        sides.map(|((x, y), side)| ((x + BEGINNINGS[side].0, y + BEGINNINGS[side].1), side)).collect();
    let mut undrawn = sides.clone();
    let mut path = String::new();
    // Each round follows one closed line.
    while let Some(&(mut at, mut side)) = undrawn.first() {
        let mut corners = Vec::new();
        while undrawn.remove(&(at, side)) {
            at = (at.0 + HEADINGS[side].0, at.1 + HEADINGS[side].1);
            // Turning right first keeps apart the cells that touch only at a corner.
            let turns = [1, 0, 3].map(|turn| (side + turn) % 4);
            let next = turns.into_iter().find(|&next| sides.contains(&(at, next))).unwrap_or(side);
            if next != side {
                let inwards =
                    |side: usize| [-HEADINGS[side].1, HEADINGS[side].0].map(|part| i64::from(part) * insets[side]);
                let corner = [at.0, at.1].map(|part| i64::from(part) * CELL - CELL / 2);
                corners.push([0, 1].map(|axis| corner[axis] + inwards(side)[axis] + inwards(next)[axis]));
            }
            side = next;
        }
        path += &rounded(&corners, radius);
    }
    path
}

fn rounded(corners: &[[i64; 2]], radius: i64) -> String {
    let mut path = String::new();
    for (index, &[x, y]) in corners.iter().enumerate() {
        let [[from_x, from_y], [to_x, to_y]] = [corners.len() - 1, 1].map(|step| {
            let [other_x, other_y] = corners[(index + step) % corners.len()];
            let share = (radius as f64 / ((other_x - x) as f64).hypot((other_y - y) as f64)).min(0.5);
            [x + ((other_x - x) as f64 * share) as i64, y + ((other_y - y) as f64 * share) as i64]
        });
        put!(path, "{}{from_x} {from_y}Q{x} {y} {to_x} {to_y}", if index == 0 { 'M' } else { 'L' });
    }
    path + "z"
}

/// For each connected part: its middle if it is a rectangle, and else that of the cell nearest to it.
pub(super) fn middles(cells: &[Offset]) -> Vec<[i64; 2]> {
    connected_parts(cells).iter().map(|part| middle(part)).collect()
}

fn connected_parts(cells: &[Offset]) -> Vec<Vec<Offset>> {
    let mut unvisited: BTreeSet<Offset> = cells.iter().copied().collect();
    let mut parts = Vec::new();
    while let Some(first) = unvisited.pop_first() {
        let mut part = vec![first];
        let mut done = 0;
        while let Some(&(x, y)) = part.get(done) {
            for next in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
                if unvisited.remove(&next) {
                    part.push(next);
                }
            }
            done += 1;
        }
        parts.push(part);
    }
    parts
}

fn middle(part: &[Offset]) -> [i64; 2] {
    let centres = || part.iter().map(|&(x, y)| [x, y].map(|index| i64::from(index) * CELL));
    let mean = [0, 1].map(|axis| centres().map(|centre| centre[axis]).sum::<i64>() / part.len() as i64);
    let side = |axis: usize| centres().map(|centre| centre[axis]).collect::<BTreeSet<_>>().len();
    let is_rectangle = side(0) * side(1) == part.len();
    if is_rectangle {
        return mean;
    }
    centres().min_by_key(|[x, y]| (x - mean[0]).pow(2) + (y - mean[1]).pow(2)).unwrap_or(mean)
}
