//! Which pieces can ever take each other's places, in time linear in the edges.
//!
//! A *corridor* is a longest path of bridges whose inner vertices have two neighbours. To go through one of L edges
//! and step aside at its end, a piece needs L + 1 holes ahead; and it needs one more behind, or it had not been
//! free to step aside where it came from. So with h holes, corridors of more than h - 2 edges cut the graph into
//! *rooms*. Count the pieces along such a corridor from one side. The first would fill all that lies behind its first
//! vertex and never get further than the corridor; so would the last on the other side; and the L + 1 - h between
//! them keep their rank for ever. A *class* is the pieces of a room, or one of those ranks. With one hole the
//! classes are the bicomponents, and a piece belongs to the one in which the hole lies, as seen from its vertex.
//!
//! With two holes or more, the pieces of a class can be put in any order, unless the graph is a plain cycle
//! (Kornhauser, Miller and Spirakis 1984).

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Biconnected, Graph};

use super::region::NONE;

/// Classes form a tree. Each is numbered by its place in `bicomponents`, so that it comes after those above it.
pub(crate) struct Classes<'a> {
    graph: &'a Graph,
    pub(crate) bicomponents: Biconnected,
    holes: u32,
    /// For a vertex that hangs by a bridge, the lowest vertex of that bridge's corridor.
    bottom: Vec<u32>,
    /// For the lowest vertex of a corridor, its number of edges.
    length: Vec<u32>,
    /// For the lowest vertex of a corridor, the room at its upper end.
    above: Vec<u32>,
    /// The highest vertex of each vertex's room.
    room: Vec<u32>,
}

/// What parts a class and those below it from the rest: the `front` lowest pieces, of those that are in the subtree
/// of `vertex` or on its corridor.
#[derive(Clone, Copy)]
pub(crate) struct Boundary {
    pub(crate) vertex: u32,
    pub(crate) front: u32,
}

impl<'a> Classes<'a> {
    /// The graph is connected and no plain cycle, and `start` has a hole. With just one, that hole is the root.
    pub(crate) fn new(graph: &'a Graph, start: &[u32], budget: &Budget) -> Result<Classes<'a>, Stop> {
        let holes = start.iter().filter(|&&kind| kind == NONE).count() as u32;
        // A root inside a corridor would cut it in two.
        let is_root = |&vertex: &u32| match holes {
            1 => start[vertex as usize] == NONE,
            _ => graph.adjacent(vertex).len() != 2,
        };
        let bicomponents = Biconnected::new(graph, graph.vertices().find(is_root).expect("no plain cycle"), budget)?;
        let len = if holes == 1 { 0 } else { graph.len() };
        let room = vec![bicomponents.root(); len];
        let mut classes = Classes {
            graph,
            bicomponents,
            holes,
            bottom: vec![NONE; len],
            length: vec![0; len],
            above: vec![0; len],
            room,
        };
        if holes > 1 {
            classes.find_rooms(budget)?;
        }
        Ok(classes)
    }

    fn find_rooms(&mut self, budget: &Budget) -> Result<(), Stop> {
        let Classes { graph, bicomponents, holes, bottom, length, above, room } = self;
        let mut ticker = budget.ticker();
        let bridged =
            || bicomponents.order.iter().enumerate().filter(|(_, vertex)| bicomponents.hangs_by_bridge(**vertex));
        for (place, &vertex) in bridged().rev() {
            ticker.tick()?;
            let goes_on = graph.adjacent(vertex).len() == 2;
            let end = if goes_on { bottom[bicomponents.order[place + 1] as usize] } else { vertex };
            bottom[vertex as usize] = end;
            length[end as usize] += 1;
        }
        for &vertex in &bicomponents.order[1..] {
            ticker.tick()?;
            let upper = room[bicomponents.parent(vertex) as usize];
            let is_parted = bottom[vertex as usize] == vertex && length[vertex as usize] + 2 > *holes;
            above[vertex as usize] = upper;
            room[vertex as usize] = if is_parted { vertex } else { upper };
        }
        Ok(())
    }

    /// The most edges that a corridor has, with two holes or more.
    pub(crate) fn longest_corridor(&self) -> u32 {
        self.length.iter().copied().max().unwrap_or(0)
    }

    /// The class of the piece on each vertex, for any position with this number of holes.
    pub(crate) fn of(&self, position: &[u32]) -> Vec<u32> {
        let bicomponents = &self.bicomponents;
        let mut below: Vec<u32> = position.iter().map(|&kind| u32::from(kind == NONE)).collect();
        // For a vertex that has all the holes in the subtree of one child, that child.
        let mut toward = vec![NONE; position.len()];
        for &vertex in bicomponents.order[1..].iter().rev() {
            let parent = bicomponents.parent(vertex) as usize;
            below[parent] += below[vertex as usize];
            if below[vertex as usize] == self.holes {
                toward[parent] = vertex;
            }
        }
        let class = |vertex: u32| {
            let child = toward[vertex as usize];
            let holes = below[vertex as usize];
            if position[vertex as usize] == NONE {
                NONE
            } else if self.holes == 1 {
                2 * bicomponents.place(bicomponents.head(if child == NONE { vertex } else { child }))
            } else if bicomponents.hangs_by_bridge(vertex) && (holes == 0 || self.graph.adjacent(vertex).len() == 2) {
                self.at_rank(self.bottom[vertex as usize], bicomponents.size(vertex) - holes - 1)
            } else if child != NONE && bicomponents.hangs_by_bridge(child) {
                self.at_rank(self.bottom[child as usize], bicomponents.size(child) - self.holes)
            } else {
                self.room_of(vertex)
            }
        };
        self.graph.vertices().map(class).collect()
    }

    /// The class of the room that holds a junction, with two holes or more.
    pub(crate) fn room_of(&self, vertex: u32) -> u32 {
        2 * self.bicomponents.place(self.room[vertex as usize]) + 1
    }

    /// The class of a piece that has `rank` others below it on the corridor that ends at `bottom`.
    pub(crate) fn at_rank(&self, bottom: u32, rank: u32) -> u32 {
        let size = self.bicomponents.size(bottom);
        let length = self.length[bottom as usize];
        if rank + 2 <= size {
            self.room_of(bottom)
        } else if rank + self.holes >= size + length {
            2 * self.bicomponents.place(self.above[bottom as usize]) + 1
        } else {
            2 * (self.bicomponents.place(bottom) - (rank + 1 - size))
        }
    }

    /// For a vertex that hangs by a corridor which parts two rooms: its lowest vertex, and the ranks from the last
    /// of the lower room to the first of the upper one.
    pub(crate) fn ranks(&self, vertex: u32) -> Option<(u32, std::ops::RangeInclusive<u32>)> {
        let bottom = *self.bottom.get(vertex as usize).filter(|&&bottom| bottom != NONE)?;
        let size = self.bicomponents.size(bottom);
        let length = self.length[bottom as usize];
        (length + 2 > self.holes).then(|| (bottom, size.saturating_sub(2)..=size + length - self.holes))
    }

    /// The upper boundary of a class, unless it is the highest.
    pub(crate) fn boundary(&self, class: u32) -> Option<Boundary> {
        let vertex = self.bicomponents.order[class as usize / 2];
        (vertex != self.bicomponents.root())
            .then(|| Boundary { vertex, front: self.bicomponents.size(vertex) - class % 2 })
    }

    /// The classes that hold other kinds in `goal` than in `start`, from the lowest up.
    pub(crate) fn disturbed(&self, start: &[u32], goal: &[u32]) -> Vec<u32> {
        let contents = |position: &[u32]| {
            let classes = self.of(position);
            let pieces = classes.iter().zip(position).filter(|(_, kind)| **kind != NONE);
            let mut keys: Vec<u64> = pieces.map(|(&class, &kind)| u64::from(class) << 32 | u64::from(kind)).collect();
            keys.sort_unstable();
            keys
        };
        // A class has the same number of pieces in every position, so the two lists stay in step.
        let pairs = contents(start).into_iter().zip(contents(goal)).rev();
        let mut classes: Vec<u32> = pairs.filter(|(a, b)| a != b).map(|(key, _)| (key >> 32) as u32).collect();
        classes.dedup();
        classes
    }
}
