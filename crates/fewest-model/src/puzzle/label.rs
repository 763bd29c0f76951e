//! What the pieces of one label have in common.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use super::{Grid, Lane};

/// Columns and rows from a block's first cell.
pub type Offset = (i32, i32);

/// A block is one label with one piece, and *stands on* the first of its cells in reading order.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: Arc<str>,
    /// An index into [`Setting::rules`](super::Setting::rules).
    pub rule: u32,
    /// Equal for labels that play together.
    pub side: u32,
    /// The cells of a finite board that are walls to its pieces, sorted and not empty. Equal lists are one allocation.
    pub keep_out: Option<Arc<[u32]>>,
    /// The [ends](Lane::ends) of the lanes that its pieces keep out of, likewise.
    pub closed_lanes: Option<Arc<[[u32; 2]]>>,
    pub is_loaded: bool,
    /// An index into the board's vehicle types, or 0 if it has none.
    pub vehicle: u32,
    /// The cells of a block that has several, in reading order. Equal shapes are one allocation.
    pub shape: Option<Arc<[Offset]>>,
    /// Equal exits of one shape are one allocation.
    pub exit: Option<Arc<Exit>>,
    /// Whether its block is interchangeable with that of the label before it.
    pub joins_class: bool,
    /// Where this label's pieces lie in the puzzle's list. Never empty.
    pub pieces: Range<usize>,
}

/// Where pieces leave a finite board. Their target is `Within` its `stands`, and one that stands there covers nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Exit {
    /// As they were stated, sorted.
    pub cells: Vec<u32>,
    /// Where a piece stands when it covers one of them, sorted.
    pub stands: Arc<[u32]>,
}

impl Label {
    pub fn new(name: Arc<str>, side: u32, pieces: Range<usize>) -> Label {
        Label {
            name,
            rule: 0,
            side,
            keep_out: None,
            closed_lanes: None,
            is_loaded: false,
            vehicle: 0,
            shape: None,
            exit: None,
            joins_class: false,
            pieces,
        }
    }

    #[inline]
    pub fn may_enter(&self, cell: u32) -> bool {
        self.keep_out.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_err())
    }

    /// Why its pieces may never take this lane, if they may not. The lane's cells are another matter.
    #[inline]
    pub fn ban(&self, lane: &Lane) -> Option<&'static str> {
        if lane.vehicle.is_some_and(|vehicle| vehicle != self.vehicle) {
            Some("that lane is for another vehicle type")
        } else if lane.loaded == Some(false) && self.is_loaded {
            Some("that lane is only for vehicles without a load")
        } else if lane.loaded == Some(true) && !self.is_loaded {
            Some("that lane is only for vehicles with a load")
        } else if self.closed_lanes.as_ref().is_some_and(|closed| closed.binary_search(&lane.ends()).is_ok()) {
            Some("that lane is in its `keep_out`")
        } else {
            None
        }
    }

    #[inline]
    pub fn offsets(&self) -> &[Offset] {
        self.shape.as_deref().unwrap_or(&[(0, 0)])
    }

    /// Whether a piece that comes to stand on this cell leaves the board.
    #[inline]
    pub fn leaves_at(&self, cell: u32) -> bool {
        self.exit.as_ref().is_some_and(|exit| exit.stands.binary_search(&cell).is_ok())
    }

    /// Equal for labels whose pieces have the same moves on an empty board.
    pub fn mobility(&self) -> impl Copy + Eq + Hash + use<> {
        let Label {
            name: _,
            rule,
            side: _,
            keep_out,
            closed_lanes,
            is_loaded,
            vehicle,
            shape,
            exit,
            joins_class: _,
            pieces: _,
        } = self;
        let (keep_out, shape) = (keep_out.as_deref().map(<[_]>::as_ptr), shape.as_deref().map(<[_]>::as_ptr));
        let lanes = (closed_lanes.as_deref().map(<[_]>::as_ptr), *is_loaded, *vehicle);
        (*rule, keep_out, lanes, shape, exit.as_ref().map(Arc::as_ptr))
    }
}

/// Whether a shape that stands on `cell` covers nothing but cells.
pub(super) fn lies_on(grid: &Grid, shape: &[Offset], cell: u32) -> bool {
    let (x, y) = grid.coordinates(cell);
    shape.iter().all(|&(dx, dy)| grid.cell_at(i64::from(x) + i64::from(dx), i64::from(y) + i64::from(dy)).is_some())
}

/// Whether a thin wall runs between two neighbouring cells of a shape that lies on the grid.
pub(super) fn is_cut(grid: &Grid, shape: &[Offset], cell: u32) -> bool {
    let place = |(dx, dy): Offset| cell.wrapping_add_signed(dy * grid.stride() as i32 + dx);
    let has = |(dx, dy): Offset| shape.binary_search_by_key(&(dy, dx), |&(dx, dy)| (dy, dx)).is_ok();
    let mut pairs = shape.iter().flat_map(|&(dx, dy)| [(dx + 1, dy), (dx, dy + 1)].map(|next| ((dx, dy), next)));
    grid.has_thin_walls() && pairs.any(|(own, next)| has(next) && grid.is_parted(place(own), place(next)))
}
