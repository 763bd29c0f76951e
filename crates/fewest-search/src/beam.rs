//! Beam search for a path where an exact search would not end, again and again with wider layers.
//!
//! Two kinds of beam take turns. One keeps the states with the lowest estimates. Where estimates say little, as on a
//! crowded board, the other does better: it keeps a few states for each [atom](crate::Successors::set_atom). That is
//! novelty pruning (Lipovetzky and Geffner, 2012), by layers. A [`Neighbourhood`] shortens the best path meanwhile.

use fastrand::Rng;
use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use rustc_hash::FxHashMap;

use crate::neighbourhood::Neighbourhood;
use crate::round::{Costs, Rounds, Seeking, Task};
use crate::search::{Finding, Key, Path, Search};
use crate::space::{Copies, Way};
use crate::store::{Records, Store, hash};
use crate::successors::Edge;

/// The first beams are so narrow, for a path at once where estimates are good.
const FIRST_WIDTHS: [usize; 2] = [2, 12];
/// After those, a beam by estimate keeps this many states for each that one by novelty keeps for an atom.
const WIDTH_PER_QUOTA: usize = 64;
/// Candidates are thinned once they are so many times the width.
const SURPLUS: usize = 4;
/// What a candidate costs, on top of its round.
const PER_CANDIDATE: Work = 40;

/// Which states of a layer a beam keeps.
#[derive(Clone, Copy)]
enum Selection {
    Lowest { width: usize },
    Novel { quota: usize },
}

impl Selection {
    fn of_pass(pass: usize) -> Selection {
        let Some(later) = pass.checked_sub(FIRST_WIDTHS.len()) else {
            return Selection::Lowest { width: FIRST_WIDTHS[pass] };
        };
        let quota = 1 << (later / 2).min(24);
        if later % 2 == 0 { Selection::Lowest { width: WIDTH_PER_QUOTA * quota } } else { Selection::Novel { quota } }
    }
}

/// Finds ever cheaper paths, and proves nothing.
pub struct Beam {
    pass: Pass,
    passes: usize,
    /// 1, or 2 if the beams by novelty are left out.
    stride: usize,
    patience: u64,
    rounds: Rounds,
    rng: Rng,
    /// It gets half of the work once there is a path, and a fifth before. `None` once it is out of memory.
    neighbourhood: Option<Neighbourhood>,
    /// How much more work the neighbourhood has had than its share.
    lead: i64,
    /// Without that of the rounds.
    work: Work,
}

/// One beam, from the start until it finds a goal, dies out or is lost.
struct Pass {
    selection: Selection,
    store: Store,
    /// By state.
    costs: Records,
    parents: Records,
    /// What is left to expand of the layer at `depth`.
    waiting: Vec<u32>,
    depth: u64,
    /// The states from here on are the next layer.
    next_layer: u32,
    candidates: Vec<Candidate>,
    /// No candidate with a greater cost plus estimate can be among the lowest.
    most: u64,
    /// By atom: the states that the next layer has.
    counts: FxHashMap<u64, usize>,
    /// The lowest estimate so far, and the depth at which it came.
    lowest: (u64, u64),
    /// Whether it has left nothing out for its width, so that a wider one is of no use.
    is_whole: bool,
    memory: Reservation,
}

struct Candidate {
    /// Ties go by hash, so that they do not all go to the same kind of move.
    rank: (u64, u64),
    key: Key,
    edge: Edge,
}

impl Beam {
    /// A beam that has found no lower estimate for `patience` moves makes room for a wider one.
    pub fn new(copies: &mut Copies<'_>, patience: u64, seed: u64, budget: &Budget) -> Result<Beam, Stop> {
        Ok(Beam {
            pass: Pass::new(0, copies, budget)?,
            passes: 0,
            stride: 1,
            patience,
            rounds: Rounds::new(),
            rng: Rng::with_seed(seed),
            neighbourhood: Some(Neighbourhood::new(copies.first(), budget)?),
            lead: 0,
            work: 0,
        })
    }

    /// Makes only the beams that keep the lowest estimates. That is for estimates which say much.
    #[must_use]
    pub fn by_estimate_alone(self) -> Beam {
        Beam { stride: 2, neighbourhood: None, ..self }
    }

    fn widen(&mut self, copies: &mut Copies<'_>, budget: &Budget) -> Result<(), Stop> {
        self.passes += self.stride;
        self.pass.store = Store::new(self.pass.store.words(), budget)?;
        self.pass = Pass::new(self.passes, copies, budget)?;
        Ok(())
    }

    fn is_lost(&self) -> bool {
        let patience = match self.pass.selection {
            Selection::Lowest { .. } => self.patience,
            // It follows no estimate, so it may wander for longer, and a wider one for longer still.
            Selection::Novel { .. } => self.patience * (16 + 2 * self.passes as u64),
        };
        !self.pass.is_whole && self.pass.depth > self.pass.lowest.1 + patience
    }

    fn advance_neighbourhood(
        &mut self,
        copies: &mut Copies<'_>,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Path>, Stop> {
        let Some(neighbourhood) = self.neighbourhood.as_mut().filter(|_| self.lead < 0) else { return Ok(None) };
        let mut meter = Meter::new(budget);
        let path = neighbourhood.round(copies.first(), &mut self.rng, &mut meter, budget);
        self.work += meter.total;
        self.lead += meter.total as i64 * if enough == u64::MAX { 4 } else { 1 };
        if let Err(Stop::Memory) = path {
            self.neighbourhood = None;
            return Ok(None);
        }
        Ok(path?.filter(|path| path.cost < enough))
    }

    fn expand(&mut self, copies: &mut Copies<'_>, work: Work, enough: u64, budget: &Budget) -> Result<(), Stop> {
        let pass = &mut self.pass;
        let left = pass.waiting.len().saturating_sub(self.rounds.size(work, copies.threads(), budget));
        let task = Task {
            store: &pass.store,
            way: Way::Forward,
            costs: Costs::ByState(&pass.costs),
            most: pass.most.min(enough - 1),
            postpones_below: 0,
            seeking: Seeking::Goal,
        };
        self.rounds.wants_atoms = matches!(pass.selection, Selection::Novel { .. });
        self.rounds.run(copies, task, &pass.waiting[left..], budget)?;
        pass.waiting.truncate(left);
        for harvest in self.rounds.harvests() {
            harvest.kept.iter().try_for_each(|(key, edge)| pass.consider(key, edge, budget))?;
            self.work += PER_CANDIDATE * harvest.kept.len() as Work;
        }
        let candidate_bytes = size_of::<Candidate>() + 8 * pass.store.words();
        pass.memory.resize(2 * candidate_bytes * pass.candidates.len() + 32 * pass.counts.len())
    }
}

impl Pass {
    fn new(number: usize, copies: &mut Copies<'_>, budget: &Budget) -> Result<Pass, Stop> {
        let start = copies.first().start();
        let mut pass = Pass {
            selection: Selection::of_pass(number),
            store: Store::new(start.len(), budget)?,
            costs: Records::new(1, budget)?,
            parents: Records::new(1, budget)?,
            waiting: vec![0],
            depth: 0,
            next_layer: 1,
            candidates: Vec::new(),
            most: u64::MAX,
            counts: FxHashMap::default(),
            lowest: (u64::MAX, 0),
            is_whole: true,
            memory: budget.reserve(0)?,
        };
        pass.admit(&start, &Edge::default(), budget)?;
        Ok(pass)
    }

    /// Adds the state to the next layer, and says whether it was new.
    fn admit(&mut self, key: &[u64], edge: &Edge, budget: &Budget) -> Result<bool, Stop> {
        self.costs.make_room(1, edge.cost)?;
        self.parents.make_room(1, edge.parent.into())?;
        let (number, is_new) = self.store.insert(key, budget)?;
        if is_new {
            self.costs.set_value(number as usize, edge.cost);
            self.parents.set_value(number as usize, edge.parent.into());
        }
        Ok(is_new)
    }

    fn consider(&mut self, key: &[u64], edge: &Edge, budget: &Budget) -> Result<(), Stop> {
        match self.selection {
            Selection::Lowest { width } => {
                let rank = (edge.cost + edge.estimate, hash(key.iter().copied()));
                if rank.0 <= self.most {
                    self.candidates.push(Candidate { rank, key: key.into(), edge: *edge });
                }
                if self.candidates.len() > SURPLUS * width {
                    self.thin(width);
                }
            }
            Selection::Novel { quota } => {
                let atom = hash([edge.estimate, self.atom(key, edge)]);
                let count = self.counts.get(&atom).copied().unwrap_or(0);
                self.is_whole &= count < quota;
                if count < quota && self.admit(key, edge, budget)? {
                    self.counts.insert(atom, count + 1);
                }
            }
        }
        Ok(())
    }

    fn atom(&self, key: &[u64], edge: &Edge) -> u64 {
        if edge.atom != 0 {
            return edge.atom.into();
        }
        let parent = self.store.key(edge.parent);
        hash(key.iter().zip(parent).flat_map(|(&word, before)| [word & !before, before & !word]))
    }

    fn thin(&mut self, width: usize) {
        self.candidates.sort_unstable_by_key(|candidate| candidate.rank);
        self.candidates.dedup_by(|one, other| one.key == other.key);
        if self.candidates.len() > width {
            self.candidates.truncate(width);
            self.most = self.candidates[width - 1].rank.0;
            self.is_whole = false;
        }
    }

    fn begin_layer(&mut self, rng: &mut Rng, budget: &Budget) -> Result<(), Stop> {
        self.depth += 1;
        if let Selection::Lowest { width } = self.selection {
            self.thin(width);
        }
        let mut ticker = budget.ticker();
        let mut candidates = std::mem::take(&mut self.candidates);
        for Candidate { key, edge, .. } in candidates.drain(..) {
            ticker.tick()?;
            self.lowest = self.lowest.min((edge.estimate, self.depth));
            self.admit(&key, &edge, budget)?;
        }
        self.candidates = candidates;
        self.waiting.extend(self.next_layer..self.store.len());
        rng.shuffle(&mut self.waiting);
        self.next_layer = self.store.len();
        self.most = u64::MAX;
        self.counts.clear();
        Ok(())
    }

    fn keys_to(&self, number: u32) -> Vec<Key> {
        let parent = |&number: &u32| (number != 0).then(|| self.parents.value(number as usize) as u32);
        let mut keys: Vec<Key> = std::iter::successors(Some(number), parent).map(|at| self.store.key(at)).collect();
        keys.reverse();
        keys
    }
}

impl Search for Beam {
    fn advance(
        &mut self,
        copies: &mut Copies<'_>,
        work: Work,
        enough: u64,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        let start = self.pass.store.key(0);
        if enough == 0 {
            return Ok(Some(Finding::Exhausted));
        } else if copies.first().is_goal(&start) {
            return Ok(Some(Finding::Path(Path { keys: vec![start], cost: 0 })));
        }
        let until = self.work().saturating_add(work);
        while self.work() < until {
            if let Some(path) = self.advance_neighbourhood(copies, enough, budget)? {
                return Ok(Some(Finding::Path(path)));
            }
            if self.pass.waiting.is_empty() {
                self.pass.begin_layer(&mut self.rng, budget)?;
                if self.pass.waiting.is_empty() && self.pass.is_whole {
                    return Ok(Some(Finding::Spent));
                } else if self.pass.waiting.is_empty() || self.is_lost() {
                    self.widen(copies, budget)?;
                }
            }
            let before = self.work();
            self.expand(copies, until.saturating_sub(before), enough, budget)?;
            self.lead -= (self.work() - before) as i64;
            if let Some((goal, edge)) = self.rounds.sought() {
                let path = Path::along([self.pass.keys_to(edge.parent), vec![goal.clone()]].concat(), copies.first());
                self.neighbourhood.iter_mut().for_each(|neighbourhood| neighbourhood.adopt(&path));
                self.widen(copies, budget)?;
                return Ok(Some(Finding::Path(path)));
            }
        }
        Ok(None)
    }

    fn bound(&self) -> u64 {
        0
    }

    fn work(&self) -> Work {
        self.work + self.rounds.work
    }

    fn states(&self) -> u64 {
        self.pass.store.len().into()
    }
}
