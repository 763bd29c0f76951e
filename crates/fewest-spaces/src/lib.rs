//! Methods that search the positions of all pieces, and the table of distances.

pub mod gliders;
pub mod search;
pub mod sliding;
pub mod table;
