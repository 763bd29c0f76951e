//! An algorithm portfolio: methods take turns at one incumbent, until it is settled or a limit comes.
//!
//! They are started in the order of their list, and each gets its first turn at once if it asks. So an easy puzzle ends
//! before the later methods exist. The rest of the work is shared out.

mod closing;
mod incumbent;
mod method;
mod options;
mod publish;
mod resumable;
mod scheduler;
mod subtask;
mod turns;

pub use incumbent::{Draft, Incumbent};
pub use method::{Demand, Entry, Method, Pace, Start, Started, Task, once};
pub use options::{Gap, Options};
pub use publish::publish;
pub use resumable::{Resumable, Searching, Share, resumed};
pub use subtask::Subtask;
