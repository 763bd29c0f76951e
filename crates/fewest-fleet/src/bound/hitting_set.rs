//! Minimum-cost hitting set: the least total extra that gets past every known core, and a way to share it out.
//!
//! Each conflict core needs one member above its allowance. That is a hitting-set problem, solved exactly by branch and
//! bound. Jams that have no piece in common are solved apart, at every level of the search.

use fastrand::Rng;

use super::cores::Core;

/// The search for one set of linked cores gives up after looking at this many cores, so that `check` stays quick.
const MOST_WORK: usize = 1 << 19;

/// The positions of all the proofs together, for the same reason.
const MOST_POSITIONS: usize = 1 << 22;

#[derive(Clone)]
pub struct HittingSet {
    pub cores: Vec<Core>,
    /// For each piece. They get past every conflict core, and no extras with a smaller sum do.
    pub(super) extras: Vec<u64>,
}

impl HittingSet {
    pub fn new(pieces: usize) -> HittingSet {
        HittingSet { cores: Vec::new(), extras: vec![0; pieces] }
    }

    pub fn total(&self) -> u64 {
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
        if let Some(core) = self.cores.pop().filter(|_| solved) {
            self.cores.retain(|other| !core.implies(other));
            self.cores.push(core);
        }
        solved
    }

    /// Chooses again among the ways that have the least sum.
    pub(super) fn redeal(&mut self, plan: &[u64], rng: &mut Rng, work: &mut usize) {
        let mut search = Search::new(&self.cores, plan, rng);
        for linked in search.split((0..self.cores.len()).collect()) {
            search.solve(&linked, &mut self.extras);
        }
        *work += search.work;
    }

    /// Drops cores without which the sum is the same, as far as a few milliseconds allow.
    pub fn prune(&mut self) {
        let mut rng = Rng::with_seed(0);
        let mut search = Search::new(&self.cores, &self.extras, &mut rng);
        let mut is_needed = vec![true; self.cores.len()];
        for mut linked in search.split((0..self.cores.len()).collect()) {
            let Some((sum, _)) = search.cheapest(&linked, u64::MAX) else { break };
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

/// A cost, and the extras that it buys.
type Deal = (u64, Vec<(u32, u64)>);

impl<'a> Search<'a> {
    fn new(cores: &'a [Core], plan: &'a [u64], rng: &'a mut Rng) -> Search<'a> {
        let (extras, ceilings, scratch) = (vec![0; plan.len()], vec![u64::MAX; plan.len()], vec![0; plan.len()]);
        Search { cores, plan, rng, extras, ceilings, scratch, work: 0, work_limit: MOST_WORK }
    }

    fn has_given_up(&self) -> bool {
        self.work > self.work_limit
    }

    /// Sets the extras of these cores' members, unless the search gives up.
    fn solve(&mut self, linked: &[usize], extras: &mut [u64]) -> bool {
        self.work_limit = self.work + MOST_WORK;
        let Some((_, deal)) = self.cheapest(linked, u64::MAX).filter(|_| !self.has_given_up()) else { return false };
        linked.iter().flat_map(|&core| &self.cores[core].members).for_each(|&(piece, _)| extras[piece as usize] = 0);
        deal.into_iter().for_each(|(piece, extra)| extras[piece as usize] = extra.max(extras[piece as usize]));
        true
    }

    /// The members that may still get past the conflict core, each with the extra that it would need.
    fn ways(&self, core: usize) -> impl Iterator<Item = (u32, u64)> {
        let needs = self.cores[core].members.iter().map(|&(piece, allowance)| (piece, allowance + 1));
        needs.filter(|&(piece, need)| need <= self.ceilings[piece as usize])
    }

    /// The cheapest raise that gets past these cores, if it costs at most `most`.
    fn cheapest(&mut self, cores: &[usize], most: u64) -> Option<Deal> {
        self.work += cores.len();
        let is_open = |&core: &usize| self.ways(core).all(|(piece, need)| self.extras[piece as usize] < need);
        let mut open: Vec<usize> = cores.iter().copied().filter(is_open).collect();
        open.sort_by_cached_key(|&core| self.ways(core).count());
        let parts = self.split(open);
        let floors = parts.iter().map(|part| self.floor(part)).collect::<Option<Vec<u64>>>()?;
        let mut slack = most.checked_sub(floors.iter().sum()).filter(|_| !self.has_given_up())?;
        let mut whole = (0, Vec::new());
        for (part, floor) in parts.iter().zip(floors) {
            let (cost, deal) = self.branch(part, floor, floor + slack)?;
            slack -= cost - floor;
            whole.0 += cost;
            whole.1.extend(deal);
        }
        Some(whole)
    }

    /// Tries each way past the first conflict core.
    fn branch(&mut self, part: &[usize], floor: u64, mut most: u64) -> Option<Deal> {
        let mut ways: Vec<(u32, u64)> = self.ways(part[0]).collect();
        self.rng.shuffle(&mut ways);
        ways.sort_by_key(|&(piece, need)| (self.plan[piece as usize] < need, need - self.extras[piece as usize]));
        let ceilings: Vec<u64> = ways.iter().map(|&(piece, _)| self.ceilings[piece as usize]).collect();
        let mut best = None;
        for &(piece, need) in &ways {
            let had = std::mem::replace(&mut self.extras[piece as usize], need);
            if most >= floor
                && let Some(left) = most.checked_sub(need - had)
                && let Some((rest, mut deal)) = self.cheapest(part, left)
            {
                deal.push((piece, need));
                most = rest + need - had - 1;
                best = Some((most + 1, deal));
            }
            self.extras[piece as usize] = had;
            self.ceilings[piece as usize] = need - 1;
        }
        ways.iter().zip(ceilings).for_each(|(&(piece, _), ceiling)| self.ceilings[piece as usize] = ceiling);
        best
    }

    /// A lower bound: each conflict core charges all its members the least that any of them still lacks.
    fn floor(&mut self, part: &[usize]) -> Option<u64> {
        let mut charged = std::mem::take(&mut self.scratch);
        let charge = |&core: &usize| {
            let lacks = |(piece, need): (u32, u64)| {
                need - self.extras[piece as usize] - charged[piece as usize].min(need - self.extras[piece as usize])
            };
            let least = self.ways(core).map(lacks).min()?;
            self.ways(core).for_each(|(piece, _)| charged[piece as usize] += least);
            Some(least)
        };
        let floor = part.iter().map(charge).sum();
        part.iter().flat_map(|&core| self.ways(core)).for_each(|(piece, _)| charged[piece as usize] = 0);
        self.scratch = charged;
        floor
    }

    /// Sets of cores that are linked by common members. Sets and cores keep their order.
    fn split(&mut self, cores: Vec<usize>) -> Vec<Vec<usize>> {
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
                if let Some(other) = std::mem::replace(&mut last_core[piece as usize], index as u64 + 1).checked_sub(1)
                {
                    let (a, b) = (leader(&mut leaders, index), leader(&mut leaders, other as usize));
                    leaders[a.max(b)] = a.min(b);
                }
            }
        }
        let mut parts = vec![Vec::new(); cores.len()];
        for (index, &core) in cores.iter().enumerate() {
            self.ways(core).for_each(|(piece, _)| last_core[piece as usize] = 0);
            parts[leader(&mut leaders, index)].push(core);
        }
        self.scratch = last_core;
        parts.retain(|part| !part.is_empty());
        parts
    }
}
