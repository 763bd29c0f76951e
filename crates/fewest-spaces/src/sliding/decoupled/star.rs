//! Splits a puzzle's pieces into the centre and the leaves, and lists each move with the cells that it sweeps.

use std::ops::BitOr;

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::bits_for;
use fewest_model::puzzle::Finite;

use super::cells::{Cells, Stand, Sweep, WORDS};
use super::leaf::Leaf;
use crate::sliding::placements::{Group, Merging, NOWHERE, Placements};

pub(super) const MOST_LEAVES: usize = 16;
/// A piece with more moves from one placement is in no lane.
const MOST_MOVES: usize = 32;

/// By leaf: the cells of its lane that are meant.
pub(super) type InLeaves = [u32; MOST_LEAVES];

/// A piece of the centre, and where a key holds its placement.
pub(super) struct Hub {
    first: u32,
    shift: u32,
    mask: u32,
}

impl Hub {
    /// What a placement of the piece adds to a key.
    #[inline]
    pub(super) fn bits(&self, placement: u32) -> u128 {
        u128::from(placement - self.first) << self.shift
    }
}

pub(in crate::sliding) struct Star<'a> {
    pub(super) placements: Placements<'a>,
    /// By placement.
    pub(super) stands: Vec<Stand>,
    /// By placement of the centre: its body, and then each of its sweeps.
    in_leaves: Vec<Vec<InLeaves>>,
    pub(super) centre: Vec<Hub>,
    pub(super) start: u128,
    pub(super) leaves: Vec<Leaf>,
}

impl<'a> Star<'a> {
    /// The goal must be met once each piece stands on a placement that it admits.
    pub(in crate::sliding) fn may_fit(puzzle: &Finite) -> bool {
        let is_uniform = |class: std::ops::Range<usize>| {
            let pieces = &puzzle.pieces[class];
            let are_fixed = pieces.iter().all(|piece| piece.goal.fixed().is_some());
            are_fixed || pieces.iter().all(|piece| piece.goal == pieces[0].goal)
        };
        puzzle.board.cell_count() <= 64 * WORDS && puzzle.setting.classes().all(is_uniform)
    }

    /// `None` unless there are two leaves or more.
    pub(in crate::sliding) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Option<Star<'a>>, Stop> {
        let placements = Placements::new(puzzle, Merging::Role, budget)?;
        let Some(stands) = stands(&placements) else { return Ok(None) };
        let lane = |group: &Group| {
            stands[group.placements.clone()].iter().map(|stand| stand.body).fold(Cells::default(), Cells::bitor)
        };
        let lanes: Vec<Cells> = placements.groups.iter().map(lane).collect();
        let starts = |group: usize| placements.starts(&placements.groups[group]);

        // A lane with a goal goes first: the prices of its states then guide the search.
        let mut order: Vec<usize> = (0..lanes.len()).collect();
        order.sort_by_key(|&group| starts(group).all(|start| placements.all[start as usize].left[0] == 0));
        let mut leaves = Vec::new();
        let mut taken = Vec::<Cells>::new();
        for lane in order.into_iter().map(|group| lanes[group]) {
            budget.check()?;
            if leaves.len() < MOST_LEAVES && lane.len() <= u32::BITS && !taken.iter().any(|other| other.meets(lane)) {
                let start = (0..lanes.len()).filter(|&group| lanes[group] == lane).flat_map(starts).collect();
                if let Some(leaf) = Leaf::new(&placements, &stands, lane, start) {
                    leaves.push(leaf);
                    taken.push(lane);
                }
            }
        }

        let in_leaf = |cells: Cells| std::array::from_fn(|leaf| taken.get(leaf).map_or(0, |&lane| cells.within(lane)));
        let mut centre = Vec::new();
        let mut start = 0;
        let mut shift = 0;
        let mut in_leaves = vec![Vec::new(); stands.len()];
        for number in (0..lanes.len()).filter(|&group| !taken.contains(&lanes[group])) {
            let range = placements.groups[number].placements.clone();
            let first = range.start as u32;
            let bits = bits_for(range.len());
            for placement in starts(number) {
                if shift + bits > u128::BITS {
                    return Ok(None);
                }
                let hub = Hub { first, shift, mask: (1 << bits) - 1 };
                start |= hub.bits(placement);
                centre.push(hub);
                shift += bits;
            }
            for (stand, list) in stands[range.clone()].iter().zip(&mut in_leaves[range]) {
                let swept = stand.sweeps.iter().map(|sweep| sweep.cells);
                *list = [stand.body].into_iter().chain(swept).map(in_leaf).collect();
            }
        }
        Ok((leaves.len() > 1).then_some(Star { placements, stands, in_leaves, centre, start, leaves }))
    }

    pub(super) fn unpack(&self, key: u128) -> impl Iterator<Item = usize> {
        self.centre.iter().map(move |hub| (hub.first + ((key >> hub.shift) as u32 & hub.mask)) as usize)
    }

    /// The least cost from a placement to a target.
    #[inline]
    pub(super) fn left(&self, placement: usize) -> u64 {
        self.placements.all[placement].left[0].into()
    }

    #[inline]
    pub(super) fn body_in_leaves(&self, placement: usize) -> &InLeaves {
        &self.in_leaves[placement][0]
    }

    #[inline]
    pub(super) fn sweep_in_leaves(&self, placement: usize, sweep: usize) -> &InLeaves {
        &self.in_leaves[placement][1 + sweep]
    }

    /// The cells that the centre covers.
    pub(super) fn blocked(&self, key: u128) -> InLeaves {
        let add = |all: InLeaves, placement: usize| {
            let body = self.body_in_leaves(placement);
            std::array::from_fn(|leaf| all[leaf] | body[leaf])
        };
        self.unpack(key).fold(InLeaves::default(), add)
    }
}

/// `None` if some piece has too many moves. No piece may glide.
fn stands(placements: &Placements<'_>) -> Option<Vec<Stand>> {
    let puzzle = placements.puzzle;
    let cells: Vec<u32> = puzzle.board.cells().collect();
    let mut stands = Vec::new();
    for group in &placements.groups {
        let body = |placement: u32| {
            let placement = &placements.all[placement as usize];
            let mut body = Cells::default();
            if placement.is_gone {
                return body;
            }
            for cell in puzzle.body(&puzzle.setting.labels[group.label as usize], placement.cell) {
                let number = cells.partition_point(|&other| other < cell);
                body.0[number / 64] |= 1 << (number % 64);
            }
            body
        };
        for from in group.placements.start as u32..group.placements.end as u32 {
            let mut sweeps = vec![Sweep { to: from, cells: body(from) }];
            let mut done = 0;
            while let Some(&via) = sweeps.get(done)
                && (done == 0 || puzzle.setting.count.joins_runs())
            {
                for (way, &first) in placements.links_of(via.to).iter().enumerate() {
                    let mut next = first;
                    let mut cells = via.cells;
                    while next != NOWHERE {
                        cells = cells | body(next);
                        let to = placements.all[next as usize].lands;
                        if !sweeps.iter().any(|known| known.to == to && known.cells & cells == known.cells) {
                            sweeps.push(Sweep { to, cells });
                        }
                        next = if way < group.slides.len() { placements.links_of(next)[way] } else { NOWHERE };
                    }
                }
                if sweeps.len() > 1 + MOST_MOVES {
                    return None;
                }
                done += 1;
            }
            let standing = sweeps.remove(0);
            stands.push(Stand { body: standing.cells, sweeps });
        }
    }
    Some(stands)
}
