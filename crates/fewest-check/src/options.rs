//! How an answer is checked, as opposed to the limits of one call.

/// Settings of `check_with`. Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Also holds the answer to being optimal, whatever its status: the claim `bound` is then that no plan costs less
    /// than the answer's. Default false.
    pub optimal: bool,
    /// The most threads that one call uses. Default 1; 0 is taken as 1.
    pub threads: usize,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { optimal: false, threads: 1 }
    }
}
