//! The space of the beams where pieces are captured: one hop at a time, so that a layer's positions are equally full.
//!
//! A state is a position, and the piece that may go on with its chain. Its rank is no lower bound. It prefers pieces
//! that keep together near the middle and the goal, on all colours alike, since any that is left behind is lost.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use fewest_search::{Key, Space, Successors};

use crate::game::Hop;
use crate::regions;
use crate::set::{Bits, Set, size};
use crate::tables::Tables;

/// The parts of a rank. They were chosen on the English, French and Wiegleb boards, squares and triangles.
const PIECE: u64 = 120;
const PER_SQUARED_DISTANCE: f64 = 2.0;
const PER_NEIGHBOUR: u64 = 4;
const MOST_NEIGHBOURS: u64 = 8;
const ALONE: u64 = 50;
const PER_SQUARED_COLOUR: u64 = 6;

/// The work for each hop, and for each piece of the position that it leads to.
const PER_HOP: usize = 60;
const PER_PIECE: usize = 5;

#[derive(Clone)]
pub struct Clearing<'a, B> {
    tables: &'a Tables<B>,
    /// The cost of a move. The lower it is, the sooner the beam has a plan, and the longer that is.
    move_cost: u64,
    cells: Vec<Cell<B>>,
    regions: Vec<B>,
    colours: Vec<B>,
}

#[derive(Clone)]
struct Cell<B> {
    weight: u64,
    /// The cells that a piece here can jump over, or be jumped from.
    neighbours: B,
    singles: Vec<Hop>,
    links: Vec<Hop>,
}

impl<'a, B: Bits> Clearing<'a, B> {
    pub fn new(tables: &'a Tables<B>, move_cost: u64) -> Clearing<'a, B> {
        let game = &tables.game;
        let cell = |cell: usize| {
            let spread = |set: Set| {
                set.cells().map(|other| game.squared_distance(cell, other)).sum::<f64>() / size(set).max(1) as f64
            };
            let leaving = |hops: &[Hop]| hops.iter().copied().filter(|hop| hop.from == cell).collect();
            let pairs = game.hops().map(|hop| Set::only(hop.from) | hop.hurdle()).filter(|pair| pair.has(cell));
            Cell {
                weight: PIECE + (PER_SQUARED_DISTANCE * (spread(game.last_cells()) + spread(game.start))) as u64,
                neighbours: B::narrowed(pairs.fold(0, |cells, pair| cells | pair) & !Set::only(cell)),
                singles: leaving(&game.singles),
                links: leaving(&game.links),
            }
        };
        Clearing {
            tables,
            move_cost,
            cells: (0..game.cells()).map(cell).collect(),
            regions: regions::packing(game, &tables.symmetries).into_iter().map(B::narrowed).collect(),
            colours: game.colours().into_iter().map(B::narrowed).collect(),
        }
    }

    fn rank(&self, position: B) -> u64 {
        let of_piece = |cell: usize| {
            let Cell { weight, neighbours, .. } = self.cells[cell];
            match u64::from((position & neighbours).size()) {
                0 => weight + ALONE,
                count => weight - PER_NEIGHBOUR * count.min(MOST_NEIGHBOURS),
            }
        };
        let full_regions = self.regions.iter().filter(|&&region| position.includes(region)).count() as u64;
        let unevenness: u64 = self.colours.iter().map(|&colour| u64::from((position & colour).size()).pow(2)).sum();
        position.cells().map(of_piece).sum::<u64>() + self.move_cost * full_regions + PER_SQUARED_COLOUR * unevenness
    }

    /// `runner` is the cell of the piece that has just made a link.
    fn add(&self, position: B, runner: Option<usize>, cost: u64, next: &mut Successors) {
        if self.tables.forward.stock(position).is_none() {
            return;
        }
        let runner = runner.filter(|&cell| self.cells[cell].links.iter().any(|link| is_open(link, position)));
        let [position, mut marks] = self.tables.canon.marked(position, runner.map_or(B::NONE, B::only));
        let rank = match runner {
            _ if self.tables.is_goal(position) => 0,
            Some(_) => self.rank(position),
            None => self.rank(position) + self.move_cost / 2,
        };
        let [low, high] = position.words();
        let mut key = [low, high, 0];
        key[B::WORDS] = runner_word(marks.pop());
        next.add_with(&key[..=B::WORDS], cost, rank);
    }
}

fn is_open<B: Bits>(hop: &Hop, position: B) -> bool {
    hop.over.is_none_or(|over| position.has(over)) && !position.has(hop.to)
}

/// The last word of a key.
fn runner_word(runner: Option<usize>) -> u64 {
    runner.map_or(0, |cell| cell as u64 + 1)
}

impl<B: Bits> Space for Clearing<'_, B> {
    fn words(&self) -> usize {
        B::WORDS + 1
    }

    fn start(&mut self) -> Key {
        let mut key = B::narrowed(self.tables.game.start).key();
        key.push(runner_word(None));
        key
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let position = B::read(key);
        let after = |hop: &Hop| position ^ B::narrowed(hop.changed());
        let mut hops = 1;
        for from in position.cells() {
            for single in self.cells[from].singles.iter().filter(|single| is_open(single, position)) {
                self.add(after(single), None, self.move_cost, next);
                hops += 1;
            }
            let cost = if key[B::WORDS] == runner_word(Some(from)) { 0 } else { self.move_cost };
            for link in self.cells[from].links.iter().filter(|link| is_open(link, position)) {
                self.add(after(link), Some(link.to), cost, next);
                hops += 1;
            }
        }
        meter.spend(hops * (PER_HOP + PER_PIECE * position.size() as usize))
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.tables.is_goal(B::read(key))
    }

    fn has_costs(&self) -> bool {
        true
    }
}
