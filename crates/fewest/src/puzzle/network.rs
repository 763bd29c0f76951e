//! A board that is a graph with named cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cell;
use super::names::look;
use crate::graph::Graph;

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(crate) graph: Graph,
    pub(crate) names: Vec<Arc<str>>,
    pub(super) numbers: FxHashMap<Arc<str>, u32>,
}

impl Network {
    /// Cells are numbered as they first appear, in `cells` and then in `edges`.
    pub(crate) fn new<N: AsRef<str>>(
        cells: impl IntoIterator<Item = N>,
        edges: impl IntoIterator<Item = (N, N)>,
    ) -> Network {
        let mut names: Vec<Arc<str>> = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut number = |name: N| {
            numbers.get(name.as_ref()).copied().unwrap_or_else(|| {
                let name: Arc<str> = name.as_ref().into();
                numbers.insert(name.clone(), names.len() as u32);
                names.push(name);
                names.len() as u32 - 1
            })
        };
        for cell in cells {
            number(cell);
        }
        let edges: Vec<_> = edges.into_iter().map(|(a, b)| (number(a), number(b))).collect();
        for (name, number) in names.iter().zip(0..).filter(|(name, _)| look(name) != ***name) {
            numbers.entry(look(name).into()).or_insert(number);
        }
        Network { graph: Graph::from_edges(names.len(), edges), names, numbers }
    }

    /// Whether a cell has exactly this name.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.numbers.get(name).is_some_and(|&number| *self.names[number as usize] == *name)
    }

    /// A name that no cell has stands for the cell whose name looks the same.
    pub(crate) fn find(&self, cell: &Cell) -> Option<u32> {
        match cell {
            Cell::Name(name) => self.numbers.get(name).or_else(|| self.numbers.get(&*look(name))).copied(),
            Cell::Integer(number) => self.numbers.get(number.to_string().as_str()).copied(),
            Cell::Point(..) => None,
        }
    }
}
