//! What lies under and around a graph: the frames of its levels, its zones, and its scale.

use fewest_model::puzzle::{Network, Spacing};

use super::chart::{Chart, Style};
use super::point::{Bounds, Point, path, tenths};
use super::tracks::between;
use crate::legend::Legend;
use crate::markup::{clipped, escaped, put};
use crate::scene::Scene;

/// Neighbouring zones are told apart by these. None is near the colours of an inspection's marks.
const ZONE_COLOURS: [&str; 3] = ["#9a6fe8", "#1fb5b0", "#8fae2b"];
const LEVEL_NAME_SIZE: f64 = 40.0;

pub(super) fn levels(network: &Network, chart: &Chart) -> String {
    let mut svg = String::new();
    for (frame, name) in chart.frames.iter().zip(&network.level_names) {
        let [x, y, width, height] = [frame.low.x, frame.low.y, frame.size().x, frame.size().y].map(tenths);
        put!(svg, r#"<rect class="level" x="{x}" y="{y}" width="{width}" height="{height}" rx="24"/>"#);
        let name = escaped(&clipped(name, ((width - 48.0) / (0.64 * LEVEL_NAME_SIZE)) as usize));
        let [x, y] = [x + 26.0, y + 54.0].map(tenths);
        put!(svg, r#"<text class="level-name" x="{x}" y="{y}" font-size="{LEVEL_NAME_SIZE}">{name}</text>"#);
    }
    svg
}

pub(super) fn zones(scene: &Scene, network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let zones = scene.setting.spacing.as_deref().map_or(&[][..], Spacing::zones);
    let mut svg = String::new();
    for (zone, colour) in zones.iter().zip(ZONE_COLOURS.iter().cycle()) {
        // A change of level is drawn across other things, so only its ends are marked.
        let (flat, lifts): (Vec<[u32; 2]>, Vec<_>) =
            zone.lanes.iter().partition(|&&[one, other]| network.level(one) == network.level(other));
        let cells: String = zone.cells.iter().chain(lifts.as_flattened()).map(|&cell| chart.spot(cell).dot()).collect();
        let tracks = flat.into_iter().flat_map(|[one, other]| between(network, one, other));
        let lanes: String = tracks.map(|track| path(&chart.line(network, track.first()))).collect();
        put!(svg, r#"<g class="zone" stroke="{colour}"><path d="{lanes}"/><path class="spot" d="{cells}"/></g>"#);
    }
    if !zones.is_empty() {
        let icon = format!(r#"<g class="zone" stroke="{}"><path d="M-4 0h8"/></g>"#, ZONE_COLOURS[0]);
        legend.add_in_ink(&icon, "Zone for one vehicle at a time");
    }
    svg
}

/// A bar of a round length, in the room that is kept below `bounds`.
pub(super) fn scale_bar(network: &Network, chart: &Chart, bounds: Bounds) -> String {
    const LONGEST: f64 = 300.0;
    if chart.style != Style::Dots {
        return String::new();
    }
    let Some(scale) = chart.scale() else { return String::new() };
    let longest = LONGEST.min(bounds.size().x / 2.0) / scale;
    let exponent = longest.log10().floor();
    if !(-3.0..9.0).contains(&exponent) {
        return String::new();
    }
    let lengths = [5, 2, 1].into_iter().filter_map(|digit| format!("{digit}e{exponent}").parse::<f64>().ok());
    let Some(length) = lengths.into_iter().find(|&length| length <= longest) else { return String::new() };
    let start = Point::new(bounds.low.x + 6.0, bounds.high.y + 44.0);
    let width = tenths(length * scale);
    let [x, y] = [start.x + width + 14.0, start.y + 2.0].map(tenths);
    let unit = if network.is_site { " m" } else { "" };
    format!(
        r#"<path class="scale" d="M{start}m0-14v14h{width}v-14"/><text class="remark" x="{x}" y="{y}">{length}{unit}</text>"#
    )
}
