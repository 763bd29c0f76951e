//! Evidence about the way of a few pieces through a crowd: each of their moves needs a hole in front of it.

use fewest_base::words::counted;
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Fetch {
    /// With the only hole, it takes `moves` in all to bring the piece on `piece` to a goal. `None` if nothing does.
    OneHole {
        piece: Cell,
        #[serde(deserialize_with = "Option::deserialize")]
        moves: Option<u64>,
    },
    /// The piece is `distance` from a goal, and the nearest of the `holes` takes `approach` moves to come beside it.
    FewHoles { piece: Cell, distance: u64, holes: u64, approach: u64 },
    /// No fewer than `bound` moves bring the piece to a goal, by a search of where it and the holes can stand.
    HoleSearch { piece: Cell, bound: u64 },
    /// The same, by a search that charges each move of the piece for a hole, and remembers the last `recall` that it left.
    NearHoles { piece: Cell, recall: usize, bound: u64 },
    /// The same on a tree, by counting how often the other pieces must cross each edge.
    TreeCrossings { piece: Cell, bound: u64 },
    /// The pieces that have goals are `distances` from the nearest of all those. A hole takes `approach` moves to come
    /// beside one, and holes take `returns` to get ahead of them again.
    SeveralLoads { distances: u64, approach: u64, returns: u64 },
}

impl Fetch {
    /// The cell on which the piece starts, if it is about one.
    pub fn piece(&self) -> Option<&Cell> {
        match self {
            Fetch::OneHole { piece, .. }
            | Fetch::FewHoles { piece, .. }
            | Fetch::HoleSearch { piece, .. }
            | Fetch::TreeCrossings { piece, .. }
            | Fetch::NearHoles { piece, .. } => Some(piece),
            Fetch::SeveralLoads { .. } => None,
        }
    }
}

impl Explain for Fetch {
    fn text(&self, _: Count) -> String {
        match self {
            Fetch::OneHole { piece, moves } => {
                let end = moves.map_or("no route lets it do so all the way to a goal".to_owned(), |moves| {
                    format!("the best route then takes {}", counted(moves, "move"))
                });
                format!("The only hole must come round before each move of the piece on {piece}, and {end}.")
            }
            Fetch::FewHoles { piece, distance, holes, approach } => format!(
                "The piece on {piece} is {} from its goal, and a hole takes {} to come beside it. There are {holes} \
                 holes, and each takes 2 moves to get ahead of the piece again.",
                counted(distance, "move"),
                counted(approach, "move")
            ),
            Fetch::SeveralLoads { distances, approach, returns } => format!(
                "The pieces that have goals are {} from them, a hole takes {approach} to come beside one, and holes take \
                 {returns} to get ahead of them again.",
                counted(distances, "move")
            ),
            Fetch::TreeCrossings { piece, bound } => format!(
                "The board is a tree. Wherever the piece on {piece} steps aside, its own moves and those that clear its \
                 way come to at least {bound}."
            ),
            Fetch::HoleSearch { piece, bound } | Fetch::NearHoles { piece, bound, .. } => format!(
                "A search of where the piece on {piece} and the holes can stand ruled out every plan of fewer than {}.",
                counted(bound, "move")
            ),
        }
    }

    fn marks(&self) -> Marks {
        Marks { pieces: self.piece().into_iter().cloned().collect(), cells: Vec::new() }
    }
}
