//! Keeps the time limit while much is read. The parsers of TOML and XML, and sorting, cannot be interrupted.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

/// So many bytes are read too quickly to matter to a limit, in any format.
pub(super) const QUICK_BYTES: usize = 1 << 20;

const POLL: Duration = Duration::from_millis(10);

/// Runs `work` on a thread, and returns as soon as the budget has run out. The thread then ends at its own next poll.
///
/// Where the system has no thread to give, the work is done on this one.
pub(super) fn run<T: Send + 'static>(
    budget: &Budget,
    work: impl Fn(&Budget) -> Result<T, Error> + Send + Sync + 'static,
) -> Result<T, Error> {
    let work = Arc::new(work);
    let (sender, receiver) = mpsc::channel();
    let shared_work = work.clone();
    let shared_budget = budget.clone();
    let Ok(thread) = std::thread::Builder::new().spawn(move || _ = sender.send(shared_work(&shared_budget))) else {
        return work(budget);
    };
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => budget.check()?,
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("it sent nothing"))
            }
        }
    }
}
