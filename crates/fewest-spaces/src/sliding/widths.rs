//! Picks the narrowest key and occupancy that a puzzle fits, and hides the choice.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::bits_for;
use fewest_model::puzzle::Finite;
use fewest_portfolio::Searching;

use super::beam::Beam;
use super::bfs::Bfs;
use super::census;
use super::occupancy::{Bits, Flags, Occupancy};
use super::placements::{Merging, Placements};
use super::space::{Space, fields};
use crate::search::Census;

const MOST_WORDS: usize = 12;

/// Tables of this many placements take some 400 MB.
const MOST_PLACEMENTS: usize = 1 << 22;

pub(super) fn fits(puzzle: &Finite) -> bool {
    // One more placement may stand for "gone".
    let (places, pieces) = (puzzle.board.cell_count() + 1, puzzle.pieces.len());
    pieces <= MOST_WORDS * (63 / bits_for(places) as usize) && places.saturating_mul(pieces) <= MOST_PLACEMENTS
}

pub(super) trait AnySpace {
    fn bfs<'a>(&'a self, threads: usize, budget: &'a Budget) -> Result<Searching<'a>, Stop>;

    fn beam<'a>(&'a self, seed: u64, budget: &Budget) -> Result<Searching<'a>, Stop>;

    fn census(&self, census: &mut Census<u32>, distance: u64, threads: usize, budget: &Budget) -> Result<(), Stop>;
}

impl<O: Occupancy, const W: usize> AnySpace for Space<'_, O, W> {
    fn bfs<'a>(&'a self, threads: usize, budget: &'a Budget) -> Result<Searching<'a>, Stop> {
        Ok(Box::new(Bfs::new(self, threads, budget)?))
    }

    fn beam<'a>(&'a self, seed: u64, budget: &Budget) -> Result<Searching<'a>, Stop> {
        Ok(Box::new(Beam::new(self, seed, budget)?))
    }

    fn census(&self, census: &mut Census<u32>, distance: u64, threads: usize, budget: &Budget) -> Result<(), Stop> {
        census::take(self, census, distance, threads, budget)
    }
}

/// The puzzle must [fit](fits).
pub(super) fn space<'a>(puzzle: &'a Finite, merging: Merging, budget: &Budget) -> Result<Box<dyn AnySpace + 'a>, Stop> {
    let placements = Placements::new(puzzle, merging, budget)?;
    Ok(match (fields(&placements).1, puzzle.board.cell_count()) {
        (1, ..=64) => Box::new(Space::<Bits<1>, 1>::new(placements, budget)?),
        (2, ..=64) => Box::new(Space::<Bits<1>, 2>::new(placements, budget)?),
        (..=2, ..=128) => Box::new(Space::<Bits<2>, 2>::new(placements, budget)?),
        (..=2, _) => Box::new(Space::<Flags, 2>::new(placements, budget)?),
        (..=4, ..=256) => Box::new(Space::<Bits<4>, 4>::new(placements, budget)?),
        _ => Box::new(Space::<Flags, MOST_WORDS>::new(placements, budget)?),
    })
}
