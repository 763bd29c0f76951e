//! Ear decomposition: builds a graph up from a root by leaves, and by paths between two vertices that are there.
//!
//! Taken away again, each after those that hang on it, they leave every bicomponent without a cut vertex. A bicomponent's first
//! cycle is split into two leaves on its top and an ear between them, so that the top stays a junction to the last.

use std::collections::VecDeque;

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Biconnected, Flood, Graph, distances};

use crate::feasibility::region::NONE;

/// A leaf has one inner vertex, and its entrance is its exit.
#[derive(Clone)]
pub(super) struct Ear {
    pub(super) entrance: u32,
    pub(super) inner: Vec<u32>,
    pub(super) exit: u32,
}

pub(super) struct Part {
    pub(super) ear: Ear,
    /// The parts that must outlast this one. `NONE` is no part.
    pub(super) rests_on: [u32; 3],
    /// For a leaf, its distance from the root.
    pub(super) depth: Option<u32>,
}

struct Builder<'a> {
    graph: &'a Graph,
    bicomponents: Biconnected,
    flood: Flood<'a>,
    depth: Vec<u32>,
    parts: Vec<Part>,
    is_built: Vec<bool>,
    owner: Vec<u32>,
    /// For the head of a bicomponent, the part that must outlast all its other ears.
    base: Vec<u32>,
    /// Whether the seed is a cycle, and the graph one bicomponent.
    has_cycle: bool,
    /// How many built neighbours a vertex has in its own bicomponent, and the vertices that have two.
    contacts: Vec<u32>,
    bridging: VecDeque<u32>,
}

/// The parts of a graph for two holes or more. The root has three neighbours or more.
pub(super) fn from_root(graph: &Graph, root: u32, budget: &Budget) -> Result<Vec<Part>, Stop> {
    Builder::new(graph, &[root], budget)?.finish(&[root])
}

/// The ears that make a bicomponent out of one of its cycles.
pub(super) fn from_cycle(graph: &Graph, cycle: &[u32], budget: &Budget) -> Result<Vec<Part>, Stop> {
    Builder::new(graph, cycle, budget)?.finish(cycle)
}

impl<'a> Builder<'a> {
    fn new(graph: &'a Graph, seed: &[u32], budget: &'a Budget) -> Result<Builder<'a>, Stop> {
        let mut builder = Builder {
            graph,
            bicomponents: Biconnected::new(graph, seed[0], budget)?,
            flood: Flood::new(graph, budget),
            depth: distances(graph, seed.iter().copied(), budget)?,
            parts: Vec::new(),
            is_built: vec![false; graph.len()],
            owner: vec![NONE; graph.len()],
            base: vec![NONE; graph.len()],
            has_cycle: seed.len() > 1,
            contacts: vec![0; graph.len()],
            bridging: VecDeque::new(),
        };
        builder.claim(seed, NONE);
        Ok(builder)
    }

    fn finish(mut self, seed: &[u32]) -> Result<Vec<Part>, Stop> {
        self.flood.search(seed, |_| true, |_, _| false)?;
        for vertex in std::mem::take(&mut self.flood.queue) {
            loop {
                // The shortest ears are the cheapest to fill, so they are all taken first.
                while let Some(short) = self.bridging.pop_front() {
                    self.attach(short)?;
                }
                if self.is_built[vertex as usize] {
                    break;
                }
                self.attach(vertex)?;
            }
        }
        Ok(self.parts)
    }

    /// Adds a part through or near a vertex that has a built neighbour, unless it is built itself.
    fn attach(&mut self, vertex: u32) -> Result<(), Stop> {
        if self.is_built[vertex as usize] {
            return Ok(());
        }
        let head = self.bicomponents.head(vertex);
        let top = self.bicomponents.parent(head);
        if self.bicomponents.hangs_by_bridge(vertex) {
            self.add_leaf(top, vertex);
        } else if self.base[head as usize] == NONE && !self.has_cycle {
            self.begin_bicomponent(top, vertex)?;
        } else {
            let entrance = self.built_beside(vertex).next().expect("a built neighbour");
            let ear = self.ear_from(entrance, vertex)?;
            self.add(ear, self.base[head as usize], None);
        }
        Ok(())
    }

    fn built_beside(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let head = self.bicomponents.head(vertex);
        self.graph
            .neighbours(vertex)
            .filter(move |&next| self.is_built[next as usize] && self.bicomponents.holds(head, next))
    }

    /// A shortest way on from `entrance`, by `first`, to another built vertex.
    fn ear_from(&mut self, entrance: u32, first: u32) -> Result<Ear, Stop> {
        let Builder { graph, bicomponents, flood, is_built, .. } = self;
        let head = bicomponents.head(first);
        let is_exit = |next: &u32| *next != entrance && is_built[*next as usize] && bicomponents.holds(head, *next);
        let is_open = |next: u32| !is_built[next as usize] && bicomponents.head(next) == head;
        let last = flood.search(&[first], is_open, |vertex, _| graph.adjacent(vertex).iter().any(is_exit))?;
        let last = last.expect("a block has no cut vertex");
        let mut inner: Vec<u32> = flood.back_from(last).collect();
        inner.truncate(inner.iter().take_while(|&&vertex| !graph.adjacent(vertex).contains(&entrance)).count() + 1);
        inner.reverse();
        Ok(Ear { entrance, inner, exit: graph.neighbours(last).find(is_exit).expect("the search ended beside one") })
    }

    fn begin_bicomponent(&mut self, top: u32, first: u32) -> Result<(), Stop> {
        let head = self.bicomponents.head(first);
        let cycle = short_cycle(&mut self.flood, self.graph, top, first, |next| self.bicomponents.head(next) == head)?;
        let entrance = cycle[1];
        let exit = cycle[cycle.len() - 1];
        self.add_leaf(top, entrance);
        self.add_leaf(top, exit);
        let mut base = self.add(Ear { entrance, inner: cycle[2..cycle.len() - 1].to_vec(), exit }, NONE, None);
        // These leaves are junctions only while their ear is there, so what hangs on them rests on that.
        self.owner[entrance as usize] = base;
        self.owner[exit as usize] = base;
        // The root has no edge above it, so it keeps a third leaf of this bicomponent: a bare cycle could only turn.
        let is_spare = |&next: &u32| self.bicomponents.head(next) == head && !self.is_built[next as usize];
        if top == self.bicomponents.root()
            && let Some(spare) = self.graph.neighbours(top).find(is_spare)
        {
            let Ear { mut inner, exit: entrance, .. } = self.ear_from(top, spare)?;
            let exit = inner.remove(0);
            inner.reverse();
            self.add_leaf(top, exit);
            base = self.add(Ear { entrance, inner, exit }, base, None);
            self.owner[exit as usize] = base;
        }
        self.base[head as usize] = base;
        Ok(())
    }

    fn add_leaf(&mut self, parent: u32, leaf: u32) {
        self.add(Ear { entrance: parent, inner: vec![leaf], exit: parent }, NONE, Some(self.depth[leaf as usize]));
    }

    fn add(&mut self, ear: Ear, base: u32, depth: Option<u32>) -> u32 {
        let number = self.parts.len() as u32;
        self.claim(&ear.inner, number);
        let rests_on = [self.owner[ear.entrance as usize], self.owner[ear.exit as usize], base];
        self.parts.push(Part { ear, rests_on, depth });
        number
    }

    fn claim(&mut self, vertices: &[u32], part: u32) {
        for &vertex in vertices {
            self.is_built[vertex as usize] = true;
            self.owner[vertex as usize] = part;
            for next in self.graph.neighbours(vertex) {
                if !self.is_built[next as usize] && self.bicomponents.holds(self.bicomponents.head(next), vertex) {
                    self.contacts[next as usize] += 1;
                    if self.contacts[next as usize] == 2 {
                        self.bridging.push_back(next);
                    }
                }
            }
        }
    }
}

/// A shortest cycle that begins with `top` and `first`, and goes on through open vertices. It has no chord.
fn short_cycle(
    flood: &mut Flood<'_>,
    graph: &Graph,
    top: u32,
    first: u32,
    is_open: impl Fn(u32) -> bool,
) -> Result<Vec<u32>, Stop> {
    let closes = |vertex: u32, depth: u32| depth > 0 && graph.adjacent(vertex).contains(&top);
    let last = flood.search(&[first], |next| next != top && is_open(next), closes)?.expect("the edge is no bridge");
    Ok(std::iter::once(top).chain(flood.back_from(last)).collect())
}

/// A short cycle of a bicomponent, without chords, near `origin`. Its length is odd if that of any cycle is.
pub(super) fn seed_cycle(graph: &Graph, origin: u32, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let mut flood = Flood::new(graph, budget);
    let mut level_edge = |origin: u32| {
        flood.search(&[origin], |_| true, |_, _| false)?;
        let level = |vertex: u32| graph.neighbours(vertex).find(|&next| flood.depth(next) == flood.depth(vertex));
        Ok(flood.queue.iter().find_map(|&vertex| Some((vertex, level(vertex)?))))
    };
    let found = match level_edge(origin)? {
        Some((near, _)) => level_edge(near)?,
        None => None,
    };
    let Some((left, right)) = found else {
        return short_cycle(&mut flood, graph, origin, graph.adjacent(origin)[0], |_| true);
    };
    let apart = flood.back_from(left).zip(flood.back_from(right)).take_while(|(a, b)| a != b).count();
    let mut cycle: Vec<u32> = flood.back_from(left).take(apart + 1).collect();
    cycle.reverse();
    cycle.extend(flood.back_from(right).take(apart));
    // A chord cuts an odd cycle into an odd one and an even one.
    loop {
        budget.check()?;
        let index: rustc_hash::FxHashMap<u32, usize> = cycle.iter().copied().zip(0..).collect();
        let chord_from = |from: usize| {
            let mut ends = graph.neighbours(cycle[from]).filter_map(|next| index.get(&next).copied());
            Some((from, ends.find(|&to| to > from + 1 && to - from + 1 < cycle.len())?))
        };
        match (0..cycle.len()).find_map(chord_from) {
            Some((from, to)) if (to - from) % 2 == 0 => cycle = cycle[from..=to].to_vec(),
            Some((from, to)) => {
                cycle.drain(from + 1..to);
            }
            None => return Ok(cycle),
        }
    }
}

/// A vertex with three neighbours or more, near the middle of a connected graph that has one.
pub(super) fn central_junction(graph: &Graph, budget: &Budget) -> Result<u32, Stop> {
    let mut eccentricity = vec![0; graph.len()];
    // The distance from a few far vertices stands in for that from the farthest of all.
    let mut centre = 0;
    for _ in 0..4 {
        let from_centre = distances(graph, [centre], budget)?;
        let farthest = graph.vertices().max_by_key(|&vertex| from_centre[vertex as usize]);
        let from_farthest = distances(graph, farthest, budget)?;
        for (eccentricity, distance) in eccentricity.iter_mut().zip(from_farthest) {
            *eccentricity = distance.max(*eccentricity);
        }
        let junctions = graph.vertices().filter(|&vertex| graph.adjacent(vertex).len() > 2);
        centre = junctions.min_by_key(|&vertex| eccentricity[vertex as usize]).expect("a junction");
    }
    Ok(centre)
}
