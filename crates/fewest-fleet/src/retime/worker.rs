//! One thread's copy of the schedule, and its means to search.

use super::sipp::Sipp;
use super::timetable::Timetable;
use crate::effort::Effort;

/// Aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct Worker<'a> {
    pub(super) table: Timetable<'a>,
    pub(super) sipp: Sipp,
    pub(super) effort: Effort<'a>,
}
