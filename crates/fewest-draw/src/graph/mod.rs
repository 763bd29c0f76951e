//! A graph on the page: where its cells and lanes lie, and all that is drawn of it.
//!
//! It is drawn in *ink* units, in which names and lines have fixed sizes. Those are scaled to the stage, on which a
//! piece has a fixed size. So a vehicle is as large as it really is, and names can be read on a site of any size.

mod areas;
mod chart;
mod lanes;
pub(super) mod layout;
mod lettering;
mod marks;
mod placing;
mod point;
mod signs;
mod tracks;
mod turns;
mod words;

use fewest_model::puzzle::Network;

use super::legend::Legend;
use super::markup::{put, ring};
use super::scene::Scene;
pub(super) use chart::{Chart, Style};
pub(super) use lettering::Lettering;
pub(super) use point::{Bounds, Point, along};
pub(super) use tracks::tracks;
pub(super) use words::lettering;

/// The board as SVG, in the stage's units.
pub(super) fn drawing(
    scene: &Scene,
    network: &Network,
    chart: &Chart,
    words: &Lettering,
    legend: &mut Legend,
) -> String {
    let class = if chart.style == Style::Dots { "graph site" } else { "graph" };
    let mut svg = format!(r#"<g class="{class}" transform="scale({})">"#, chart.ink);
    svg += &areas::levels(network, chart);
    svg += &areas::zones(scene, network, chart, legend);
    if let Some(findings) = &scene.findings {
        svg += &marks::underlay(findings, network, chart, legend);
    }
    let (lines, signs) = lanes::lanes(scene, network, chart, legend);
    svg += &lines;
    svg += &cells(network, chart, legend);
    svg += &signs;
    svg += &turns::turns(network, chart, legend);
    if let Some(findings) = &scene.findings {
        svg += &marks::overlay(findings, network, chart, legend);
    }
    svg += &words.svg;
    svg += &areas::scale_bar(network, chart, words.bounds);
    svg + "</g>"
}

fn cells(network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let mut svg = String::new();
    let stations: String = network.stations.values().flatten().map(|&cell| chart.spot(cell).dot()).collect();
    if !stations.is_empty() {
        put!(svg, r#"<path class="station" d="{stations}"/>"#);
        legend.add_in_ink(r#"<path class="station" d="M0 0h.01"/><path class="map-cell" d="M0 0h.01"/>"#, "Station");
    }
    match chart.style {
        Style::Dots => {
            let dots: String = chart.spots.iter().map(|spot| spot.dot()).collect();
            put!(svg, r#"<path class="map-cell" d="{dots}"/>"#);
        }
        Style::Rings => {
            let rings: String = chart.spots.iter().map(|&spot| ring(chart.on_stage(spot), 47)).collect();
            put!(svg, r#"<path class="cell node" d="{rings}"/>"#);
        }
    }
    svg
}
