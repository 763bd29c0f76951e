//! How evidence is put into words, and into a picture.

use crate::puzzle::{Cell, Count};

/// What a person is told, and shown, of some evidence.
pub trait Explain {
    /// One or two whole sentences.
    fn text(&self, count: Count) -> String;

    /// What a picture marks.
    fn marks(&self) -> Marks {
        Marks::default()
    }
}

impl<T: Explain> Explain for Box<T> {
    fn text(&self, count: Count) -> String {
        T::text(self, count)
    }

    fn marks(&self) -> Marks {
        T::marks(self)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The cells on which the pieces that make the point start.
    pub pieces: Vec<Cell>,
    pub cells: Vec<Cell>,
}
