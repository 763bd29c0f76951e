//! How a solver works, as opposed to the limits of one call.

use std::path::PathBuf;

/// Settings of a [`Solver`](crate::Solver). Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most threads that one call uses. Default 1; 0 is taken as 1.
    pub threads: usize,
    /// Seeds the random choices. With one thread and no limit reached, the same seed gives the same answer.
    pub seed: u64,
    /// Whether answers hold their plan. Default true.
    pub plan: bool,
    /// A folder in which large tables are kept between runs. Default none.
    pub cache: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Options {
        Options { threads: 1, seed: 0, plan: true, cache: None }
    }
}
