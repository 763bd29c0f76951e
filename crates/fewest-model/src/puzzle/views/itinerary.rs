//! The stops that lie ahead of a piece. They cut its route into *legs*, which are numbered from 0.

use crate::puzzle::{Finite, Label, Waypoint};

/// A piece is on leg `n` once it has made `n` of these stops, and its last leg leads to its goal.
#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    /// Without those that it makes on its start.
    pub stops: Box<[Waypoint]>,
}

impl Itinerary {
    /// A piece's stops on the cells that `renumber` gives, which must keep their order.
    pub fn new(puzzle: &Finite, piece: usize, renumber: impl Fn(u32) -> u32) -> Itinerary {
        let ahead = &puzzle.label_of(piece).stops()[puzzle.stops_on_start(piece) as usize..];
        let renumbered =
            |stop: &Waypoint| Waypoint { cells: stop.cells.iter().map(|&cell| renumber(cell)).collect(), ..*stop };
        Itinerary { stops: ahead.iter().map(renumbered).collect() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stops.is_empty()
    }

    #[inline]
    pub fn last_leg(&self) -> u32 {
        self.stops.len() as u32
    }

    #[inline]
    pub fn legs(&self) -> usize {
        self.stops.len() + 1
    }

    /// The leg of a piece that was on `leg`, and has come to stand on `cell`.
    #[inline(always)]
    pub fn leg_after(&self, mut leg: u32, cell: u32) -> u32 {
        while let Some(stop) = self.stops.get(leg as usize)
            && stop.cells.binary_search(&cell).is_ok()
        {
            leg += 1;
        }
        leg
    }
}

impl Finite {
    /// The number of stops that a piece makes before its first move.
    pub fn stops_on_start(&self, piece: usize) -> u32 {
        self.label_of(piece).stops_made(0, self.pieces[piece].start)
    }

    /// A label without stops that has the moves which the piece has on this leg of its [`Itinerary`].
    pub fn label_on_leg(&self, piece: usize, leg: u32) -> Label {
        let label = self.label_of(piece);
        Label { stops: None, is_loaded: label.is_loaded_after(self.stops_on_start(piece) + leg), ..label.clone() }
    }

    /// Whether a stop may open or close lanes to its piece, by changing its load.
    pub fn stops_change_lanes(&self) -> bool {
        let changes_load = |label: &Label| label.loads().any(|is_loaded| is_loaded != label.is_loaded);
        let minds_loads =
            self.board.table().is_some_and(|table| table.has_lane_only_for(true) || table.has_lane_only_for(false));
        minds_loads && self.setting.labels.iter().any(changes_load)
    }
}
