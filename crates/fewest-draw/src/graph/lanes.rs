//! A graph's lanes as SVG, with signs for who may take them, and which way.

use std::collections::BTreeMap;

use fewest_model::puzzle::{Lane, Network};
use rustc_hash::{FxHashMap, FxHashSet};

use super::chart::{Chart, Style};
use super::point::{along, path};
use super::signs::{ARROW, CRATE, CROSS, POINTED_CRATE, Signs};
use super::tracks::{Track, tracks};
use super::words::has_two_remarks;
use crate::legend::Legend;
use crate::looks::Colour;
use crate::markup::put;
use crate::scene::Scene;

/// The distance between two signs on a lane.
const SIGN_PITCH: f64 = 38.0;
/// The most colours that are shown on a lane that some pieces keep out of.
const MOST_CROSSES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Line {
    Open,
    ChangesLevel,
    ForSomeTypes,
    Closed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Arrow,
    /// Only for vehicles with a load, or only for those without. A pointed one holds for one direction.
    Load {
        is_loaded: bool,
        is_pointed: bool,
    },
    ClosedTo(Colour),
    Closed,
}

/// Who keeps out of the lanes between two cells.
#[derive(Default)]
struct Closure {
    labels: usize,
    colours: Vec<Colour>,
}

/// The lines, and the signs that go on top of the cells.
pub(super) fn lanes(scene: &Scene, network: &Network, chart: &Chart, legend: &mut Legend) -> (String, String) {
    let closures = closures(scene);
    let movers = (0..scene.setting.labels.len() as u32).filter(|&label| !scene.setting.is_still(label)).count();
    let size = if chart.style == Style::Dots { 1.0 } else { 1.4 };
    let mut lines = BTreeMap::<Line, String>::new();
    let mut signs = BTreeMap::<Sign, Signs>::new();
    for track in tracks(network) {
        let line = chart.line(network, track.first());
        let closure = closures.get(&track.first().ends());
        let is_closed = closure.is_some_and(|closure| closure.labels == movers);
        let kind = if is_closed {
            Line::Closed
        } else if network.level(track.first().from) != network.level(track.first().to) {
            Line::ChangesLevel
        } else if is_for_some_types(network, &track) {
            Line::ForSomeTypes
        } else {
            Line::Open
        };
        *lines.entry(kind).or_default() += &path(&line);

        let mut row = signs_of(network, &track);
        match closure {
            Some(_) if is_closed => row.push((Sign::Closed, 1.0)),
            Some(closure) => row.extend(closure.colours.iter().map(|&colour| (Sign::ClosedTo(colour), 1.0))),
            None => {}
        }
        for (index, &(sign, heading)) in row.iter().enumerate() {
            let from_middle = index as f64 - (row.len() - 1) as f64 / 2.0;
            let (place, direction) = along(&line, from_middle * SIGN_PITCH * size);
            signs.entry(sign).or_insert_with(|| sign.signs(size)).add(place, direction * heading);
        }
    }

    let svg = explained_lines(lines, legend);
    for sign in signs.keys() {
        sign.explain(legend, chart.style);
    }
    (svg, signs.values().map(Signs::svg).collect())
}

/// A path for each kind of line. The kinds that need it get a key in the legend.
fn explained_lines(lines: BTreeMap<Line, String>, legend: &mut Legend) -> String {
    let mut svg = String::new();
    for (kind, path) in lines {
        let (class, meaning) = match kind {
            Line::Open => ("link", None),
            Line::ChangesLevel => ("link lift", Some("Change of level")),
            Line::ForSomeTypes => ("link typed", Some("For some vehicle types only")),
            Line::Closed => ("link closed", None),
        };
        put!(svg, r#"<path class="{class}" d="{path}"/>"#);
        if let Some(meaning) = meaning {
            legend.add_in_ink(&format!(r#"<path class="{class}" d="M-21 0H21"/>"#), meaning);
        }
    }
    svg
}

impl Sign {
    fn signs(self, size: f64) -> Signs {
        match self {
            Sign::Arrow => Signs::new("arrow", ARROW, size),
            Sign::Load { is_loaded, is_pointed } => Signs::new(
                if is_loaded { "load full" } else { "load" },
                if is_pointed { POINTED_CRATE } else { CRATE },
                size,
            ),
            Sign::ClosedTo(colour) => Signs::new("barred", CROSS, size).coloured(colour),
            Sign::Closed => Signs::new("barred for-all", CROSS, size),
        }
    }

    fn explain(self, legend: &mut Legend, style: Style) {
        let icon = |sign: Sign| sign.signs(1.0).icon();
        match self {
            Sign::Arrow if style == Style::Dots => legend.add_in_ink(&icon(self), "One way"),
            Sign::Arrow => {}
            Sign::Load { is_loaded, .. } => {
                let meaning = if is_loaded { "Only with a load" } else { "Only without a load" };
                legend.add_in_ink(&icon(Sign::Load { is_loaded, is_pointed: false }), meaning);
            }
            Sign::ClosedTo(_) => legend.add_barred(),
            Sign::Closed => legend.add_in_ink(&icon(self), "Closed lane"),
        }
    }
}

/// The signs for directions and loads, in their order along the track. Each has 1 if it points ahead, and else -1.
fn signs_of(network: &Network, track: &Track) -> Vec<(Sign, f64)> {
    let mut row = Vec::new();
    if track.back.is_empty() {
        row.push((Sign::Arrow, 1.0));
    } else if has_two_remarks(network, track) {
        row.extend([(Sign::Arrow, -1.0), (Sign::Arrow, 1.0)]);
    }
    let ahead = load_asked(&track.ahead);
    let back = load_asked(&track.back);
    let is_pointed = ahead != back && !track.back.is_empty();
    if is_pointed && let Some(is_loaded) = back {
        row.insert(0, (Sign::Load { is_loaded, is_pointed }, -1.0));
    }
    if let Some(is_loaded) = ahead {
        row.push((Sign::Load { is_loaded, is_pointed }, 1.0));
    }
    row
}

/// What all of these lanes ask of a vehicle's load, if they agree.
fn load_asked(lanes: &[Lane]) -> Option<bool> {
    lanes.first()?.loaded.filter(|&asked| lanes.iter().all(|lane| lane.loaded == Some(asked)))
}

fn is_for_some_types(network: &Network, track: &Track) -> bool {
    let types = network.table.as_ref().map_or(0, |table| table.vehicle_types.len());
    let shuts_out = |lanes: &[Lane]| {
        let served: Option<FxHashSet<u32>> = lanes.iter().map(|lane| lane.vehicle).collect();
        !lanes.is_empty() && served.is_some_and(|served| served.len() < types)
    };
    types > 1 && (shuts_out(&track.ahead) || shuts_out(&track.back))
}

/// By the ends of a lane. Pieces that never move are left out.
fn closures(scene: &Scene) -> FxHashMap<[u32; 2], Closure> {
    let mut closures = FxHashMap::<_, Closure>::default();
    for (lanes, labels) in &scene.closed_lanes {
        for ends in lanes.iter() {
            let closure = closures.entry(*ends).or_default();
            closure.labels += labels.len();
            let room = MOST_CROSSES - closure.colours.len();
            closure.colours.extend(labels.iter().take(room).map(|&label| scene.looks[label as usize].colour));
        }
    }
    closures
}
