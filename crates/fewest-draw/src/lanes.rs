//! A graph as SVG: its lanes with their arrows and lengths, and its cells with their names.

use fewest_base::decimal;
use fewest_model::puzzle::{DECIMALS, Network};

use super::geometry::{CELL, Geometry, LONGEST_NAME, NAME_SIZE, text_width};
use super::markup::{clipped, escaped, put, ring, text};

const LENGTH_SIZE: i64 = 26;

pub(super) fn graph(network: &Network, geometry: &Geometry, has_words: bool) -> String {
    let mut svg = r#"<path class="link" d=""#.to_owned();
    for [[x, y], [to_x, to_y]] in network.graph.edges().map(|ends| ends.map(|end| geometry.centre(end))) {
        put!(svg, "M{x} {y}L{to_x} {to_y}");
    }
    let nodes: String = geometry.centres.iter().map(|&centre| ring(centre, 47)).collect();
    put!(svg, r#""/><path class="cell node" d="{nodes}"/>{}"#, signs(network, geometry, has_words));
    put!(svg, r#"<g class="ruler" font-size="{NAME_SIZE}">"#);
    for (name, vertex) in network.names.iter().zip(0..).filter(|_| has_words) {
        let [x, y] = geometry.centre(vertex);
        let (sin, cos) = free_direction(network, geometry, vertex).sin_cos();
        let anchor = if cos.abs() < 0.35 {
            "middle"
        } else if cos > 0.0 {
            "start"
        } else {
            "end"
        };
        let (x, y) = (x + (64.0 * cos) as i64, y + (74.0 * sin) as i64 + 10);
        put!(svg, r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{}</text>"#, escaped(&clipped(name, LONGEST_NAME)));
    }
    svg + "</g>"
}

/// An arrow on each one-way lane, and beside each lane that has room its length. Two lengths each get an arrow.
fn signs(network: &Network, geometry: &Geometry, has_words: bool) -> String {
    let Some(lanes) = &network.lanes else { return String::new() };
    let (mut arrows, mut lengths) = (String::new(), String::new());
    for (from, to, length) in lanes.arcs() {
        let [[x, y], [to_x, to_y]] = [from, to].map(|end| geometry.centre(end).map(|part| part as f64));
        let (back, span) = (lanes.length(to, from), (to_x - x).hypot(to_y - y).max(1.0));
        // So far on from the middle, and so far to the right.
        let point = |ahead: f64, aside: f64| {
            let (along, [dx, dy]) = (span / 2.0 + ahead, [to_x - x, to_y - y].map(|part| part / span));
            [x + dx * along - dy * aside, y + dy * along + dx * aside].map(|part| part.round() as i64)
        };
        let shift = if back.is_some_and(|back| back != length) { 24.0 } else { 0.0 };
        if back != Some(length) {
            let [[a, b], [c, d], [e, f]] =
                [point(shift + 20.0, 0.0), point(shift - 16.0, 17.0), point(shift - 16.0, -17.0)];
            put!(arrows, "M{a} {b}L{c} {d}L{e} {f}z");
        }
        let digits = decimal::written(&length.into(), DECIMALS);
        let half = text_width(digits.len(), LENGTH_SIZE) as f64 / 2.0;
        if has_words && network.has_lengths && (back != Some(length) || from < to) && span > 2.0 * half + CELL as f64 {
            let aside = if back == Some(length) { 0.0 } else { 34.0 + (half - 12.0) * ((to_y - y) / span).abs() };
            lengths += &text(point(shift, aside), LENGTH_SIZE as usize, r#"class="length""#, &digits);
        }
    }
    format!(r#"<path class="arrow" d="{arrows}"/>{lengths}"#)
}

/// The middle of the widest angle between a vertex's edges, where its name is in nobody's way.
fn free_direction(network: &Network, geometry: &Geometry, vertex: u32) -> f64 {
    use std::f64::consts::{FRAC_PI_2, TAU};
    let [x, y] = geometry.centre(vertex);
    let towards = |&other: &u32| {
        let [to_x, to_y] = geometry.centre(other);
        ((to_y - y) as f64).atan2((to_x - x) as f64)
    };
    let mut angles: Vec<f64> = network.graph.adjacent(vertex).iter().map(towards).collect();
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let widest = angles.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
    widest.map_or(FRAC_PI_2, |pair| (pair[0] + pair[1]) / 2.0)
}
