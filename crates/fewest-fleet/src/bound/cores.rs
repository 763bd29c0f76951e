//! Core extraction: shrinks a set of suspects, by deletion, to a small *conflict core* with its proof.
//!
//! Insertion is quick to show that a group is not in conflict, so it does the sifting: it finds the few suspects that
//! matter, and how far their allowances can rise. The exact search then only meets groups that are likely in conflict.

use fewest_base::budget::Stop;

use super::joint;
use super::joint::{MOST_MEMBERS, Passage};
use super::region::{Region, cells_within, shared_cells};
use crate::model::Model;
use crate::plan::{Penalty, Repair, ReservationTable, Router};

/// How far an allowance is raised at once. A piece that is only an obstacle could be raised for ever.
const MOST_RAISE: u64 = 6;

/// The positions of one proof, which `check` must search again.
const MOST_POSITIONS: usize = 1 << 17;

/// The positions that a proof's first searches may have, and the factor by which that grows from round to round.
const FIRST_POSITIONS: usize = 256;
const GROWTH: usize = 8;
/// The positions that a proof may have at the least patience. They grow with its square.
const POSITIONS_WHEN_IMPATIENT: usize = 2048;

/// Exact routes, with a penalty for each piece, are what singles out the suspects.
pub(super) const PENALTY: Penalty = Penalty { first: 2, quick_tries: 2 };

/// A piece of a group, with the extra that it may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Member {
    pub(crate) piece: u32,
    pub(crate) allowance: u64,
}

/// In every plan, some member's extra exceeds its allowance.
#[derive(Clone)]
pub(crate) struct Core {
    pub(crate) members: Vec<Member>,
    pub(crate) window: Vec<u32>,
    pub(crate) backward: bool,
    pub(super) positions: usize,
}

impl Core {
    /// Whether extras that get past this one get past the other too.
    pub(super) fn implies(&self, other: &Core) -> bool {
        let is_within = |member: &Member| {
            other.members.iter().any(|theirs| theirs.piece == member.piece && theirs.allowance <= member.allowance)
        };
        self.members.iter().all(is_within)
    }
}

/// What became of a group.
enum Trial {
    Core(Core),
    /// With these extras.
    Fits(Vec<u64>),
    Unknown,
}

/// One search to try for a proof.
#[derive(PartialEq, Eq)]
struct Attempt {
    window: Vec<u32>,
    backward: bool,
}

pub(super) struct CoreFinder<'a, 'b> {
    pub(super) model: &'a Model,
    /// For groups alone.
    pub(super) table: &'a mut ReservationTable,
    pub(super) router: &'a mut Router<'b>,
    /// 1 at first, and more as the easy cores run out.
    pub(super) patience: usize,
    /// No allowance need be greater: it is what the plan costs beyond the distances.
    pub(super) ceiling: u64,
}

impl CoreFinder<'_, '_> {
    /// A conflict core among the suspects, the likeliest of which come first.
    pub(super) fn find(&mut self, suspects: &[Member]) -> Result<Option<Core>, Stop> {
        let Some(failed) = self.first_failure(suspects)? else {
            return Ok(None);
        };
        let mut members = suspects[..=failed].to_vec();
        let mut index = failed;
        while index > 0 {
            index -= 1;
            let mut others = members.clone();
            others.remove(index);
            others.rotate_right(1);
            if let Some(failed) = self.first_failure(&others)? {
                members.retain(|member| others[..=failed].contains(member));
                index = index.min(members.len() - 1);
            }
        }
        match self.prove(&members, None)? {
            Trial::Core(core) if members.iter().all(|member| self.model.is_two_way(member.piece)) => {
                self.widen(core).map(Some)
            }
            Trial::Core(core) => self.widen_by_doubling(core).map(Some),
            Trial::Fits(_) | Trial::Unknown => Ok(None),
        }
    }

    /// Inserts the members in turn on an empty board, and returns the first that cannot be made to fit.
    fn first_failure(&mut self, members: &[Member]) -> Result<Option<usize>, Stop> {
        Ok(self.fit(members)?.err())
    }

    /// The same, with each member's extra if all fit.
    fn fit(&mut self, members: &[Member]) -> Result<Result<Vec<u64>, usize>, Stop> {
        let allowance =
            |piece| members.iter().find(|member| member.piece == piece).map_or(0, |member| member.allowance);
        let mut repair = Repair::new(self.model, Vec::new(), PENALTY, self.router);
        let mut failed = None;
        for (index, &Member { piece, .. }) in members.iter().enumerate() {
            repair.waiting.push(piece);
            let insertions = (index + 1).min(8) * (6 + 2 * self.patience);
            if !repair.settle(self.model, self.table, self.router, insertions, allowance)? {
                failed = Some(index);
                break;
            }
        }
        let mut extras = Vec::with_capacity(members.len());
        for member in members {
            let route = self.table.remove(self.model, member.piece);
            extras.push(route.map_or(0, |route| route.extra));
        }
        Ok(failed.map_or(Ok(extras), Err))
    }

    /// Where detours come in any size, each allowance doubles until the group fits, and then falls to just below the
    /// least extra with which it does.
    fn widen_by_doubling(&mut self, mut core: Core) -> Result<Core, Stop> {
        let mut rising: Vec<(usize, u64)> = (0..core.members.len()).map(|index| (index, 2 * self.model.unit)).collect();
        self.router.effort.rng.shuffle(&mut rising);
        while !rising.is_empty() {
            let (index, step) = rising.remove(0);
            let mut members = core.members.clone();
            let known = core.members[index].allowance;
            let mut has_overshot = false;
            let mut raise = step.min(self.ceiling.saturating_sub(known));
            while raise > 0 {
                members[index].allowance = known + raise;
                let trial = match self.fit(&members)? {
                    Ok(extras) => Trial::Fits(extras),
                    Err(_) => self.prove(&members, Some(&core))?,
                };
                raise = match trial {
                    Trial::Core(wider) => {
                        core = wider;
                        if !has_overshot {
                            rising.push((index, 2 * step));
                        }
                        break;
                    }
                    Trial::Fits(extras) => extras[index].saturating_sub(known + 1),
                    Trial::Unknown if raise > self.model.unit / 8 => raise / 4,
                    Trial::Unknown => 0,
                };
                has_overshot = true;
            }
        }
        Ok(core)
    }

    /// Raises the allowances in turn for as long as the group stays in conflict.
    fn widen(&mut self, mut core: Core) -> Result<Core, Stop> {
        let mut rising: Vec<(usize, u64)> =
            (0..core.members.len()).map(|index| (index, core.members[index].allowance)).collect();
        self.router.effort.rng.shuffle(&mut rising);
        while !rising.is_empty() {
            let (index, first) = rising.remove(0);
            let mut members = core.members.clone();
            members[index].allowance += if self.model.is_even(members[index].piece) { 2 } else { 1 };
            if members[index].allowance <= first + MOST_RAISE
                && self.first_failure(&members)?.is_some()
                && let Trial::Core(wider) = self.prove(&members, Some(&core))?
            {
                core = wider;
                rising.push((index, first));
            }
        }
        // An odd allowance buys such a piece nothing, so this claims more from the same search.
        for member in &mut core.members {
            member.allowance |= u64::from(self.model.is_even(member.piece));
        }
        Ok(core)
    }

    /// Searches the whole of what the members share, and then windows around their starts and goals.
    ///
    /// Given a `narrower` conflict core of the same pieces, it looks only around that one, and not much longer than that took.
    fn prove(&mut self, members: &[Member], narrower: Option<&Core>) -> Result<Trial, Stop> {
        if members.len() > MOST_MEMBERS {
            return Ok(Trial::Unknown);
        }
        let regions = members
            .iter()
            .map(|&Member { piece, allowance }| Region::new(self.model, piece, allowance, &mut self.router.effort));
        let Some(regions) = regions.collect::<Result<Option<Vec<_>>, _>>()? else { return Ok(Trial::Unknown) };
        let roads = self.model.roads.as_ref();
        let shared = shared_cells(&regions, roads);

        let whole = |backward| Attempt { window: shared.clone(), backward };
        let mut attempts = vec![whole(false), whole(true)];
        let mut limit = FIRST_POSITIONS;
        let mut most = (self.patience * self.patience * POSITIONS_WHEN_IMPATIENT).min(MOST_POSITIONS);
        if let Some(core) = narrower {
            attempts = vec![whole(core.backward)];
            for radius in [4, 1] {
                let window = self.window(&core.window, radius, &shared)?;
                attempts.insert(0, Attempt { window, backward: core.backward });
            }
            most = most.min(POSITIONS_WHEN_IMPATIENT + 4 * core.positions);
            limit = most;
        }
        let mut has_windows = narrower.is_some();
        while limit <= most {
            let mut next = 0;
            while let Some(&Attempt { ref window, backward }) = attempts.get(next) {
                let mut search =
                    |window: &[u32]| joint::search(&regions, roads, window, backward, limit, &mut self.router.effort);
                match search(window)? {
                    Passage::Passable(extras) if window.len() == shared.len() => return Ok(Trial::Fits(extras)),
                    Passage::Passable(_) => {
                        attempts.remove(next);
                    }
                    Passage::Unknown => next += 1,
                    Passage::Conflict(blocking, positions) => {
                        // The cells on which anybody was in the way are mostly window enough.
                        let (window, positions) = match search(&blocking)? {
                            Passage::Conflict(_, fewer) => (blocking, fewer),
                            _ => (window.clone(), positions),
                        };
                        return Ok(Trial::Core(Core { members: members.to_vec(), window, backward, positions }));
                    }
                }
                if next == attempts.len() && !has_windows {
                    has_windows = true;
                    self.add_windows(members, &shared, &mut attempts)?;
                }
            }
            limit *= GROWTH;
        }
        Ok(Trial::Unknown)
    }

    /// A conflict core near the starts shows soonest going forward, and one near the goals going backward.
    fn add_windows(&mut self, members: &[Member], shared: &[u32], attempts: &mut Vec<Attempt>) -> Result<(), Stop> {
        let starts: Vec<u32> = members.iter().map(|&Member { piece, .. }| self.model.start(piece)).collect();
        let goals: Vec<u32> =
            members.iter().filter_map(|&Member { piece, .. }| self.model.kinds.of(piece).only_goal()).collect();
        let both = [starts.as_slice(), &goals].concat();
        let singles = both.chunks(1).enumerate().map(|(index, centre)| (centre, index >= starts.len()));
        let sets = [(starts.as_slice(), false), (&goals, true), (&both, false), (&both, true)];
        for radius in [2, 4, 8, 16] {
            for (centres, backward) in singles.clone().chain(sets) {
                let attempt = Attempt { window: self.window(centres, radius, shared)?, backward };
                if attempt.window.len() > 1 && !attempts.contains(&attempt) {
                    attempts.push(attempt);
                }
            }
        }
        Ok(())
    }

    /// The shared cells near those centres that are shared themselves.
    fn window(&mut self, centres: &[u32], radius: u64, shared: &[u32]) -> Result<Vec<u32>, Stop> {
        let is_shared = |cell: &u32| shared.binary_search(cell).is_ok();
        let ways = &self.model.board.graph.list;
        let around =
            |cell: u32| ways.iter().flat_map(move |way| way.successors(cell).iter().chain(way.predecessors(cell)));
        let steps = |cell: u32| around(cell).map(|&next| (next, 1));
        let ball = cells_within(centres.iter().copied().filter(is_shared), radius, &mut self.router.effort, steps)?;
        let mut window: Vec<u32> = ball.into_iter().flatten().map(|(cell, _)| cell).filter(is_shared).collect();
        window.sort_unstable();
        Ok(window)
    }
}
