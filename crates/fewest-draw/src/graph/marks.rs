//! What an inspection found, marked on a graph.

use fewest_model::puzzle::Network;

use super::chart::{Chart, Style};
use super::point::{Point, path, setting_out, tenths};
use super::signs::{BUFFER_STOP, DIAMOND, RING_STOP, Signs};
use super::tracks::{between, lanes_from};
use crate::findings::{Cutoff, Findings};
use crate::legend::Legend;
use crate::markup::put;

/// The marks that lie under the lanes.
pub(super) fn underlay(findings: &Findings, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    cut_off_parts(findings, network, chart, legend) + &tight_cells(findings, chart, legend)
}

fn cut_off_parts(findings: &Findings, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let mut svg = String::new();
    for cutoff in Cutoff::ALL {
        let mut cells = String::new();
        let mut lanes = String::new();
        for cell in findings.cells_with(cutoff) {
            cells += &chart.spot(cell).dot();
            let is_alike = |&&next: &&u32| next > cell && findings.cutoffs.get(&next) == Some(&cutoff);
            for &next in network.graph.adjacent(cell).iter().filter(is_alike) {
                for track in between(network, cell, next) {
                    lanes += &path(&chart.line(network, track.first()));
                }
            }
        }
        if !cells.is_empty() {
            let class = cutoff.class();
            put!(svg, r#"<g class="part {class}"><path d="{lanes}"/><path class="spot" d="{cells}"/></g>"#);
            let icon = format!(r#"<g class="part {class}"><path d="M-4 0h8"/></g>"#);
            legend.add_in_ink(&icon, &findings.meaning(cutoff));
        }
    }
    svg
}

/// Each has a circle with the clearance as its radius, so that all it excludes lies within.
fn tight_cells(findings: &Findings, chart: &Chart, legend: &mut Legend) -> String {
    if findings.tight.is_empty() {
        return String::new();
    }
    let Some(scale) = chart.scale() else { return String::new() };
    let radius = tenths(findings.clearance * scale);
    let mut circles = String::new();
    for &cell in &findings.tight {
        let left = chart.spot(cell) - Point::new(radius, 0.0);
        put!(circles, "M{left}a{radius} {radius} 0 1 0 {d} 0a{radius} {radius} 0 1 0-{d} 0z", d = 2.0 * radius);
    }
    let icon = r#"<circle class="tight" r="20"/><path class="map-cell tight-cell" d="M0 0h.01"/>"#;
    legend.add_in_ink(icon, &format!("Too near a {} or a lane", findings.noun));
    format!(r#"<path class="tight" d="{circles}"/>"#)
}

/// The marks that lie on the lanes and the cells.
pub(super) fn overlay(findings: &Findings, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let mut svg = lanes_of_no_return(findings, network, chart, legend);
    if !findings.tight.is_empty() {
        let dots: String = findings.tight.iter().map(|&cell| chart.spot(cell).dot()).collect();
        put!(svg, r#"<path class="map-cell tight-cell" d="{dots}"/>"#);
    }
    svg + &dead_ends(findings, network, chart, legend) + &meetings(findings, chart, legend)
}

fn lanes_of_no_return(findings: &Findings, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let lanes = findings.no_return.iter().flat_map(|&[from, to]| lanes_from(network, from, to));
    let lines: String = lanes.map(|lane| path(&chart.line(network, &lane))).collect();
    if lines.is_empty() {
        return lines;
    }
    legend.add_in_ink(r#"<path class="link no-return" d="M-20 0H20"/>"#, "No way back after this lane");
    format!(r#"<path class="link no-return" d="{lines}"/>"#)
}

fn dead_ends(findings: &Findings, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let mut stops = Signs::new("dead-end", if chart.style == Style::Dots { BUFFER_STOP } else { RING_STOP }, 1.0);
    for &cell in &findings.dead_ends {
        let mut tracks = network.graph.adjacent(cell).iter().flat_map(|&next| between(network, cell, next));
        if let Some(track) = tracks.next() {
            let way_out = setting_out(&chart.line(network, &track.leaving(cell)));
            stops.add(chart.spot(cell), way_out * -1.0);
        }
    }
    if !stops.is_empty() {
        legend.add_in_ink(r#"<path class="dead-end" d="M-16 0H10M10-16V16"/>"#, "Dead end");
    }
    stops.svg()
}

fn meetings(findings: &Findings, chart: &Chart, legend: &mut Legend) -> String {
    let mut diamonds = Signs::new("meeting", DIAMOND, 1.0);
    for point in findings.meetings.iter().filter_map(|&(level, place)| chart.project(level, place)) {
        diamonds.add(point, Point::new(1.0, 0.0));
    }
    if !diamonds.is_empty() {
        legend.add_in_ink(&diamonds.icon(), "Lanes cross or pass too near");
    }
    diamonds.svg()
}
