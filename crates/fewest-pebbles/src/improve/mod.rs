//! Plan improvement by beam search and by replanning stretches, for crowded boards where no piece can be rerouted alone.
//!
//! A round plans the whole way afresh by beam search, and the complete planner supplies what the beam leaves undone.
//! Once that gains little, short stretches are planned again too, each between the positions at its two ends. Each
//! round's beam is twice as wide as the last, while memory allows.

mod beam;
mod costs;
mod patch;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::puzzle::{Pebbles, Step};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start};

use super::construct::steps::{BareStep, BareSteps, undone};
use super::construct::{Planner, tidy};
use beam::{Beam, Effort};
use costs::Costs;
use patch::{Cutter, Patch};

const METHOD: &str = "beam";
const NARROWEST: usize = 8;
const WORTH_POLISHING: usize = 256;
const WIDEST: usize = 1 << 18;
/// The most vertices of a patch. Its table of distances grows with their square.
const MOST_VERTICES: usize = 1 << 14;
/// Stretches between these lengths are the ones in which a beam often finds a shorter way.
const SHORTEST_STRETCH: usize = 24;
const LONGEST_STRETCH: usize = 240;
/// About what it takes to look at one vertex or one move, in the beam and in the planner.
const VISIT: Work = 25;
/// Against `fleet`'s weight of 1, this leaves the slower of the two 15% of their work: enough to notice a change.
const SLOWER: f64 = 0.15 / 0.85;
/// At one hundredth of the cost in a second, the other methods are getting nowhere.
const NEGLIGIBLE_PACE: f64 = 0.01 / (1000 * MILLISECOND) as f64;

pub const IMPROVE: Entry = Entry {
    name: "improve",
    takes: Pebbles::TAKES,
    start: Start::Pebbles(|pebbles, task| Some(Box::new(Shortener::new(&pebbles, task.options.seed)))),
};

/// The work on one puzzle, which is done a round at a time.
pub(crate) struct Shortener<'a> {
    pebbles: Pebbles<'a>,
    rng: Rng,
    width: usize,
    widest: usize,
    /// The length of the shortest plan before any stretch of it was planned again.
    shortest_draft: usize,
    is_crowded: bool,
    /// In the present round.
    visited: u64,
}

impl<'a> Shortener<'a> {
    pub(crate) fn new(pebbles: &Pebbles<'a>, seed: u64) -> Shortener<'a> {
        let rng = Rng::with_seed(seed);
        Shortener {
            pebbles: *pebbles,
            rng,
            width: NARROWEST,
            widest: WIDEST,
            shortest_draft: usize::MAX,
            is_crowded: pebbles.puzzle.is_crowded(),
            visited: 0,
        }
    }
}

impl Method for Shortener<'_> {
    fn demand(&self, incumbent: &Incumbent, pace: Pace) -> Demand {
        let Some(cost) = incumbent.steps().and(incumbent.cost()) else { return Demand::Idle };
        Demand::Weight(match self.is_crowded {
            // Here it gains in bursts, so a round without one says little.
            true if pace.own > pace.rival || pace.rival <= NEGLIGIBLE_PACE * cost as f64 => 1.0 / SLOWER,
            // Where there is room, it only helps with a plan of over twice the bound.
            false if cost / 2 <= incumbent.bound() => 0.0,
            // `fleet` too gains in bursts while it is inserting pieces.
            false if pace.own > pace.rival => 1.0,
            _ => SLOWER,
        })
    }

    /// One round, whatever its work.
    fn advance(&mut self, _: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let cost = incumbent.cost();
        self.visited = 0;
        match self.improve(budget, incumbent) {
            Ok(()) if self.width == WIDEST && incumbent.cost() == cost => return Ok(None),
            Ok(()) => {}
            Err(Stop::Memory) if self.width > NARROWEST => self.widest = self.width / 2,
            Err(stop) => return Err(stop),
        }
        self.width = (2 * self.width).min(self.widest);
        Ok(Some(self.visited * VISIT))
    }
}

impl Shortener<'_> {
    fn improve(&mut self, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
        let Some(plan) = incumbent.steps() else { return Ok(()) };
        let _memory = budget.reserve(size_of_val(plan) * 5 / 4)?;
        let mut draft = plan.to_vec();
        let known = plan.len();
        let to_beat = self.shortest_draft.min(known + known / 4);
        let fresh = match self.redraft(&mut draft, to_beat + to_beat / 32, budget) {
            // Stretches need far less memory than the whole.
            Err(Stop::Memory) => false,
            result => result?,
        };
        let has_gained_a_twentieth = fresh && draft.len() < to_beat.min(known) / 20 * 19;
        self.shortest_draft = if fresh { to_beat.min(draft.len()) } else { to_beat };
        // On a long plan, a narrow beam gains less from all the stretches than a wider one from a draft.
        let is_early = self.width < (known / 32).min(WORTH_POLISHING).min(self.widest);
        let result = if has_gained_a_twentieth || is_early {
            Ok(())
        } else {
            self.polish(&mut draft, incumbent.bound(), budget)
        };
        incumbent.offer_plan(METHOD, self.pebbles.puzzle, draft);
        budget.report(incumbent.progress());
        result
    }

    /// Replaces the plan by a fresh one, if that has at most `most` moves.
    fn redraft(&mut self, plan: &mut Vec<Step>, most: usize, budget: &Budget) -> Result<bool, Stop> {
        let mut cutter = Cutter::new(&self.pebbles, budget)?;
        let mut patches = cutter.cut(plan, budget)?;
        let mut is_fresh = false;
        for patch in &mut patches {
            // Each of several patches has to do at least as well as before.
            let most = if patch.hops.len() == plan.len() { most } else { patch.hops.len() };
            if let Some(hops) = self.replan(patch, most, budget)? {
                patch.hops = hops;
                is_fresh = true;
            }
        }
        self.visited += plan.len() as u64;
        plan.clear();
        plan.reserve_exact(patches.iter().map(|patch| patch.hops.len()).sum());
        for patch in &patches {
            plan.extend(patch.hops.iter().map(|&hop| cutter.play_in(patch, hop)));
        }
        Ok(is_fresh)
    }

    /// First ever shorter ends of the plan, which hold the planner's part, and then all its stretches of a few lengths.
    fn polish(&mut self, plan: &mut Vec<Step>, bound: u64, budget: &Budget) -> Result<(), Stop> {
        let mut end = plan.len() * 2 / 5;
        while end > LONGEST_STRETCH {
            match self.sweep(plan, plan.len().saturating_sub(end), end, budget) {
                Err(Stop::Memory) => {}
                result => result?,
            }
            end /= 2;
        }
        let mut stretch = LONGEST_STRETCH.min(plan.len());
        loop {
            stretch = stretch * self.rng.usize(50..80) / 100;
            if stretch < SHORTEST_STRETCH || plan.len() as u64 <= bound {
                return Ok(());
            }
            self.sweep(plan, 0, stretch, budget)?;
        }
    }

    /// Plans each `stretch` moves again, from move `first` on. The plan is whole after an error too.
    fn sweep(&mut self, plan: &mut Vec<Step>, first: usize, stretch: usize, budget: &Budget) -> Result<(), Stop> {
        let mut cutter = Cutter::new(&self.pebbles, budget)?;
        for step in &plan[..first] {
            cutter.play(step.from, step.to);
        }
        self.visited += first as u64 / 8;
        // The moves before `written` are new, and those from `read` on are old.
        let mut written = first;
        let mut read = first;
        let mut rewrite = || {
            while read < plan.len() {
                let end = read + ((plan.len() - read - 1) % stretch + 1);
                let mut patches = cutter.cut(&plan[read..end], budget)?;
                for patch in &mut patches {
                    if let Some(hops) = self.replan(patch, patch.hops.len(), budget)? {
                        patch.hops = hops;
                    }
                }
                for (patch, &hop) in patches.iter().flat_map(|patch| patch.hops.iter().map(move |hop| (patch, hop))) {
                    plan[written] = cutter.play_in(patch, hop);
                    written += 1;
                }
                read = end;
            }
            Ok(())
        };
        let result = rewrite();
        plan.drain(written..read);
        result
    }

    /// Other moves with the same result as the patch's own, if at most `most` are found.
    fn replan<'b>(
        &mut self,
        patch: &Patch<'_>,
        most: usize,
        budget: &'b Budget,
    ) -> Result<Option<BareSteps<'b>>, Stop> {
        budget.check()?;
        let graph = &patch.graph;
        self.visited += 8 * graph.len() as u64;
        if graph.len() > MOST_VERTICES {
            return Ok(None);
        }
        let mut start = patch.start.clone();
        let mut goal = after(&patch.start, &patch.hops);
        let is_short = patch.hops.len() <= LONGEST_STRETCH;
        let is_backwards = is_short && self.rng.bool();
        if is_backwards {
            std::mem::swap(&mut start, &mut goal);
        }
        let effort = Effort {
            width: self.width,
            patience: if is_short { 40 } else { 200 + 2 * graph.len() },
            most_moves: most,
            // Small boards do best with small penalties, and no one amount is best twice.
            penalty_growth: (graph.len() as i64 / 8).clamp(15, 35) << self.rng.u32(0..3),
        };
        let costs = Costs::new(graph, &goal, budget)?;
        let mut beam = Beam::new(graph, &costs, &start);
        let mut hops = BareSteps::new(budget)?;
        hops.extend(beam.descend(effort, self.rng.u64(..), budget)?)?;
        self.visited += beam.visited + costs.size() as u64 / 2;
        drop(costs);

        let reached = after(&start, &hops);
        if reached != goal {
            let mut planner = Planner::new(budget);
            let rest = planner.plan(graph, &reached, &goal)?;
            self.visited += planner.visited + 200 * graph.len() as u64;
            let Some(rest) = rest else { return Ok(None) };
            hops.extend(rest.iter().copied())?;
        }
        tidy::drop_round_trips(graph.len(), &mut hops, budget)?;
        if is_backwards {
            let forwards: Vec<BareStep> = undone(&hops).collect();
            hops.copy_from_slice(&forwards);
        }
        Ok((hops.len() <= most).then_some(hops))
    }
}

fn after(start: &[u32], hops: &[BareStep]) -> Vec<u32> {
    let mut position = start.to_vec();
    for hop in hops {
        position.swap(hop.from as usize, hop.to as usize);
    }
    position
}
