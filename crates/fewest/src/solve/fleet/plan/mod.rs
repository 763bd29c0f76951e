//! A fleet's plan: prioritized planning with repair, and then large-neighbourhood search.

pub(crate) mod bit_sipp;
pub(crate) mod lns;
pub(crate) mod measure;
pub(crate) mod prioritized;
pub(crate) mod repair;
pub(crate) mod reservations;
pub(crate) mod route;
pub(crate) mod router;
pub(crate) mod shuffle;
pub(crate) mod sipp;
pub(crate) mod slots;
