//! Where a graph's cells, curves and levels lie on the page, and at what scale.

use fewest_model::puzzle::{Lane, Network, Xy};

use super::layout::layout;
use super::placing::{SHRINK, shrunk, to_scale};
use super::point::{Bounds, Point};

/// The diameter of a piece on the stage.
const PIECE: f64 = 82.0;
/// The length of a lane between rings.
const EDGE: f64 = 180.0;
/// A site is fitted into a square of this side, which a page shows with names that can be read.
const PAGE: f64 = 1800.0;
/// A site with many cells grows, until each has a square of this side.
const ROOM_PER_CELL: f64 = 110.0;
/// A small site is not enlarged beyond this length for most lanes, or this size for a vehicle.
const LONGEST_USUAL_LANE: f64 = 420.0;
const LARGEST_VEHICLE: f64 = 130.0;
/// Browsers place shapes with single precision, which blurs beyond this.
const WIDEST_STAGE: f64 = 900_000.0;
/// Around the cells of a level, and between two levels. The name of a level stands above its margin.
const LEVEL_MARGIN: f64 = 90.0;
const LEVEL_HEADING: f64 = 40.0;
const LEVEL_GAP: f64 = 40.0;
/// Leaves room for a level's name.
const NARROWEST_LEVEL: f64 = 200.0;
/// Without vehicles of a size, the unit of ink only sets how large pieces are and how far a page zooms in.
const BARE_INK: f64 = 4.0;
const INK_WITHOUT_CLEARANCE: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A cell is a ring that holds a piece.
    Rings,
    /// A cell is a dot, as on a map.
    Dots,
}

pub(crate) struct Chart {
    pub(crate) style: Style,
    /// The stage's units in one unit of ink.
    pub(crate) ink: f64,
    /// By cell.
    pub(crate) spots: Vec<Point>,
    /// Each level's frame, if there are levels.
    pub(crate) frames: Vec<Bounds>,
    /// Whether a piece is as wide as the clearance.
    pub(crate) is_true_size: bool,
    /// By level. Empty unless the graph is drawn to scale.
    projections: Vec<Projection>,
}

/// Takes a [shrunk] place to the page.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) corner: Point,
    pub(super) scale: f64,
    pub(super) offset: Point,
}

impl Projection {
    fn apply(self, place: Xy) -> Point {
        (shrunk(place) - self.corner) * self.scale + self.offset
    }
}

impl Chart {
    /// `clearance` is in the unit of the places. A chart that `is_bare` gets no pieces.
    pub(crate) fn new(network: &Network, clearance: f64, is_bare: bool) -> Chart {
        let is_placed = !network.xy.is_empty() && network.xy.iter().all(Option::is_some);
        let has_shape = !network.levels.is_empty() || curves(network).next().is_some();
        if is_placed && (network.is_site || clearance > 0.0 || has_shape || is_bare) {
            return Chart::of_dots(network, clearance, is_bare);
        }
        let laid_out = || layout(&network.graph).into_iter().map(|[x, y]| Point::new(x, y) * EDGE).collect();
        let (spots, projections) = match to_scale(network, EDGE) {
            Some((spots, projection)) => (spots, vec![projection]),
            None => (laid_out(), Vec::new()),
        };
        let spots = spots.into_iter().map(|spot: Point| Point::new(spot.x.round(), spot.y.round())).collect();
        Chart { style: Style::Rings, ink: 1.0, spots, frames: Vec::new(), is_true_size: false, projections }
    }

    fn of_dots(network: &Network, clearance: f64, is_bare: bool) -> Chart {
        let extents = level_extents(network);
        let largest = Bounds::around(extents.iter().map(|extent| extent.size())).high;
        let columns = best_columns(extents.len(), largest);
        let rows = extents.len().div_ceil(columns);
        let clearance = clearance * SHRINK;
        let scale = ink_scale(network, largest, [columns, rows], clearance);

        let has_levels = !network.levels.is_empty();
        let margin = LEVEL_MARGIN.max(0.6 * clearance * scale);
        let inner = Point::new((largest.x * scale).max(NARROWEST_LEVEL), largest.y * scale);
        let frame_size = inner + Point::new(2.0 * margin, 2.0 * margin + LEVEL_HEADING);
        let mut frames = Vec::new();
        let mut projections = Vec::new();
        for (level, extent) in extents.iter().enumerate() {
            let x = (level % columns) as f64 * (frame_size.x + LEVEL_GAP);
            let y = (level / columns) as f64 * (frame_size.y + LEVEL_GAP);
            let low = Point::new(x, y);
            let centring = (inner - extent.size() * scale) * 0.5;
            let offset = low + Point::new(margin, margin + LEVEL_HEADING) + centring;
            projections.push(Projection { corner: extent.low, scale, offset });
            frames.push(Bounds { low, high: low + frame_size });
        }
        let place = |cell: u32| network.place(cell).unwrap_or_default();
        let spots =
            (0..network.names.len() as u32).map(|cell| projections[network.level(cell) as usize].apply(place(cell)));

        let wanted_ink = if is_bare {
            BARE_INK
        } else if clearance > 0.0 {
            PIECE / (clearance * scale)
        } else {
            INK_WITHOUT_CLEARANCE
        };
        let width = (columns as f64 * frame_size.x).max(rows as f64 * frame_size.y);
        let ink = wanted_ink.min(WIDEST_STAGE / width);
        Chart {
            style: Style::Dots,
            ink,
            spots: spots.collect(),
            frames: if has_levels { frames } else { Vec::new() },
            is_true_size: clearance > 0.0 && !is_bare && ink == wanted_ink,
            projections,
        }
    }

    pub(crate) fn spot(&self, cell: u32) -> Point {
        self.spots[cell as usize]
    }

    pub(crate) fn on_stage(&self, point: Point) -> [i64; 2] {
        [point.x, point.y].map(|part| (part * self.ink).round() as i64)
    }

    /// How far a cell reaches from its middle.
    pub(crate) fn cell_radius(&self) -> f64 {
        if self.style == Style::Dots { 11.0 } else { 47.0 }
    }

    pub(crate) fn piece_radius(&self) -> f64 {
        PIECE / 2.0 / self.ink
    }

    /// The ink for one unit of the places, if the graph is drawn to scale.
    pub(crate) fn scale(&self) -> Option<f64> {
        self.projections.first().map(|projection| projection.scale * SHRINK)
    }

    pub(crate) fn project(&self, level: u32, place: Xy) -> Option<Point> {
        self.projections.get(level as usize).map(|projection| projection.apply(place))
    }

    /// The lane from its start to its end. Between two levels, its curve lies on the first, and a bow joins them.
    pub(crate) fn line(&self, network: &Network, lane: &Lane) -> Vec<Point> {
        const BOW_POINTS: u32 = 12;
        let level = network.level(lane.from);
        let next_level = network.level(lane.to);
        if next_level < level {
            return self.line(network, &lane.reversed()).into_iter().rev().collect();
        }
        let mut line = vec![self.spot(lane.from)];
        line.extend(lane.via.iter().filter_map(|&place| self.project(level, place)));
        let last = line[line.len() - 1];
        let end = self.spot(lane.to);
        if next_level != level {
            let bow = |share: f64| last + (end - last) * share - (end - last).right() * (0.4 * share * (1.0 - share));
            line.extend((1..BOW_POINTS).map(|step| bow(f64::from(step) / f64::from(BOW_POINTS))));
        }
        line.push(end);
        line
    }

    /// Around all cells, lanes and levels.
    pub(crate) fn bounds(&self, network: &Network) -> Bounds {
        let lanes = network.table.iter().flat_map(|table| table.all());
        let bent = lanes.filter(|lane| !lane.via.is_empty() || network.level(lane.from) != network.level(lane.to));
        let points = bent.flat_map(|lane| self.line(network, lane)).chain(self.spots.iter().copied());
        self.frames.iter().copied().fold(Bounds::around(points), Bounds::with)
    }
}

/// The lanes that have `via`.
pub(super) fn curves(network: &Network) -> impl Iterator<Item = &Lane> {
    network.table.iter().flat_map(|table| table.all()).filter(|lane| !lane.via.is_empty())
}

/// Around the shrunk places and curves of each level.
fn level_extents(network: &Network) -> Vec<Bounds> {
    let mut extents: Vec<Option<Bounds>> = vec![None; network.level_names.len().max(1)];
    let mut add = |level: u32, place: Xy| {
        let point = Bounds::around([shrunk(place)]);
        let extent = &mut extents[level as usize];
        *extent = Some(extent.map_or(point, |extent| extent.with(point)));
    };
    for cell in 0..network.names.len() as u32 {
        add(network.level(cell), network.place(cell).unwrap_or_default());
    }
    for lane in curves(network) {
        let level = network.level(lane.from).min(network.level(lane.to));
        for &place in lane.via.iter() {
            add(level, place);
        }
    }
    extents.into_iter().map(Option::unwrap_or_default).collect()
}

/// The number of levels in a row with which they come out largest on a page that is wider than high.
///
/// There are never more rows than that, so two levels always stand side by side.
fn best_columns(levels: usize, size: Point) -> usize {
    const ASPECT: f64 = 1.5;
    // A flat level still needs its margins.
    let margin = (size.x.max(size.y) / 4.0).max(f64::MIN_POSITIVE);
    let width_needed = |columns: usize| {
        let rows = levels.div_ceil(columns);
        (columns as f64 * (size.x + margin)).max(ASPECT * rows as f64 * (size.y + margin))
    };
    let fewest = (levels - 1).isqrt() + 1;
    (fewest..=levels).min_by(|&one, &other| width_needed(one).total_cmp(&width_needed(other))).unwrap_or(1)
}

/// The ink for one shrunk unit. `size` is that of the largest level.
fn ink_scale(network: &Network, size: Point, [columns, rows]: [usize; 2], clearance: f64) -> f64 {
    // Below this, places differ only by the noise of floats.
    const SMALLEST: f64 = 1e-12;
    let longest = size.x.max(size.y).max(SMALLEST);
    // A site that is one line still has room beside it.
    let [width, height] = [size.x, size.y].map(|side| side.max(longest / 6.0));
    let room = |count: usize| {
        let margins = if count > 1 { 2.0 * LEVEL_MARGIN } else { 0.0 };
        (PAGE / count as f64 - margins).max(PAGE / 4.0)
    };
    let fitting = (room(columns) / width).min(room(rows) / height);
    let cells_per_level = network.names.len() as f64 / network.level_names.len().max(1) as f64;
    let roomy = ROOM_PER_CELL * cells_per_level.sqrt() / width.sqrt() / height.sqrt();

    let spot = |cell: u32| shrunk(network.place(cell).unwrap_or_default());
    let spans = network.graph.edges().map(|[one, other]| (spot(one) - spot(other)).length());
    let mut spans: Vec<f64> = spans.filter(|&span| span > 0.0).collect();
    spans.sort_by(f64::total_cmp);
    let usual_lane = spans.get(spans.len() / 2).copied().unwrap_or(longest);
    fitting.max(roomy).min(LONGEST_USUAL_LANE / usual_lane).min(LARGEST_VEHICLE / clearance)
}
