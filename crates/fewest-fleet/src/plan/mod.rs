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
mod restart;
mod road_sipp;
pub(crate) mod route;
mod router;
mod shuffle;
mod sipp;
mod slots;

pub(crate) use lns::{Neighbourhoods, Replaced, shorten, undo};
pub(crate) use prioritized::Prioritized;
pub(crate) use repair::{Penalty, Repair};
pub(crate) use reservations::ReservationTable;
pub(crate) use restart::restart;
pub(crate) use router::Router;
