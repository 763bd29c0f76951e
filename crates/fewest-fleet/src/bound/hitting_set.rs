//! Minimum-cost hitting set: the least total extra that gets past every known core, and a way to share it out.
//!
//! Each conflict core needs one member above its allowance. That is a hitting-set problem, solved exactly by branch and
//! bound. Cores that have no piece in common are solved apart, at every level of the search.

use fastrand::Rng;

use super::cores::Core;

/// The search for one set of linked cores gives up after looking at this many cores, so that `check` stays quick.
const MOST_WORK: usize = 1 << 19;

/// The positions of all the proofs together, for the same reason.
const MOST_POSITIONS: usize = 1 << 22;

#[derive(Clone)]
pub(crate) struct HittingSet {
    pub(crate) cores: Vec<Core>,
    /// For each piece. They get past every conflict core, and no extras with a smaller sum do.
    pub(super) extras: Vec<u64>,
}

impl HittingSet {
    pub(crate) fn new(pieces: usize) -> HittingSet {
        HittingSet { cores: Vec::new(), extras: vec![0; pieces] }
    }

    pub(crate) fn total(&self) -> u64 {
        self.extras.iter().sum()
    }

    /// Adds the conflict core unless that makes the sum too hard to check. Ties go to pieces that have their share in `plan`.
    pub(super) fn add(&mut self, core: Core, plan: &[u64], rng: &mut Rng, work: &mut usize) -> bool {
        if self.cores.iter().map(|core| core.positions).sum::<usize>() + core.positions > MOST_POSITIONS {
            return false;
        }
        self.cores.push(core);
        let mut search = Search::new(&self.cores, plan, rng);
        let linked = search.split((0..self.cores.len()).rev().collect()).swap_remove(0);
        let solved = search.solve(&linked, &mut self.extras);
        *work += search.work;
        let core = self.cores.pop().expect("it was just added");
        if solved {
            self.cores.retain(|other| !core.implies(other));
            self.cores.push(core);
        }
        solved
    }

    /// Chooses again among the ways that have the least sum.
    pub(super) fn reassign(&mut self, plan: &[u64], rng: &mut Rng, work: &mut usize) {
        let mut search = Search::new(&self.cores, plan, rng);
        for linked in search.split((0..self.cores.len()).collect()) {
            search.solve(&linked, &mut self.extras);
        }
        *work += search.work;
    }

    /// Drops cores without which the sum is the same, as far as a few milliseconds allow.
    pub(crate) fn prune(&mut self) {
        let mut rng = Rng::with_seed(0);
        let mut search = Search::new(&self.cores, &self.extras, &mut rng);
        let mut is_needed = vec![true; self.cores.len()];
        for mut linked in search.split((0..self.cores.len()).collect()) {
            let Some(Raise { cost: sum, .. }) = search.cheapest(&linked, u64::MAX) else { break };
            linked.sort_by_key(|&core| self.cores[core].members.len());
            for index in (0..linked.len()).rev() {
                let core = linked.remove(index);
                is_needed[core] = search.cheapest(&linked, sum - 1).is_some() || search.has_given_up();
                if is_needed[core] {
                    linked.push(core);
                }
            }
        }
        let mut is_needed = is_needed.into_iter();
        self.cores.retain(|_| is_needed.next() == Some(true));
    }
}

struct Search<'a> {
    cores: &'a [Core],
    plan: &'a [u64],
    rng: &'a mut Rng,
    extras: Vec<u64>,
    /// Each piece's extra stays at or below this, since an earlier branch has tried more.
    ceilings: Vec<u64>,
    /// Zero between uses.
    scratch: Vec<u64>,
    work: usize,
    work_limit: usize,
}

/// Higher extras for some pieces, and what they add to the sum.
#[derive(Default)]
struct Raise {
    cost: u64,
    /// Each piece with its new extra. One may come more than once, and then the highest counts.
    extras: Vec<(u32, u64)>,
}

impl<'a> Search<'a> {
    fn new(cores: &'a [Core], plan: &'a [u64], rng: &'a mut Rng) -> Search<'a> {
        let extras = vec![0; plan.len()];
        let ceilings = vec![u64::MAX; plan.len()];
        let scratch = vec![0; plan.len()];
        Search { cores, plan, rng, extras, ceilings, scratch, work: 0, work_limit: MOST_WORK }
    }

    fn has_given_up(&self) -> bool {
        self.work > self.work_limit
    }

    /// Sets the extras of these cores' members, unless the search gives up.
    fn solve(&mut self, linked: &[usize], extras: &mut [u64]) -> bool {
        self.work_limit = self.work + MOST_WORK;
        let Some(raise) = self.cheapest(linked, u64::MAX) else { return false };
        if self.has_given_up() {
            return false;
        }
        for member in linked.iter().flat_map(|&core| &self.cores[core].members) {
            extras[member.piece as usize] = 0;
        }
        for (piece, extra) in raise.extras {
            extras[piece as usize] = extra.max(extras[piece as usize]);
        }
        true
    }

    /// The members that may still get past the conflict core, each with the extra that it would need.
    fn ways(&self, core: usize) -> impl Iterator<Item = (u32, u64)> {
        let needs = self.cores[core].members.iter().map(|member| (member.piece, member.allowance + 1));
        needs.filter(|&(piece, need)| need <= self.ceilings[piece as usize])
    }

    /// The cheapest raise that gets past these cores, if it costs at most `most`.
    fn cheapest(&mut self, cores: &[usize], most: u64) -> Option<Raise> {
        self.work += cores.len();
        let is_open = |&core: &usize| self.ways(core).all(|(piece, need)| self.extras[piece as usize] < need);
        let mut open: Vec<usize> = cores.iter().copied().filter(is_open).collect();
        open.sort_by_cached_key(|&core| self.ways(core).count());
        let parts = self.split(open);
        let bounds = parts.iter().map(|part| self.lower_bound(part)).collect::<Option<Vec<u64>>>()?;
        if self.has_given_up() {
            return None;
        }
        let mut slack = most.checked_sub(bounds.iter().sum())?;
        let mut whole = Raise::default();
        for (part, bound) in parts.iter().zip(bounds) {
            let raise = self.branch(part, bound, bound + slack)?;
            slack -= raise.cost - bound;
            whole.cost += raise.cost;
            whole.extras.extend(raise.extras);
        }
        Some(whole)
    }

    /// Tries each way past the first conflict core.
    fn branch(&mut self, part: &[usize], lower_bound: u64, mut most: u64) -> Option<Raise> {
        let mut ways: Vec<(u32, u64)> = self.ways(part[0]).collect();
        self.rng.shuffle(&mut ways);
        ways.sort_by_key(|&(piece, need)| (self.plan[piece as usize] < need, need - self.extras[piece as usize]));
        let ceilings: Vec<u64> = ways.iter().map(|&(piece, _)| self.ceilings[piece as usize]).collect();
        let mut best = None;
        for &(piece, need) in &ways {
            let had = self.extras[piece as usize];
            self.extras[piece as usize] = need;
            if most >= lower_bound
                && let Some(left) = most.checked_sub(need - had)
                && let Some(mut raise) = self.cheapest(part, left)
            {
                raise.extras.push((piece, need));
                raise.cost += need - had;
                most = raise.cost - 1;
                best = Some(raise);
            }
            self.extras[piece as usize] = had;
            self.ceilings[piece as usize] = need - 1;
        }
        for (&(piece, _), ceiling) in ways.iter().zip(ceilings) {
            self.ceilings[piece as usize] = ceiling;
        }
        best
    }

    /// A lower bound: each conflict core charges all its members the least that any of them still lacks.
    ///
    /// `None` if a core has no way left.
    fn lower_bound(&mut self, part: &[usize]) -> Option<u64> {
        let mut charged = std::mem::take(&mut self.scratch);
        let mut total = Some(0);
        for &core in part {
            let lacks = |(piece, need): (u32, u64)| {
                (need - self.extras[piece as usize]).saturating_sub(charged[piece as usize])
            };
            let Some(least) = self.ways(core).map(lacks).min() else {
                total = None;
                break;
            };
            for (piece, _) in self.ways(core) {
                charged[piece as usize] += least;
            }
            total = total.map(|total| total + least);
        }
        for &core in part {
            for (piece, _) in self.ways(core) {
                charged[piece as usize] = 0;
            }
        }
        self.scratch = charged;
        total
    }

    /// Sets of cores that are linked by common members. Sets and cores keep their order.
    fn split(&mut self, cores: Vec<usize>) -> Vec<Vec<usize>> {
        // For each piece, one more than the index of the last core that had it, or 0.
        let mut last_core = std::mem::take(&mut self.scratch);
        let mut leaders: Vec<usize> = (0..cores.len()).collect();
        let leader = |leaders: &mut [usize], mut index: usize| {
            while leaders[index] != index {
                leaders[index] = leaders[leaders[index]];
                index = leaders[index];
            }
            index
        };
        for (index, &core) in cores.iter().enumerate() {
            for (piece, _) in self.ways(core) {
                let earlier = last_core[piece as usize].checked_sub(1);
                last_core[piece as usize] = index as u64 + 1;
                if let Some(other) = earlier {
                    let a = leader(&mut leaders, index);
                    let b = leader(&mut leaders, other as usize);
                    leaders[a.max(b)] = a.min(b);
                }
            }
        }
        let mut parts = vec![Vec::new(); cores.len()];
        for (index, &core) in cores.iter().enumerate() {
            for (piece, _) in self.ways(core) {
                last_core[piece as usize] = 0;
            }
            parts[leader(&mut leaders, index)].push(core);
        }
        self.scratch = last_core;
        parts.retain(|part| !part.is_empty());
        parts
    }
}
