//! Evidence from `fleet`: what the pieces must move alone, and where they are in each other's way.

use std::sync::Arc;

use fewest_base::words::{brief, counted, listed, quoted};
use serde::{Deserialize, Serialize};

use super::explain::{Explain, Marks};
use super::verdict::Standing;
use crate::puzzle::{Cell, Count};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Fleet {
    /// Even if they could pass through each other, the pieces would cost this much.
    Distances {
        distances: u64,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        prices: Vec<Prices>,
    },
    /// In each group some piece exceeds its allowance, and that costs `extra` in all beyond `distances`.
    Groups {
        distances: u64,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        prices: Vec<Prices>,
        extra: u64,
        groups: Vec<Group>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Unreachable {
    /// Even if they could pass through each other, these pieces would reach fewer `goals` than there are of them.
    Unreachable { pieces: Vec<Standing>, goals: u64 },
    /// Even alone, this piece could not make the `stop` of this number, counted from 1, which is on these `cells`.
    UnreachableStop { piece: Standing, stop: u32, cells: Vec<Cell> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Jam {
    /// These pieces cannot all reach their goals, even alone on the board with those that never move.
    Jam {
        pieces: Vec<Standing>,
        /// Whether the search for a way is shorter from the goals.
        backward: bool,
    },
}

impl Explain for Jam {
    fn text(&self, _: Count) -> String {
        let Jam::Jam { pieces, .. } = self;
        format!("{} cannot get past each other to their goals, whatever the other pieces do.", listed(pieces))
    }

    fn marks(&self) -> Marks {
        let Jam::Jam { pieces, .. } = self;
        Marks { pieces: pieces.iter().map(|piece| piece.cell.clone()).collect(), cells: Vec::new() }
    }
}

impl Explain for Unreachable {
    fn text(&self, _: Count) -> String {
        match self {
            Unreachable::Unreachable { pieces, .. } if pieces.len() == 1 => {
                format!("{} cannot reach its goal: no way that is open to it leads there.", pieces[0])
            }
            Unreachable::Unreachable { pieces, goals } => format!(
                "The ways that are open to {} lead to only {} on which they may end.",
                listed(pieces),
                counted(goals, "cell")
            ),
            Unreachable::UnreachableStop { piece, stop, cells } => {
                let any = if cells.len() > 1 { "any of " } else { "" };
                let cells = listed(cells.iter().map(|cell| brief(&cell.to_string())));
                format!("{piece} cannot make its stop {stop}, on {any}{cells}: no way that is open to it leads there.")
            }
        }
    }

    fn marks(&self) -> Marks {
        match self {
            Unreachable::Unreachable { pieces, .. } => {
                Marks { pieces: pieces.iter().map(|piece| piece.cell.clone()).collect(), cells: Vec::new() }
            }
            Unreachable::UnreachableStop { piece, cells, .. } => {
                Marks { pieces: vec![piece.cell.clone()], cells: cells.clone() }
            }
        }
    }
}

/// The dual of a flow: what the pieces of these labels pay for ending on a cell. Other cells are free.
///
/// No cell is paid for twice, so the pieces' cheapest distances plus prices, less all the prices, bound their moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    pub labels: Vec<Arc<str>>,
    pub cells: Vec<(Cell, i64)>,
}

/// Pieces that cannot all finish within their allowances, even alone on the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub members: Vec<Member>,
    /// Where they jam: they fail even if they may share every other cell.
    pub cells: Vec<Cell>,
    /// Whether the jam is found sooner from the goal.
    pub backward: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub piece: Arc<str>,
    pub start: Cell,
    /// The cost beyond the piece's distance.
    pub allowance: u64,
}

impl Explain for Fleet {
    fn text(&self, count: Count) -> String {
        let (Fleet::Distances { distances, prices } | Fleet::Groups { distances, prices, .. }) = self;
        let moves = count.amount(*distances);
        let alone = if prices.is_empty() {
            format!("The pieces' distances to their goals add up to {moves}.")
        } else {
            format!("However the pieces share out their goals, their distances add up to {moves} or more.")
        };
        let Fleet::Groups { extra, groups, .. } = self else { return alone };
        let Some(first) = groups.first() else { return alone };
        let extra = fewest_base::decimal::written(&(*extra).into(), count.decimals());
        let names = listed(first.members.iter().map(|member| quoted(&member.piece)));
        match groups.len() {
            1 => format!("{alone} Pieces {names} are in each other's way, which takes {extra} more."),
            many => format!(
                "{alone} In {many} groups, such as {names}, pieces are in each other's way, which takes {extra} more."
            ),
        }
    }

    fn marks(&self) -> Marks {
        let Fleet::Groups { groups, .. } = self else { return Marks::default() };
        let distinct = |mut cells: Vec<Cell>| {
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        Marks {
            pieces: distinct(
                groups.iter().flat_map(|group| &group.members).map(|member| member.start.clone()).collect(),
            ),
            cells: distinct(groups.iter().flat_map(|group| &group.cells).cloned().collect()),
        }
    }
}
