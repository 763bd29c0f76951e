//! How an answer is checked, as opposed to the limits of one call.

use fewest_model::answer::Answer;

/// Settings of `check_with`. Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Also holds the answer to being optimal, whatever its status: the claim `bound` is then that no plan costs less
    /// than the answer's. Default false.
    pub optimal: bool,
    /// Whether an answer that is held to be optimal must give the moves for the cost that it claims. Default true.
    pub plan: bool,
    /// The most threads that one call uses. Default 1; 0 is taken as 1.
    pub threads: usize,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions { optimal: false, plan: true, threads: 1 }
    }
}

/// Whether the answer is false for claiming a cost without the moves that are asked for. A cost of 0 has none to give.
pub fn lacks_moves(answer: &Answer, options: &CheckOptions) -> bool {
    let claims_moves = answer.cost.as_ref().is_some_and(|cost| *cost != 0);
    options.optimal && options.plan && claims_moves && answer.plan.is_none()
}
