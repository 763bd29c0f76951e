//! Where a stage's places lie on the page. A cell is 100 units wide.

use fewest_base::error::Error;
use fewest_model::puzzle::{Lane, Network};
use unicode_width::UnicodeWidthStr;

use super::graph::{Bounds, Chart, Lettering, Style, lettering};
use super::hex;
pub(super) use super::markup::CELL;
use super::markup::square;
use super::roles::Role;
use super::scene::Scene;
use super::stage::{Lattice, Naming, Stage, too_large};

/// The width of a tray's rim.
pub(super) const RIM: i64 = 26;
/// Up to this many cells, each is drawn as a square of its own.
pub(super) const MOST_SQUARES: usize = 700;
const MOST_VERTICES: usize = 50_000;
const MOST_EDGES: usize = 500_000;
/// The most points that the curves of a graph have together.
const MOST_BENDS: usize = 2_000_000;
/// Up to this many pieces get a tag with their label, where they are too small to hold it.
const MOST_TAGGED: usize = 60;
/// How far above a row's middle the arc over skipped rounds rises.
pub(super) const SKIP_HEIGHT: i64 = 190;
/// The same for the arc of one leap.
pub(super) const ARC_HEIGHT: i64 = 90;

pub(super) struct Geometry {
    /// Of a lattice; 0 for a graph.
    width: u32,
    is_hex: bool,
    /// Of a graph's vertices.
    pub(super) centres: Vec<[i64; 2]>,
    pub(super) chart: Option<Chart>,
    pub(super) words: Option<Lettering>,
    /// By how much the marks on cells are enlarged, so that they are seen on a large site.
    pub(super) mark_scale: f64,
    pub(super) has_tags: bool,
    /// Left, top, width and height of all that is drawn.
    pub(super) view: [i64; 4],
    /// Whether there is room to write the names of columns and rows.
    pub(super) has_rulers: bool,
    /// Whether the board is one row, on which leaps are drawn as arcs.
    pub(super) has_arcs: bool,
    /// Whether the board lies in a frame, as those of toys with blocks, walls or exits do.
    pub(super) has_tray: bool,
}

impl Geometry {
    pub(super) fn new(scene: &Scene) -> Result<Geometry, Error> {
        let network = match &scene.stage {
            Stage::Lattice(lattice) => return Ok(Geometry::of_lattice(scene, lattice)),
            Stage::Graph(network) => network,
        };
        if network.names.len() > MOST_VERTICES || network.graph.edges().nth(MOST_EDGES).is_some() {
            return Err(too_large(format!("a picture holds a graph of {MOST_VERTICES} cells and {MOST_EDGES} edges")));
        }
        let bends: usize = network.table.iter().flat_map(|table| table.all()).map(|lane| lane.via.len()).sum();
        if bends > MOST_BENDS {
            return Err(too_large(format!("a picture holds curves of {MOST_BENDS} points")));
        }
        Ok(Geometry::of_graph(scene, network))
    }

    fn of_graph(scene: &Scene, network: &Network) -> Geometry {
        /// In ink: the room around a graph, and that below a site for its scale.
        const MARGIN: f64 = 24.0;
        const SCALE_BAR: f64 = 44.0;
        let clearance = scene.setting.spacing.as_ref().map_or(0.0, |spacing| spacing.clearance as f64 / 1000.0);
        let chart = Chart::new(network, clearance, scene.findings.is_some());
        let words = lettering(scene, network, &chart);
        let is_site = chart.style == Style::Dots;
        let has_tags = is_site && (1..=MOST_TAGGED).contains(&scene.pieces().len());
        // What stands on a cell at the edge: the circle of its clearance, or a piece with its tag.
        let reach = match &scene.findings {
            Some(findings) if findings.tight.is_empty() => 40.0,
            Some(_) => (clearance * chart.scale().unwrap_or(0.0)).max(40.0),
            None => chart.piece_radius() + if has_tags { 40.0 } else { 8.0 },
        };
        let mut bounds = words.bounds.with(Bounds::around(chart.spots.iter().copied()).padded(reach));
        if is_site {
            bounds.high.y = bounds.high.y.max(words.bounds.high.y + SCALE_BAR);
        }
        let bounds = bounds.padded(MARGIN);
        let [left, top] = chart.on_stage(bounds.low);
        let [width, height] = chart.on_stage(bounds.size());
        Geometry {
            width: 0,
            is_hex: false,
            centres: chart.spots.iter().map(|&spot| chart.on_stage(spot)).collect(),
            mark_scale: if is_site { (0.7 * chart.ink).max(1.0) } else { 1.0 },
            chart: Some(chart),
            words: Some(words),
            has_tags,
            view: [left, top, width, height],
            has_rulers: false,
            has_arcs: false,
            has_tray: false,
        }
    }

    fn of_lattice(scene: &Scene, lattice: &Lattice) -> Geometry {
        const MOST_RULED: u32 = 26;
        let width = lattice.width();
        let height = lattice.height();
        let is_toy =
            scene.setting.blocks || lattice.has_thin_walls() || !scene.exits.is_empty() || scene.has(Role::Crate);
        let is_hex = lattice.is_hex;
        let has_tray =
            is_toy && !is_hex && (width * height) as usize <= MOST_SQUARES && scene.setting.map_name.is_none();
        let padding = if has_tray {
            RIM + 8
        } else if is_hex || scene.has(Role::Peg) {
            hex::OVERHANG + 10
        } else {
            14
        };
        let has_rulers = width.max(height) <= MOST_RULED || lattice.naming == Naming::Line || lattice.has_folds();
        let room = |names: &[Option<String>]| 18 + text_width(longest(names), ruler_size(lattice));
        let left = if has_rulers && lattice.naming != Naming::Line { room(&lattice.rows) } else { 0 };
        let below = if has_rulers { 22 + ruler_size(lattice) } else { 0 };
        let above = match height {
            1 if lattice.has_folds() => SKIP_HEIGHT + 20,
            1 if !scene.setting.blocks => ARC_HEIGHT,
            _ if lattice.has_folds() => 60,
            _ => 0,
        };
        let [across, down] =
            if is_hex { hex::size(lattice) } else { [width, height].map(|side| i64::from(side) * CELL) };
        let size = [across + left, down + above + below];
        let view = [-left - padding, -above - padding, size[0] + 2 * padding, size[1] + 2 * padding];
        Geometry {
            width,
            is_hex,
            centres: Vec::new(),
            chart: None,
            words: None,
            mark_scale: 1.0,
            has_tags: false,
            view,
            has_rulers,
            has_arcs: height == 1 && !scene.setting.blocks && !is_hex,
            has_tray,
        }
    }

    pub(super) fn centre(&self, place: u32) -> [i64; 2] {
        match place.checked_div(self.width) {
            Some(row) if self.is_hex => hex::centre(place % self.width, row),
            Some(row) => [place % self.width, row].map(|index| i64::from(index) * CELL + CELL / 2),
            None => self.centres[place as usize],
        }
    }

    /// A mark of a cell's shape that reaches `r` to each side, as part of a path. It is to be [enlarged](Geometry::enlarged).
    pub(super) fn pad(&self, place: u32, r: i64) -> String {
        let centre = self.mark_centre(place);
        if self.is_hex { hex::hexagon(centre, r) } else { square(centre, r) }
    }

    /// The chart of a graph that is drawn as a map.
    pub(super) fn site(&self) -> Option<&Chart> {
        self.chart.as_ref().filter(|chart| chart.style == Style::Dots)
    }

    /// A lane's points, with its ends.
    pub(super) fn line(&self, network: &Network, lane: &Lane) -> Vec<[i64; 2]> {
        let Some(chart) = &self.chart else { return Vec::new() };
        chart.line(network, lane).into_iter().map(|point| chart.on_stage(point)).collect()
    }

    /// The centre of a place, for a mark that is to be [enlarged](Geometry::enlarged).
    pub(super) fn mark_centre(&self, place: u32) -> [i64; 2] {
        self.centre(place).map(|part| (part as f64 / self.mark_scale).round() as i64)
    }

    pub(super) fn enlarged(&self, marks: String) -> String {
        if self.mark_scale == 1.0 || marks.is_empty() {
            return marks;
        }
        format!(r#"<g transform="scale({})">{marks}</g>"#, self.mark_scale)
    }

    /// Whether all that is drawn is more than twice as wide as it is high.
    pub(super) fn is_flat(&self) -> bool {
        let [.., width, height] = self.view;
        width > 2 * height
    }

    pub(super) fn view_box(&self) -> String {
        self.view.map(|part| part.to_string()).join(" ")
    }
}

/// The columns that the longest of these names takes.
pub(super) fn longest(names: &[Option<String>]) -> usize {
    names.iter().flatten().map(|name| name.width()).max().unwrap_or(0)
}

/// The size of the names of columns and rows. A long board is seen from afar, so its names are larger.
pub(super) fn ruler_size(lattice: &Lattice) -> i64 {
    let longest_side = i64::from(lattice.width().max(lattice.height()));
    let largest = if lattice.naming == Naming::Line { 42 } else { 33 };
    (15 + longest_side).min(largest)
}

/// The width of so many characters of this size, near enough.
pub(super) fn text_width(characters: usize, size: i64) -> i64 {
    characters as i64 * size * 64 / 100
}
