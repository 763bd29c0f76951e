//! `fewest._native`: handles to the library's values, for the Python code in `python/fewest` to wrap.
//!
//! `_native.pyi` states the types of all that is here.

mod answer;
mod attributes;
mod convert;
mod inspect;
mod limits;
mod puzzle;
mod sigint;
mod solver;
mod traffic;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{answer::Answer, inspect::Board, puzzle::Puzzle, solver::Solver, traffic::Traffic};

    #[pymodule_export]
    use crate::attributes::{Reading, closed_nodes, read_edges};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
