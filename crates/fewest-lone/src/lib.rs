//! Methods that need no search of joint positions: one piece, counting arguments, and boards without end.

pub mod counting;
pub mod single;
#[cfg(test)]
mod testing;
pub mod unbounded;
