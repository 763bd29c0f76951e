//! The list into which a space writes a state's moves.

use fewest_base::budget::{Budget, Reservation, Stop};

use crate::space::DEAD_END;

/// A move to a listed state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edge {
    pub(crate) parent: u32,
    pub(crate) atom: u32,
    /// From the end at which the search began.
    pub(crate) cost: u64,
    pub(crate) estimate: u64,
}

/// The states that moves lead to. It keeps only those that the search wants.
pub struct Successors {
    words: usize,
    /// The first `len` keys and edges are in use. The rest is room.
    keys: Vec<u64>,
    edges: Vec<Edge>,
    len: usize,
    parent: u32,
    parent_cost: u64,
    /// The greatest cost plus estimate that is wanted.
    most: u64,
    /// The least cost plus estimate among the parent's successors that were not wanted.
    least_refused: u64,
    pub(crate) seeks_goal: bool,
    pub(crate) wants_atoms: bool,
    /// Whether any move that was added cost nothing.
    pub(crate) has_free_move: bool,
    is_out_of_memory: bool,
    memory: Reservation,
}

impl Successors {
    /// Adds a state that one move of cost 1 leads to, with no estimate.
    #[inline(always)]
    pub fn add(&mut self, key: &[u64]) {
        self.add_with(key, 1, 0);
    }

    /// Adds a state that a move of this cost leads to. No path from there to a goal may cost less than `estimate`.
    ///
    /// The estimate is [`DEAD_END`] if there is no such path. Returns whether the search wants the state.
    #[inline(always)]
    pub fn add_with(&mut self, key: &[u64], cost: u64, estimate: u64) -> bool {
        debug_assert_eq!(key.len(), self.words);
        if !self.wants(cost, estimate) || (self.len == self.edges.len() && !self.grow()) {
            return false;
        }
        let slot = &mut self.keys[self.len * key.len()..][..key.len()];
        match (slot, key) {
            ([slot], [word]) => *slot = *word,
            ([low, high], [first, second]) => [*low, *high] = [*first, *second],
            (slot, key) => slot.copy_from_slice(key),
        }
        self.edges[self.len] = Edge { parent: self.parent, atom: 0, cost: self.parent_cost + cost, estimate };
        self.len += 1;
        if cost == 0 {
            self.has_free_move = true;
        }
        true
    }

    /// Whether the search wants such a state. A space can ask before it packs a key.
    ///
    /// With a cost of 0 and the estimate of the state that is being expanded, it asks whether any move is wanted.
    #[inline(always)]
    pub fn wants(&mut self, cost: u64, estimate: u64) -> bool {
        let total = (self.parent_cost + cost).saturating_add(estimate);
        if total > self.most {
            self.least_refused = self.least_refused.min(total);
        }
        total <= self.most
    }

    /// Whether the search looks for goals among these states. If not, it needs no estimate to tell it where.
    #[inline(always)]
    pub fn seeks_goal(&self) -> bool {
        self.seeks_goal
    }

    /// Whether the search looks at [atoms](Successors::set_atom).
    #[inline(always)]
    pub fn wants_atoms(&self) -> bool {
        self.wants_atoms
    }

    /// Names what is new about the state that was just added, such as the place that a piece has reached.
    ///
    /// A beam by novelty keeps a few states for each atom and estimate. By default the atom is the bits that changed.
    #[inline(always)]
    pub fn set_atom(&mut self, atom: u32) {
        self.edges[self.len - 1].atom = atom | 1;
    }
}

impl Successors {
    /// It wants every state, dead ends too.
    pub(crate) fn new(words: usize, budget: &Budget) -> Result<Successors, Stop> {
        Ok(Successors {
            words,
            keys: Vec::new(),
            edges: Vec::new(),
            len: 0,
            parent: 0,
            parent_cost: 0,
            most: DEAD_END,
            least_refused: DEAD_END,
            seeks_goal: true,
            wants_atoms: false,
            has_free_move: false,
            is_out_of_memory: false,
            memory: budget.reserve(0)?,
        })
    }

    #[cold]
    fn grow(&mut self) -> bool {
        let room = (2 * self.edges.len()).max(16);
        if self.memory.resize(room * (8 * self.words + size_of::<Edge>())).is_err() {
            self.is_out_of_memory = true;
            return false;
        }
        self.keys.resize(room * self.words, 0);
        self.edges.resize(room, Edge::default());
        true
    }

    /// Fails if a state was dropped for lack of memory.
    #[inline]
    pub(crate) fn has_room(&self) -> Result<(), Stop> {
        if self.is_out_of_memory { Err(Stop::Memory) } else { Ok(()) }
    }

    /// From now on, only states whose cost plus estimate is at most this are wanted.
    pub(crate) fn want_up_to(&mut self, most: u64) {
        self.most = most;
    }

    /// The states that are added next are those of this parent, which costs so much to reach.
    #[inline]
    pub(crate) fn begin(&mut self, parent: u32, cost: u64) {
        self.parent = parent;
        self.parent_cost = cost;
        self.least_refused = DEAD_END;
    }

    #[inline]
    pub(crate) fn least_refused(&self) -> u64 {
        self.least_refused
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// One after another.
    #[inline]
    pub(crate) fn keys(&self) -> &[u64] {
        &self.keys[..self.len * self.words]
    }

    #[inline]
    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges[..self.len]
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u64], &Edge)> {
        self.keys().chunks_exact(self.words).zip(self.edges())
    }

    /// Appends those of `other` that have these indices.
    pub(crate) fn extend_from(&mut self, other: &Successors, places: &[u32]) -> Result<(), Stop> {
        while self.len + places.len() > self.edges.len() {
            if !self.grow() {
                return Err(Stop::Memory);
            }
        }
        crate::store::with_words!(self.words, |words| {
            let room = self.keys[self.len * words..].chunks_exact_mut(words).zip(&mut self.edges[self.len..]);
            for ((key, edge), &place) in room.zip(places) {
                key.copy_from_slice(&other.keys[place as usize * words..][..words]);
                *edge = other.edges[place as usize];
            }
        });
        self.len += places.len();
        Ok(())
    }
}
