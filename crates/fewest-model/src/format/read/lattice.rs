//! The `lattice` key, which says how diagrams are drawn.

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::diagram::{Diagram, Picture};
use super::hex_diagram::HexDiagram;
use super::tree::{Node, Value};
use crate::puzzle::{Grid, hex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lattice {
    Square,
    Hex,
}

/// How one diagram is read.
#[derive(Clone, Copy)]
pub(super) struct Drawing {
    pub(super) lattice: Lattice,
    /// Whether it is a goal that may stand anywhere.
    pub(super) is_pattern: bool,
}

impl Lattice {
    pub(super) fn read(node: Option<&Node<'_>>) -> Result<Lattice, Error> {
        match node {
            Some(node) if node.is_word("hex") => Ok(Lattice::Hex),
            Some(node) if !node.is_word("square") => Err(node.unexpected("\"hex\" or \"square\"")),
            _ => Ok(Lattice::Square),
        }
    }

    pub(super) fn whole_board(self) -> Drawing {
        Drawing { lattice: self, is_pattern: false }
    }

    /// Refuses any `toward` within `moves` on a hexagonal board, even one that takes no offset away.
    pub(super) fn admit_rules(self, node: &Node<'_>) -> Result<(), Error> {
        match &node.value {
            Value::List(items) if self == Lattice::Hex => items.iter().try_for_each(|item| self.admit_rules(item)),
            Value::Table(fields) if self == Lattice::Hex => fields.iter().try_for_each(|field| {
                if field.is("toward") { Err(Error::at(field.at, hex::TOWARD)) } else { self.admit_rules(&field.node) }
            }),
            _ => Ok(()),
        }
    }
}

impl Drawing {
    /// The first diagram sets `empty_mark`, and the others use that. `board` is what this one must match.
    pub(super) fn read<'a>(
        self,
        text: &'a str,
        empty_mark: &mut Option<&'static str>,
        board: Option<&Grid>,
        budget: &Budget,
    ) -> Result<Picture<'a>, Error> {
        if self.lattice == Lattice::Square {
            let diagram = Diagram::new(text)?;
            return diagram.read(empty_mark.get_or_insert_with(|| diagram.empty_mark()), board, budget);
        }
        let diagram = HexDiagram::new(text, budget)?;
        let empty_mark = empty_mark.get_or_insert_with(|| diagram.empty_mark());
        if self.is_pattern { diagram.read_pattern(empty_mark, budget) } else { diagram.read(empty_mark, board, budget) }
    }
}
