//! What an inspection found, on the places of a stage.

use std::collections::{BTreeMap, BTreeSet};

use fewest_inspect::{Inspection, NearLanes, Section};
use fewest_model::puzzle::{Cell, Xy};

use super::geometry::{CELL, Geometry};
use super::legend::Legend;
use super::markup::put;
use super::staging::place_of;

#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub(super) dead_ends: Vec<u32>,
    /// The places outside the main part of any kind of vehicle.
    pub(super) cutoffs: BTreeMap<u32, Cutoff>,
    /// Whether the kinds of vehicle differ in those.
    is_for_some: bool,
    pub(super) no_return: BTreeSet<[u32; 2]>,
    /// The places that exclude another, or a lane.
    pub(super) tight: BTreeSet<u32>,
    /// The level and the point at which two lanes meet away from any cell.
    pub(super) meetings: Vec<(u32, Xy)>,
    /// In the unit of the board's places.
    pub(super) clearance: f64,
    pub(super) noun: &'static str,
    pub(super) report: Vec<Section>,
}

/// The fields of an inspection are open to change, so a name may be no cell.
fn find_place(inspection: &Inspection, cell: &Cell) -> Option<u32> {
    let board = &fewest_inspect::board_of(inspection).board;
    board.find(cell).ok().map(|cell| place_of(board, cell))
}

/// A place that is cut off in one way for some vehicles, and in another for others, counts as an island.
fn cutoffs(inspection: &Inspection) -> BTreeMap<u32, Cutoff> {
    let mut cutoffs = BTreeMap::new();
    for part in inspection.reach.iter().flat_map(|reach| &reach.parts) {
        let cutoff = match (part.can_be_reached, part.can_be_left) {
            (true, _) => Cutoff::Trap,
            (false, true) => Cutoff::Unreached,
            (false, false) => Cutoff::Island,
        };
        for place in part.cells.iter().filter_map(|cell| find_place(inspection, cell)) {
            let known = cutoffs.entry(place).or_insert(cutoff);
            if *known != cutoff {
                *known = Cutoff::Island;
            }
        }
    }
    cutoffs
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cutoff {
    /// No way leads in.
    Unreached,
    /// No way leads out.
    Trap,
    /// No way leads in or out.
    Island,
}

impl Cutoff {
    pub(super) const ALL: [Cutoff; 3] = [Cutoff::Unreached, Cutoff::Trap, Cutoff::Island];

    pub(super) fn class(self) -> &'static str {
        match self {
            Cutoff::Unreached => "no-way-in",
            Cutoff::Trap => "no-way-out",
            Cutoff::Island => "cut-off",
        }
    }
}

impl Findings {
    pub(super) fn new(inspection: &Inspection) -> Findings {
        let board = &fewest_inspect::board_of(inspection).board;
        let place = |cell: &Cell| find_place(inspection, cell);
        let no_return = inspection.reach.iter().flat_map(|reach| &reach.no_return);
        let near = inspection.near_cells.iter().flat_map(|pair| &pair.cells);
        let blocking = fewest_inspect::blockers(inspection).into_iter().map(|blocked| &blocked[0].cell);
        let meeting = |pair: &NearLanes| {
            let level = |cell: &Cell| Some(board.network()?.level(place(cell)?));
            let [one, other] = pair.lanes.each_ref().map(|lane| [level(&lane.from), level(&lane.to)]);
            let shared_level = one.into_iter().find(|level| other.contains(level)).flatten()?;
            Some((shared_level, pair.at))
        };
        Findings {
            dead_ends: inspection.dead_ends.iter().filter_map(|end| place(&end.cell)).collect(),
            cutoffs: cutoffs(inspection),
            is_for_some: inspection.reach.windows(2).any(|pair| pair[0].parts != pair[1].parts),
            no_return: no_return.filter_map(|[from, to]| Some([place(from)?, place(to)?])).collect(),
            tight: near.chain(blocking).filter_map(place).collect(),
            meetings: fewest_inspect::meetings(inspection).into_iter().filter_map(meeting).collect(),
            clearance: inspection.clearance as f64 / 1000.0,
            noun: fewest_inspect::noun(inspection),
            report: fewest_inspect::sections(inspection),
        }
    }

    pub(super) fn cells_with(&self, cutoff: Cutoff) -> impl Iterator<Item = u32> {
        self.cutoffs.iter().filter(move |(_, known)| **known == cutoff).map(|(&place, _)| place)
    }

    pub(super) fn meaning(&self, cutoff: Cutoff) -> String {
        let words = match cutoff {
            Cutoff::Unreached => "Cannot be reached",
            Cutoff::Trap => "Cannot be left",
            Cutoff::Island => "Cannot be reached or left",
        };
        format!("{words}{}", if self.is_for_some { " by some vehicles" } else { "" })
    }

    /// The marks on a grid, as SVG.
    pub(super) fn on_grid(&self, geometry: &Geometry, legend: &mut Legend) -> String {
        self.cutoff_patches(geometry, legend) + &self.dead_end_dots(geometry, legend)
    }

    fn cutoff_patches(&self, geometry: &Geometry, legend: &mut Legend) -> String {
        let mut svg = String::new();
        for cutoff in Cutoff::ALL {
            let centres: Vec<[i64; 2]> = self.cells_with(cutoff).map(|place| geometry.centre(place)).collect();
            let mut path = String::new();
            for stretch in centres.chunk_by(|&[x, y], &next| next == [x + CELL, y]) {
                let [x, y] = stretch[0];
                let width = stretch.len() as i64 * CELL;
                put!(path, "M{} {}h{width}v{CELL}h-{width}z", x - CELL / 2, y - CELL / 2);
            }
            if !path.is_empty() {
                let class = cutoff.class();
                put!(svg, r#"<path class="patch {class}" d="{path}"/>"#);
                legend.add(&format!(r#"<path class="patch {class}" d="M-18-18h36v36h-36z"/>"#), &self.meaning(cutoff));
            }
        }
        svg
    }

    fn dead_end_dots(&self, geometry: &Geometry, legend: &mut Legend) -> String {
        if self.dead_ends.is_empty() {
            return String::new();
        }
        legend.add(r#"<path class="end-cell" stroke-width="26" d="M0 0h.1"/>"#, "Dead end");
        let centres = self.dead_ends.iter().map(|&place| geometry.centre(place));
        let dots: String = centres.map(|[x, y]| format!("M{x} {y}h.1")).collect();
        // On a large map a dot of a cell's size would not be found, unless there are many.
        let [.., width, height] = geometry.view;
        let dots_across = (self.dead_ends.len() as i64).isqrt().max(24);
        let diameter = (width.max(height) / dots_across / 5).max(CELL / 2);
        format!(r#"<path class="end-cell" stroke-width="{diameter}" d="{dots}"/>"#)
    }
}
