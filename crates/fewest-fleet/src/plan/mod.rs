//! A fleet's plan: prioritized planning with repair, and then large-neighbourhood search.

mod bit_sipp;
mod lns;
mod macro_shuffle;
mod macro_sipp;
mod measure;
mod prioritized;
mod push;
mod repair;
mod reservations;
mod road_sipp;
pub mod route;
mod router;
mod shuffle;
mod sipp;
mod slots;

pub use lns::{Neighbourhoods, Replaced, shorten, undo};
pub use prioritized::Prioritized;
pub use repair::{Penalty, Repair};
pub use reservations::ReservationTable;
pub use router::Router;
