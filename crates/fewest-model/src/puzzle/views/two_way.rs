//! A puzzle without its lanes' directions and lengths, and without `keep_out`, bans, forbidden turns and spacing.
//!
//! That only adds moves, so what is impossible here is impossible there. The converse holds where every lane lies on
//! a cycle and nothing else was dropped (Ardizzoni, Saccani, Consolini and Locatelli, 2022).

use super::pebbles::Pebbles;
use crate::puzzle::{Count, Features, Finite, FiniteBoard, Setting, features};

impl Finite {
    /// What [`Finite::two_way`] takes. A glide would be changed by its walls, and is not among them.
    pub const TWO_WAY: Features =
        features![..Pebbles::RIDERS, OneWay, KeepOut, Length, ClosedLanes, NoTurn, Clearance, Exclusive];

    /// `None` if there is nothing to drop.
    pub fn two_way(&self) -> Option<Finite> {
        let features = self.features();
        (features.are_within(Finite::TWO_WAY) && !features.are_within(Pebbles::RIDERS)).then(|| {
            let mut setting = Setting { count: Count::Moves, spacing: None, ..(*self.setting).clone() };
            setting.labels.iter_mut().for_each(|label| (label.keep_out, label.closed_lanes) = (None, None));
            let mut board = self.board.clone();
            if let FiniteBoard::Network(network) = &mut board {
                network.lanes = None;
                network.is_one_way = false;
                network.has_lengths = false;
                network.table = None;
            }
            Finite { setting: setting.into(), board, pieces: self.pieces.clone(), choices: Vec::new() }
        })
    }

    /// Whether it reaches every position that [`Finite::two_way`] does.
    pub fn is_as_good_as_two_way(&self) -> bool {
        let lanes = if let FiniteBoard::Network(network) = &self.board { network.lanes.as_ref() } else { None };
        self.features().are_within(features![..Pebbles::RIDERS, OneWay, Length])
            && lanes.is_none_or(|lanes| lanes.has_way_back())
    }
}
