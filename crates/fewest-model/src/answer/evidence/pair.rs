//! Evidence from `pair`.

use std::sync::Arc;

use fewest_base::words::{brief, counted, quoted};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Pair {
    /// The bound is the sum of the two distances.
    #[serde(rename = "pair-distances")]
    Distances { trips: Box<[Trip; 2]> },
    /// The bound is `extra` above that sum: the best is that one piece waits somewhere while the other goes home.
    #[serde(rename = "pair-wait")]
    Wait { trips: Box<[Trip; 2]>, extra: u64 },
    /// The bound is `extra` above that sum: the best is that both go to a junction and change order there.
    #[serde(rename = "pair-junction")]
    Junction { trips: Box<[Trip; 2]>, extra: u64 },
    /// Impossible: the part of the board around `from` has fewer goals than pieces with this label.
    #[serde(rename = "pair-apart")]
    Apart { piece: Arc<str>, from: Cell },
    /// Impossible: the pieces share a path of this many cells, and their goals lie in the other order.
    #[serde(rename = "pair-corridor")]
    Corridor { trips: Box<[Trip; 2]>, cells: u64 },
}

/// A piece's start and goal, and the moves that it would need if it were alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    pub piece: Arc<str>,
    pub from: Cell,
    pub to: Cell,
    pub distance: u64,
}

impl Explain for Pair {
    fn text(&self, _: Count) -> String {
        let alone = |[first, second]: &[Trip; 2]| {
            let needs = counted(first.distance, "move");
            let more = second.distance;
            if first.piece == second.piece {
                return format!("With the goals shared out best, one piece needs {needs} and the other {more}");
            }
            format!("Even alone, {} needs {needs} and {} needs {more}", quoted(&first.piece), quoted(&second.piece))
        };
        match self {
            Pair::Distances { trips } => format!("{}.", alone(trips)),
            Pair::Wait { trips, extra } => format!(
                "{}. They are in each other's way, and the cheapest side step or way round adds {extra}.",
                alone(trips)
            ),
            Pair::Junction { trips, extra } => format!(
                "{}. They are in each other's way, and it is cheapest for both to go to a junction \
                 and pass there, which adds {extra}.",
                alone(trips)
            ),
            Pair::Apart { piece, from } => format!(
                "No route leads from {}, where {} starts, to a goal that is left for it.",
                brief(&from.to_string()),
                quoted(piece)
            ),
            Pair::Corridor { trips, cells } => format!(
                "{} and {} cannot pass: they share a corridor of {cells} cells with no side cell.",
                quoted(&trips[0].piece),
                quoted(&trips[1].piece)
            ),
        }
    }

    fn marks(&self) -> Marks {
        match self {
            Pair::Apart { from, .. } => Marks { pieces: vec![from.clone()], cells: Vec::new() },
            Pair::Distances { trips }
            | Pair::Wait { trips, .. }
            | Pair::Junction { trips, .. }
            | Pair::Corridor { trips, .. } => Marks {
                pieces: trips.iter().map(|trip| trip.from.clone()).collect(),
                cells: trips.iter().map(|trip| trip.to.clone()).collect(),
            },
        }
    }
}
