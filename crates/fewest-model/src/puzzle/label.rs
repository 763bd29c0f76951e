//! What the pieces of one label have in common.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use super::{Grid, Lane, UNIT_SPEED, Waypoint};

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
    /// Whether its pieces start with a load.
    pub is_loaded: bool,
    /// An index into the board's vehicle types, or 0 if it has none.
    pub vehicle: u32,
    /// The stops of its only piece, in order. Not empty.
    pub stops: Option<Arc<[Waypoint]>>,
    /// In thousandths: the time before which its pieces stay on their starts.
    pub ready: u64,
    /// [`UNIT_SPEED`] is 1.
    pub speed: u64,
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
            stops: None,
            ready: 0,
            speed: UNIT_SPEED,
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

    /// Why its pieces may not take this lane with or without a load, if they may not. Its cells are another matter.
    #[inline]
    pub fn ban(&self, lane: &Lane, is_loaded: bool) -> Option<&'static str> {
        if lane.vehicle.is_some_and(|vehicle| vehicle != self.vehicle) {
            Some("that lane is for another vehicle type")
        } else if lane.loaded == Some(false) && is_loaded {
            Some("that lane is only for vehicles without a load")
        } else if lane.loaded == Some(true) && !is_loaded {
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

    #[inline]
    pub fn stops(&self) -> &[Waypoint] {
        self.stops.as_deref().unwrap_or_default()
    }

    /// The stops that are made once a piece which had `made` so many stands on `cell`.
    #[inline]
    pub fn stops_made(&self, made: u32, cell: u32) -> u32 {
        let ahead = &self.stops()[made as usize..];
        made + ahead.iter().take_while(|stop| stop.cells.binary_search(&cell).is_ok()).count() as u32
    }

    /// Whether its piece has a load once it has made so many stops.
    #[inline]
    pub fn is_loaded_after(&self, made: u32) -> bool {
        made.checked_sub(1).map_or(self.is_loaded, |last| self.stops()[last as usize].is_loaded)
    }

    /// Whether it has a load at the start, and after each stop.
    pub fn loads(&self) -> impl Iterator<Item = bool> {
        std::iter::once(self.is_loaded).chain(self.stops().iter().map(|stop| stop.is_loaded))
    }

    /// Whether `ready`, `speed` or a `wait` makes its pieces' times differ from the lengths of their moves.
    pub fn has_times(&self) -> bool {
        self.ready > 0 || self.speed != UNIT_SPEED || self.stops().iter().any(|stop| stop.wait > 0)
    }

    /// Whether a piece that has made its stops, and comes to stand on this cell, leaves the board.
    #[inline]
    pub fn leaves_at(&self, cell: u32) -> bool {
        self.exit.as_ref().is_some_and(|exit| exit.stands.binary_search(&cell).is_ok())
    }

    /// Whether a piece that starts on this cell has left before the first move.
    #[inline]
    pub fn is_gone_at_once(&self, start: u32) -> bool {
        self.leaves_at(start) && self.stops_made(0, start) as usize == self.stops().len()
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
            stops,
            ready: _,
            speed: _,
            shape,
            exit,
            joins_class: _,
            pieces: _,
        } = self;
        let keep_out = keep_out.as_deref().map(<[_]>::as_ptr);
        let shape = shape.as_deref().map(<[_]>::as_ptr);
        let lanes =
            (closed_lanes.as_deref().map(<[_]>::as_ptr), *is_loaded, *vehicle, stops.as_deref().map(<[_]>::as_ptr));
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
    grid.has_thin_walls() && pairs.any(|(part, next)| has(next) && grid.is_parted(place(part), place(next)))
}
