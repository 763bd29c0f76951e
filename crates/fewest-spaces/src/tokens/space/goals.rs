//! Counts and lists the positions that meet a goal with free pieces.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Meter;
use fewest_search::Goals;

use super::StateSpace;
use super::class::Class;
use super::moves::{NOWHERE, Phase};
use super::position::Position;
use super::subsets::{binomial, next_subset};

/// The classes with loose pieces, those that may end anywhere last.
fn loose_classes(space: &StateSpace) -> Vec<&Class> {
    let mut classes: Vec<&Class> = space.classes.iter().filter(|class| class.loose() > 0).collect();
    classes.sort_by_key(|class| class.within.is_none());
    classes
}

/// No fewer than the number of keys that [`list`] gives, or of the placements that it tries.
pub fn count(space: &StateSpace) -> f64 {
    let classes = loose_classes(space);
    let mut left = space.hole_count() + classes.iter().map(|class| class.loose()).sum::<usize>();
    let mut count = space.turns.len().max(1) as f64;
    for class in classes {
        count *= binomial(class.within.as_ref().map_or(left, |cells| cells.len().min(left)), class.loose()).max(1.0);
        left -= class.loose();
    }
    count
}

/// Lists all goals to which a move could lead. The state space must have no bars.
pub fn list(space: &StateSpace, found: &mut Goals<'_>, budget: &Budget) -> Result<(), Stop> {
    let mut lister = Lister {
        space,
        cells: vec![0; space.piece_count()],
        is_taken: vec![false; space.len()],
        found,
        position: Position::start(space, budget)?,
        meter: Meter::new(budget),
    };
    for class in &space.classes {
        lister.cells[class.pieces.clone()][..class.fixed.len()].copy_from_slice(&class.fixed);
    }
    lister.place(&loose_classes(space))
}

struct Lister<'a, 'b> {
    space: &'a StateSpace,
    cells: Vec<u32>,
    is_taken: Vec<bool>,
    found: &'a mut Goals<'b>,
    position: Position,
    meter: Meter<'a>,
}

impl Lister<'_, '_> {
    fn place(&mut self, classes: &[&Class]) -> Result<(), Stop> {
        let Some((class, rest)) = classes.split_first() else { return self.record() };
        let mut open = self.space.loose_cells(class);
        self.meter.spend(50 + 2 * open.len())?;
        open.retain(|&cell| !self.is_taken[cell as usize]);
        let mut chosen: Vec<u32> = (0..class.loose() as u32).collect();
        if chosen.len() > open.len() {
            return Ok(());
        }
        loop {
            for (piece, &choice) in class.pieces.clone().skip(class.fixed.len()).zip(&chosen) {
                self.cells[piece] = open[choice as usize];
                self.is_taken[open[choice as usize] as usize] = true;
            }
            self.place(rest)?;
            chosen.iter().for_each(|&choice| self.is_taken[open[choice as usize] as usize] = false);
            if !next_subset(&mut chosen, open.len()) {
                return Ok(());
            }
        }
    }

    fn record(&mut self) -> Result<(), Stop> {
        let space = self.space;
        self.meter.spend(100 + 10 * space.piece_count())?;
        let mut cells = self.cells.clone();
        space.classes.iter().for_each(|class| cells[class.pieces.clone()].sort_unstable());
        for turn in 0..space.turns.len().max(1) as u32 {
            let key = space.pack(&cells, Phase { turn, barred: NOWHERE });
            if space.no_attack {
                space.unpack(&key, &mut self.position);
                if !self.position.is_peaceful(space, 0, &mut self.meter)? {
                    break;
                }
            }
            (self.found)(&key)?;
        }
        Ok(())
    }
}
