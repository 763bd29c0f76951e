//! Where a stage's places lie on the page. A cell is 100 units wide.

use fewest_base::error::Error;
use fewest_model::puzzle::Network;
use unicode_width::UnicodeWidthStr;

use super::layout::layout;
pub(super) use super::markup::CELL;
use super::scene::Scene;
use super::stage::{Lattice, Naming, Stage, too_large};

/// The width of a tray's rim.
pub(super) const RIM: i64 = 26;
/// Up to this many cells, each is drawn as a square of its own.
pub(super) const MOST_SQUARES: usize = 700;
/// The length of a graph's edge.
const EDGE: f64 = 180.0;
const MOST_VERTICES: usize = 50_000;
const MOST_EDGES: usize = 500_000;
/// The most columns of a vertex's name that are written beside it.
pub(super) const LONGEST_NAME: usize = 12;
/// The size of a vertex's name.
pub(super) const NAME_SIZE: i64 = 30;
/// How far above a row's middle the arc over skipped rounds rises.
pub(super) const SKIP_HEIGHT: i64 = 190;

pub(super) struct Geometry {
    /// Of a lattice; 0 for a graph.
    width: u32,
    /// Of a graph's vertices.
    pub(super) centres: Vec<[i64; 2]>,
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
        let spots = to_scale(network).unwrap_or_else(|| layout(&network.graph));
        let centres: Vec<_> = spots.into_iter().map(|spot| spot.map(|part| (part * EDGE).round() as i64)).collect();
        let [right, bottom] = [0, 1].map(|axis| centres.iter().map(|centre| centre[axis]).max().unwrap_or(0));
        let longest = network.names.iter().map(|name| name.width().min(LONGEST_NAME)).max().unwrap_or(0);
        let (side, end) = (75 + text_width(longest, NAME_SIZE), 95);
        let view = [-side, -end, right + 2 * side, bottom + 2 * end];
        Ok(Geometry { width: 0, centres, view, has_rulers: false, has_arcs: false, has_tray: false })
    }

    fn of_lattice(scene: &Scene, lattice: &Lattice) -> Geometry {
        const MOST_RULED: u32 = 26;
        let (width, height) = (lattice.width(), lattice.height());
        let is_toy = scene.setting.blocks || lattice.has_thin_walls() || !scene.exits.is_empty();
        let has_tray = is_toy && (width * height) as usize <= MOST_SQUARES && scene.setting.map_name.is_none();
        let padding = if has_tray { RIM + 8 } else { 14 };
        let has_rulers = width.max(height) <= MOST_RULED || lattice.naming == Naming::Line || lattice.has_folds();
        let room = |names: &[Option<String>]| 18 + text_width(longest(names), ruler_size(lattice));
        let left = if has_rulers && lattice.naming != Naming::Line { room(&lattice.rows) } else { 0 };
        let below = if has_rulers { 22 + ruler_size(lattice) } else { 0 };
        let above = match height {
            1 if lattice.has_folds() => SKIP_HEIGHT + 20,
            1 if !scene.setting.blocks => 90,
            _ if lattice.has_folds() => 60,
            _ => 0,
        };
        let size = [i64::from(width) * CELL + left, i64::from(height) * CELL + above + below];
        let view = [-left - padding, -above - padding, size[0] + 2 * padding, size[1] + 2 * padding];
        Geometry {
            width,
            centres: Vec::new(),
            view,
            has_rulers,
            has_arcs: height == 1 && !scene.setting.blocks,
            has_tray,
        }
    }

    pub(super) fn centre(&self, place: u32) -> [i64; 2] {
        match place.checked_div(self.width) {
            Some(row) => [place % self.width, row].map(|index| i64::from(index) * CELL + CELL / 2),
            None => self.centres[place as usize],
        }
    }

    pub(super) fn view_box(&self) -> String {
        self.view.map(|part| part.to_string()).join(" ")
    }
}

/// The places that `xy` gives, with y downwards, in a unit that leaves room on most lanes. `None` if they say nothing.
///
/// A cell without a place goes between its neighbours.
fn to_scale(network: &Network) -> Option<Vec<[f64; 2]>> {
    /// A picture that is wider than this, in lanes, would blur.
    const WIDEST: f64 = 5000.0;
    let mut places: Vec<_> = network.xy.iter().map(|place| place.map(|[x, y]| [x / 4.0, -y / 4.0])).collect();
    let extent = |places: &[Option<[f64; 2]>], axis: usize| {
        places
            .iter()
            .flatten()
            .fold([f64::MAX, f64::MIN], |[low, high], place| [low.min(place[axis]), high.max(place[axis])])
    };
    let size = [0, 1].map(|axis| extent(&places, axis)).into_iter().map(|[low, high]| high - low).fold(0.0, f64::max);
    if places.is_empty() || size <= 0.0 {
        return None;
    }
    let ends = network.graph.edges().filter_map(|ends| places[ends[0] as usize].zip(places[ends[1] as usize]));
    let mut lengths: Vec<f64> =
        ends.map(|([x, y], [to_x, to_y])| (to_x - x).hypot(to_y - y)).filter(|&length| length > 0.0).collect();
    lengths.sort_by(f64::total_cmp);
    let unit =
        lengths.get(lengths.len() / 5).copied().unwrap_or(size / (places.len() as f64).sqrt()).max(size / WIDEST);

    let mut placed: Vec<u32> = (0..places.len() as u32).filter(|&cell| places[cell as usize].is_some()).collect();
    for index in 0.. {
        let Some(&cell) = placed.get(index) else { break };
        for &next in network.graph.adjacent(cell) {
            if places[next as usize].is_none() {
                let around: Vec<_> =
                    network.graph.adjacent(next).iter().filter_map(|&other| places[other as usize]).collect();
                let (sin, cos) = (2.4 * placed.len() as f64).sin_cos();
                let middle = |axis: usize| around.iter().map(|place| place[axis] / around.len() as f64).sum::<f64>();
                places[next as usize] = Some([middle(0) + unit * cos, middle(1) + unit * sin]);
                placed.push(next);
            }
        }
    }
    let ([left, _], [top, bottom], mut apart) = (extent(&places, 0), extent(&places, 1), -1f64);
    let spot = |place: Option<[f64; 2]>| match place {
        Some([x, y]) => [(x - left) / unit, (y - top) / unit],
        None => {
            apart += 1.0;
            [apart % 32.0, (bottom - top) / unit + 1.0 + (apart / 32.0).floor()]
        }
    };
    Some(places.into_iter().map(spot).collect())
}

fn longest(names: &[Option<String>]) -> usize {
    names.iter().flatten().map(|name| name.width()).max().unwrap_or(0)
}

/// The size of the names of columns and rows. A long board is seen from afar, so its names are larger.
pub(super) fn ruler_size(lattice: &Lattice) -> i64 {
    (15 + i64::from(lattice.width().max(lattice.height()))).min(if lattice.naming == Naming::Line { 42 } else { 33 })
}

/// The width of so many characters of this size, near enough.
pub(super) fn text_width(characters: usize, size: i64) -> i64 {
    characters as i64 * size * 64 / 100
}
