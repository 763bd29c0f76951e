//! Breadth-first search for one piece on a finite board: the optimum, in time linear in the cells for each offset.
//!
//! A ride stops at a cell that an earlier layer reached, because that cell rides on by itself; so each cell
//! is crossed once in each direction. A glide stops at a cell that the same glide has crossed before.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::puzzle::{Finite, FiniteBoard, Gait, Grid, Motion, Step, features};
use fewest_portfolio::{Entry, Incumbent, Start, once};

pub const FLOOD: Entry = Entry {
    name: "flood",
    takes: features![Grid, Hex, Graph, Walls, Leaps, Rides, Glides, Jumps, SidedJumps, Mirrors, Toward, Runs, Zones],
    start: Start::Finite(|puzzle, _| {
        if puzzle.pieces.len() != 1 {
            return None;
        }
        once(true, |budget, incumbent| flood(puzzle, budget, incumbent))
    }),
};

/// Settles a puzzle of one piece that does not start on its goal.
fn flood(puzzle: &Finite, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let piece = &puzzle.pieces[0];
    let slots = puzzle.board.slots();
    let motions = puzzle.setting.rule(0).motions();
    let glides = motions.iter().filter(|motion| motion.gait.glides()).count();
    let mut memory = budget.reserve(4 * slots + (2 + glides) * slots / 8)?;
    let mut flood = Flood { parents: machine::zeroed(slots)?, reached: Bits::new(slots), next: Vec::new() };
    let mut settled = Bits::new(slots);
    let mut crossed = vec![Bits::new(slots); glides];
    let mut layer = Vec::new();
    let mut cells = 0;
    let mut ticker = budget.ticker();
    flood.reach(piece.start, piece.start);
    let goal = loop {
        std::mem::swap(&mut layer, &mut flood.next);
        if let Some(&goal) = layer.iter().find(|cell| piece.goal.admits(cell)) {
            break goal;
        }
        if layer.is_empty() {
            incumbent.prove_impossible("lone", Lone::Enclosed { piece: puzzle.board.name(piece.start).into(), cells });
            return Ok(());
        }
        cells += layer.len() as u64;
        for &cell in &layer {
            settled.insert(cell);
        }
        for from in layer.drain(..) {
            let known = flood.next.len();
            match &puzzle.board {
                FiniteBoard::Network(network) => {
                    for &to in network.graph.adjacent(from) {
                        flood.reach(from, to);
                    }
                }
                FiniteBoard::Grid(grid) => flood.spread(grid, motions, from, &settled, &mut crossed),
            }
            ticker.spend(1 + flood.next.len() - known)?;
        }
    };

    let parent = |cell: &u32| (*cell != piece.start).then(|| flood.parents[*cell as usize]);
    let distance = std::iter::successors(Some(goal), parent).count() - 1;
    if puzzle.setting.count.is_per_move() {
        incumbent.offer_bound("lone", distance as u64, Lone::Flood { distance: distance as u64 });
    }
    incumbent.plan_exists = true;
    memory.grow(distance * size_of::<Step>())?;
    let step = |to: u32| Some(Step { label: 0, from: parent(&to)?, to });
    let mut steps: Vec<Step> = std::iter::successors(step(goal), |last| step(last.from)).collect();
    steps.reverse();
    incumbent.offer_plan("lone", puzzle, steps);
    Ok(())
}

struct Flood {
    /// The cell from which each was reached.
    parents: Box<[u32]>,
    reached: Bits,
    next: Vec<u32>,
}

impl Flood {
    #[inline]
    fn reach(&mut self, from: u32, to: u32) {
        if self.reached.insert(to) {
            self.parents[to as usize] = from;
            self.next.push(to);
        }
    }

    #[inline]
    fn spread(&mut self, grid: &Grid, motions: &[Motion], from: u32, settled: &Bits, crossed: &mut [Bits]) {
        let mut crossed = crossed.iter_mut();
        for motion in motions {
            let next = |cell: &u32| grid.shift(*cell, motion.dx, motion.dy);
            let mut ray = std::iter::successors(next(&from), next);
            match motion.gait {
                Gait::Leap => {
                    if let Some(to) = next(&from) {
                        self.reach(from, to);
                    }
                }
                Gait::Ride | Gait::Drive => {
                    for to in ray.take_while(|&to| !settled.contains(to)) {
                        self.reach(from, to);
                    }
                }
                Gait::Glide => {
                    let crossed = crossed.next().expect("each glide has its own set");
                    // The glide's end, unless it meets a cell that the same glide has crossed.
                    if let Some(to) = ray.try_fold(from, |_, to| crossed.insert(to).then_some(to)) {
                        self.reach(from, to);
                    }
                }
                // These need another piece.
                Gait::GlideToPiece | Gait::Jump | Gait::JumpOther | Gait::Mirror | Gait::Push => {}
            }
        }
    }
}

#[derive(Clone)]
struct Bits(Vec<u64>);

impl Bits {
    fn new(len: usize) -> Bits {
        Bits(vec![0; len.div_ceil(64)])
    }

    #[inline]
    fn contains(&self, index: u32) -> bool {
        self.0[index as usize / 64] >> (index % 64) & 1 == 1
    }

    /// Says whether it was new.
    #[inline]
    fn insert(&mut self, index: u32) -> bool {
        let is_new = !self.contains(index);
        self.0[index as usize / 64] |= 1 << (index % 64);
        is_new
    }
}
