//! Forbidden turns, each as a red arrow round its cell, from the lane that comes in to the lane that is forbidden.

use fewest_model::puzzle::Network;

use super::chart::Chart;
use super::point::{Point, setting_out};
use super::tracks::lanes_from;
use crate::legend::Legend;
use crate::markup::put;

/// More than these would hide the board.
const MOST_TURNS: usize = 5000;

pub(super) fn turns(network: &Network, chart: &Chart, legend: &mut Legend) -> String {
    let turns = network.table.as_ref().map_or(&[][..], |table| table.turns());
    let mut corners: Vec<[u32; 3]> = turns.iter().map(|turn| [turn.from, turn.at, turn.to]).collect();
    corners.dedup();
    if corners.is_empty() || corners.len() > MOST_TURNS {
        return String::new();
    }
    let mut svg = String::new();
    for [from, at, to] in corners {
        let coming = lanes_from(network, from, at).first().map(|lane| lane.reversed());
        let going = lanes_from(network, at, to).into_iter().next();
        let Some((coming, going)) = coming.zip(going) else { continue };
        let [behind, ahead] = [coming, going].map(|lane| setting_out(&chart.line(network, &lane)));
        let arrow = arrow(behind, ahead, chart.cell_radius());
        put!(svg, r#"<g transform="translate({})"><path class="sign no-turn" d="{arrow}"/></g>"#, chart.spot(at));
    }
    let icon = arrow(Point::new(0.0, 1.0), Point::new(1.0, 0.0), 6.0);
    let icon = format!(r#"<path class="no-turn" transform="translate(-30 -30)" d="{icon}"/>"#);
    legend.add_in_ink(&icon, "Forbidden turn");
    svg
}

/// An arrow round a cell at the origin, to the right of both lanes. `behind` and `ahead` point away from the cell.
fn arrow(behind: Point, ahead: Point, radius: f64) -> String {
    const WING: f64 = 8.0;
    let reach = radius + 44.0;
    let aside = radius + 8.0;
    let start = behind * reach - behind.right() * aside;
    let end = ahead * reach + ahead.right() * aside;
    // A turn to the left goes round the far side of the cell.
    let leftwards = (behind.x * ahead.y - behind.y * ahead.x).max(0.0);
    let pull = 0.62 * reach + leftwards * (0.3 * reach + aside);
    let [first, second] = [start - behind * pull, end - ahead * pull];
    let [left, right] = [-WING, WING].map(|side| end - ahead * WING + ahead.right() * side);
    format!("M{start}C{first} {second} {end}M{left}L{end}L{right}")
}
