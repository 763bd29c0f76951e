//! The space as the engine sees it, without estimates and with them.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::apart;
use fewest_base::work::{Meter, Work};
use fewest_search::{Copies, DEAD_END, Goals, Key, Space, Successors};

use super::heuristic::{Estimate, HOPELESS, Heuristic};
use super::space::{Phase, Position, StateSpace, Way, goals};

/// The most bytes that the successors of one position may take.
const WIDEST_FAN: usize = 1 << 26;
/// The goals become an end of a search once that has done so much work for each of them.
const WORK_PER_GOAL: f64 = 200.0;

/// One thread's room to list moves in. Aligned so that threads share no cache line.
#[repr(align(128))]
pub(crate) struct Walker<'a> {
    pub(super) space: &'a StateSpace,
    pub(super) position: Position,
    pub(super) after: Vec<u64>,
    goal_count: f64,
}

impl<'a> Walker<'a> {
    pub(crate) fn new(space: &'a StateSpace, budget: &Budget) -> Result<Walker<'a>, Stop> {
        let words = space.packing.words();
        let reach = if space.runs { space.hole_count() + 1 } else { space.moves.most.min(space.hole_count()) };
        if (8 * words).saturating_mul(space.piece_count()).saturating_mul(reach) > WIDEST_FAN {
            return Err(Stop::Memory);
        }
        let goal_count = if space.bars { f64::INFINITY } else { goals::count(space) };
        Ok(Walker { space, position: Position::start(space, budget)?, after: apart(0, words), goal_count })
    }

    pub(crate) fn copies(space: &'a StateSpace, threads: usize, budget: &Budget) -> Result<Copies<'a>, Stop> {
        Copies::new(threads, || Walker::new(space, budget))
    }

    fn list(&mut self, key: &[u64], way: Way, next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Walker { space, position, after, .. } = self;
        space.unpack(key, position);
        // The estimate only tells goals from the rest, and that only for a search that looks for them.
        let seeks_goal = way == Way::Forward && next.seeks_goal();
        let disorder = if seeks_goal { space.disorder(&position.cells) } else { usize::MAX };
        position.for_each_move(space, way, meter, |position, step| {
            space.pack_after(position, step, after);
            next.add_with(after, 1, u64::from(seeks_goal && !space.reaches_goal(disorder, step)));
        })
    }
}

impl Space for Walker<'_> {
    fn words(&self) -> usize {
        self.after.len()
    }

    fn start(&mut self) -> Key {
        self.space.pack(&self.space.start, Phase::FIRST)
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, Way::Forward, next, meter)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.space.unpack(key, &mut self.position);
        self.space.disorder(&self.position.cells) == 0
    }

    fn is_reversible(&self) -> bool {
        self.space.moves.is_reversible() && self.space.is_unconditional()
    }

    fn lists_predecessors(&self) -> bool {
        true
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, Way::Backward, earlier, meter)
    }

    fn goals(&mut self, work: Work, found: &mut Goals<'_>, budget: &Budget) -> Result<bool, Stop> {
        let pays = (self.goal_count - 1.0) * WORK_PER_GOAL <= work as f64;
        if pays {
            goals::list(self.space, found, budget)?;
        }
        Ok(pays)
    }

    fn merges_states(&self) -> bool {
        self.space.turns.len() > 1
    }

    fn merge(&mut self, key: &mut [u64]) {
        self.space.packing.set_phase(key, Phase::FIRST);
    }
}

/// What a thread keeps from one turn of an informed search to the next, while the heuristic may change.
pub(super) struct Guide<'a> {
    walker: Walker<'a>,
    estimate: Estimate,
}

impl<'a> Guide<'a> {
    pub(super) fn new(space: &'a StateSpace, budget: &Budget) -> Result<Guide<'a>, Stop> {
        Ok(Guide { walker: Walker::new(space, budget)?, estimate: Estimate::new(space) })
    }

    pub(super) fn copies<'b>(guides: &'b mut [Guide<'a>], heuristic: Heuristic<'b>) -> Copies<'b> {
        Copies::of(guides.iter_mut().map(|guide| Guided { guide, heuristic }))
    }
}

struct Guided<'a, 'b> {
    guide: &'b mut Guide<'a>,
    heuristic: Heuristic<'b>,
}

#[inline(always)]
fn for_engine(estimate: i64) -> u64 {
    if estimate >= HOPELESS { DEAD_END } else { estimate.max(0) as u64 }
}

impl Space for Guided<'_, '_> {
    fn words(&self) -> usize {
        self.guide.walker.words()
    }

    fn start(&mut self) -> Key {
        self.guide.walker.start()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Guide { walker: Walker { space, position, after, .. }, estimate } = &mut *self.guide;
        let heuristic = self.heuristic;
        space.unpack(key, position);
        if !next.wants(0, for_engine(estimate.of(heuristic, position, meter)?)) {
            return Ok(());
        }
        let mut tried = 0;
        position.for_each_move(space, Way::Forward, meter, |position, step| {
            let left = for_engine(estimate.after(heuristic, step));
            if next.wants(1, left) {
                space.pack_after(position, step, after);
                let is_added = next.add_with(after, 1, left);
                if is_added && next.wants_atoms() {
                    next.set_atom((space.class_of[step.piece] << 20 ^ step.to) << 1);
                }
            }
            tried += 1;
        })?;
        meter.spend(60 + 15 * tried)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.guide.walker.is_goal(key)
    }
}
