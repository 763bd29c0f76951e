//! The words on a graph: the names of its cells, stations and zones, and its lanes' lengths, costs and speed limits.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use fewest_base::decimal;
use fewest_model::puzzle::{DECIMALS, Lane, Network, SPEED_DECIMALS, Spacing};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Style};
use super::lettering::{Lettering, Word};
use super::point::{Point, along, length, setting_out};
use super::tracks::{Track, between, tracks};
use crate::ground::MOST_NAMED;
use crate::markup::clipped;
use crate::scene::Scene;

/// Up to this many dots get their names.
const MOST_NAMED_DOTS: usize = 2000;
/// On a site with more cells than these, lengths would be mistaken for names, and wait for the second tier.
const MOST_WITH_LENGTHS: usize = 30;
/// The most lanes that get a remark, and that words keep off.
const MOST_TRACKS: usize = 5000;
/// The most columns of a name.
const LONGEST_NAME: usize = 18;
/// The sizes that `board.css` gives them.
const NAME_SIZE: f64 = 28.0;
const REMARK_SIZE: f64 = 24.0;
/// The radius from which a piece holds a label of three letters.
const LARGEST_TAGGED: f64 = 24.0;

pub(crate) fn lettering(scene: &Scene, network: &Network, chart: &Chart) -> Lettering {
    let mut words = names(scene, network, chart);
    words.extend(zone_names(network, scene.setting.spacing.as_deref(), chart));
    if network.names.len() <= MOST_NAMED {
        words.extend(remarks(network, chart));
    }
    let lines: Vec<_> = tracks(network).take(MOST_TRACKS).map(|track| chart.line(network, track.first())).collect();
    Lettering::new(words, &lines, chart, chart.bounds(network).padded(chart.cell_radius()))
}

/// Stations come first, and keep their names on a graph that is too large for the others.
fn names(scene: &Scene, network: &Network, chart: &Chart) -> Vec<Word> {
    // On a ring, a piece takes no more room than the cell does.
    let ends: FxHashSet<u32> =
        if chart.style == Style::Dots { scene.starts_and_goals().collect() } else { FxHashSet::default() };
    let mut stations = FxHashMap::<u32, Vec<&str>>::default();
    for (name, cells) in network.stations.iter().take(MOST_NAMED_DOTS) {
        for &cell in cells {
            stations.entry(cell).or_default().push(name);
        }
    }
    let most_named = if chart.style == Style::Dots { MOST_NAMED_DOTS } else { MOST_NAMED };
    let mut cells: Vec<u32> = (0..network.names.len() as u32).collect();
    cells.retain(|cell| network.names.len() <= most_named || stations.contains_key(cell));
    cells.sort_by_key(|cell| !stations.contains_key(cell));
    let word = |cell: u32| {
        let text = cell_name(&network.names[cell as usize], stations.get(&cell).map_or(&[], Vec::as_slice));
        let is_station = stations.contains_key(&cell);
        let mut sides = sides_of_cell(network, chart, cell);
        let has_piece = ends.contains(&cell);
        if has_piece && chart.piece_radius() < LARGEST_TAGGED {
            // The room above a small piece is for its tag.
            sides.sort_by_key(|side| side.y < -0.9);
        }
        let is_marked_end = scene.findings.is_some() && network.graph.adjacent(cell).len() == 1;
        let gap = if is_marked_end {
            21.0
        } else if is_station || has_piece || chart.style == Style::Rings {
            16.0
        } else {
            10.0
        };
        Word {
            text,
            class: if is_station { "name station-name" } else { "name" },
            size: NAME_SIZE,
            anchor: chart.spot(cell),
            body: if has_piece { (chart.piece_radius() - 12.0).max(0.0) } else { 0.0 },
            distance: chart.cell_radius() + gap,
            sides,
            first_tier: 0,
            is_forced: chart.style == Style::Rings,
            is_distinct: is_station,
        }
    };
    cells.into_iter().take(most_named).map(word).collect()
}

/// The cell's name, after those of its stations that differ from it.
fn cell_name(name: &str, stations: &[&str]) -> String {
    let others: Vec<&str> = stations.iter().copied().filter(|&station| station != name).collect();
    if others.is_empty() {
        return clipped(name, LONGEST_NAME);
    }
    format!("{} ({})", clipped(&others.join(", "), LONGEST_NAME), clipped(name, LONGEST_NAME))
}

/// Eight directions, those farthest from the cell's lanes first.
fn sides_of_cell(network: &Network, chart: &Chart, cell: u32) -> Vec<Point> {
    const MOST_NEIGHBOURS: usize = 64;
    let neighbours = network.graph.adjacent(cell).iter().take(MOST_NEIGHBOURS);
    let lanes = neighbours.flat_map(|&next| between(network, cell, next)).map(|track| track.leaving(cell));
    let mut angles: Vec<f64> = lanes.map(|lane| setting_out(&chart.line(network, &lane)).angle()).collect();
    // A dead end may have a mark straight ahead.
    if let [only] = angles[..] {
        angles.push(only + PI);
    }
    let freedom = |side: f64| {
        let apart = |angle: &f64| PI - ((side - angle).rem_euclid(TAU) - PI).abs();
        // Rounded, so that nearly equal sides keep their order and a row of cells has its names on one side.
        (angles.iter().map(apart).fold(PI, f64::min) * 4.0).round() as i64
    };
    // In eighths of a turn, clockwise from the right: above, right, below and left, and then the diagonals.
    let mut sides = [6, 0, 2, 4, 7, 1, 5, 3].map(|eighth| f64::from(eighth) * FRAC_PI_4);
    sides.sort_by_key(|&side| std::cmp::Reverse(freedom(side)));
    sides.map(Point::of_angle).to_vec()
}

/// A zone's number, on each level that it lies on. A single zone needs none.
fn zone_names(network: &Network, spacing: Option<&Spacing>, chart: &Chart) -> Vec<Word> {
    let zones = spacing.map(Spacing::zones).unwrap_or_default();
    if !(2..=MOST_NAMED).contains(&zones.len()) {
        return Vec::new();
    }
    let mut words = Vec::new();
    for (number, zone) in (1..).zip(zones) {
        let mut anchors = std::collections::BTreeMap::new();
        for &[one, other] in zone.lanes.iter().filter(|&&[one, other]| network.level(one) == network.level(other)) {
            let middle = || along(&chart.line(network, between(network, one, other)[0].first()), 0.0).0;
            anchors.entry(network.level(one)).or_insert_with(middle);
        }
        for &cell in &zone.cells {
            anchors.entry(network.level(cell)).or_insert(chart.spot(cell));
        }
        words.extend(anchors.into_values().map(|anchor| Word {
            text: format!("zone {number}"),
            class: "remark",
            size: REMARK_SIZE,
            anchor,
            body: 0.0,
            distance: chart.cell_radius() + 22.0,
            sides: [1, 3, 7, 5, 2, 6, 0, 4].map(|eighth| Point::of_angle(f64::from(eighth) * FRAC_PI_4)).to_vec(),
            first_tier: 0,
            is_forced: false,
            is_distinct: false,
        }));
    }
    words
}

/// What is written beside each lane. Where its two ways differ, each has its own remark on its right.
fn remarks(network: &Network, chart: &Chart) -> Vec<Word> {
    let is_large = chart.style == Style::Dots && network.names.len() > MOST_WITH_LENGTHS;
    let has_length_only = |lane: &Lane| limits(network, lane).is_empty() && lane.cost == lane.length;
    let lanes = network.table.iter().flat_map(|table| table.all());
    let has_many_special = lanes.filter(|lane| !has_length_only(lane)).count() > MOST_WITH_LENGTHS;
    let mut words = Vec::new();
    for track in tracks(network).take(MOST_TRACKS) {
        let line = chart.line(network, track.first());
        let (anchor, direction) = along(&line, 0.0);
        let right = direction.right();
        let left = right * -1.0;
        let ways = if has_two_remarks(network, &track) {
            vec![(&track.ahead, vec![right]), (&track.back, vec![left])]
        } else if right.x + right.y > 0.0 {
            vec![(&track.ahead, vec![right, left])]
        } else {
            vec![(&track.ahead, vec![left, right])]
        };
        for (lanes, sides) in ways {
            let text = remark(network, lanes);
            let is_length_only = lanes.iter().all(has_length_only);
            let room_needed = 2.0 * chart.cell_radius() + text.width() as f64 * REMARK_SIZE * 0.64;
            let tier_with_room = (room_needed / length(&line)).log2().ceil() as i32;
            let first_tier = if is_length_only {
                tier_with_room.max(i32::from(is_large))
            } else {
                i32::from(is_large && has_many_special)
            };
            if !text.is_empty() {
                words.push(Word {
                    text,
                    class: "remark",
                    size: REMARK_SIZE,
                    anchor,
                    body: 0.0,
                    distance: 20.0,
                    sides,
                    first_tier,
                    is_forced: false,
                    is_distinct: false,
                });
            }
        }
    }
    words
}

pub(super) fn has_two_remarks(network: &Network, track: &Track) -> bool {
    !track.back.is_empty() && remark(network, &track.ahead) != remark(network, &track.back)
}

/// The length or the cost, and the speed limit, of each of these parallel lanes.
fn remark(network: &Network, lanes: &[Lane]) -> String {
    const LONGEST_REMARK: usize = 32;
    let of_lane = |lane: &Lane| {
        let amount = decimal::written(&lane.cost.into(), DECIMALS);
        let mut parts = limits(network, lane);
        if lane.cost != lane.length {
            parts.insert(0, format!("cost {amount}"));
        } else if network.has_lengths {
            parts.insert(0, amount + if network.is_site { " m" } else { "" });
        }
        parts.join(", ")
    };
    let mut remarks: Vec<String> = lanes.iter().map(of_lane).filter(|remark| !remark.is_empty()).collect();
    remarks.dedup();
    clipped(&remarks.join(" or "), LONGEST_REMARK)
}

fn limits(network: &Network, lane: &Lane) -> Vec<String> {
    let rate = |scaled: u64| decimal::written(&scaled.into(), SPEED_DECIMALS);
    let mut limits = Vec::new();
    if let Some(speed) = lane.speed.map(rate) {
        limits.push(if network.is_site { format!("≤{speed} m/s") } else { format!("speed ≤{speed}") });
    }
    if let Some(percent) = lane.speed_percent.map(rate) {
        limits.push(format!("{percent}% speed"));
    }
    limits
}
