//! For each spot, who marks it and when.

use crate::clock::{NEVER, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: Time,
    /// The end of the move that frees the spot, or [`NEVER`].
    pub end: Time,
    pub vehicle: u32,
}

impl Span {
    /// Whether it is the stay at the end of a route.
    #[inline]
    pub fn is_rest(&self) -> bool {
        self.end == NEVER
    }
}

/// Each spot's spans are sorted by their starts. They may overlap, since two that mark one spot need not conflict.
pub struct Bookings(Vec<Vec<Span>>);

impl Bookings {
    pub fn new(spots: usize) -> Bookings {
        Bookings(vec![Vec::new(); spots])
    }

    #[inline]
    pub fn on(&self, spot: u32) -> &[Span] {
        &self.0[spot as usize]
    }

    #[inline]
    pub fn add(&mut self, spots: &[u32], span: Span) {
        for &spot in spots {
            let spans = &mut self.0[spot as usize];
            let place = spans.iter().rposition(|other| other.start <= span.start).map_or(0, |before| before + 1);
            spans.insert(place, span);
        }
    }

    #[inline]
    pub fn remove(&mut self, spots: &[u32], span: Span) {
        for &spot in spots {
            let spans = &mut self.0[spot as usize];
            if let Some(place) = spans.iter().rposition(|&other| other == span) {
                spans.remove(place);
            }
        }
    }

    #[inline]
    pub fn clear(&mut self, spots: &[u32]) {
        for &spot in spots {
            self.0[spot as usize].clear();
        }
    }

    #[cfg(test)]
    pub fn span_count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}
