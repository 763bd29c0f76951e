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
    pub(super) first: u32,
    pub(super) shift: u32,
    pub(super) mask: u32,
}

pub(in crate::sliding) struct Star<'a> {
    pub(super) placements: Placements<'a>,
    /// By placement.
    pub(super) stands: Vec<Stand>,
    /// By placement of the centre: its body, and then each of its sweeps.
    pub(super) in_leaves: Vec<Vec<InLeaves>>,
    pub(super) centre: Vec<Hub>,
    pub(super) start: u128,
    pub(super) leaves: Vec<Leaf>,
}

impl<'a> Star<'a> {
    /// The goal must be met once each piece stands on a placement that it admits.
    pub(in crate::sliding) fn may_fit(puzzle: &Finite) -> bool {
        let is_uniform = |class: std::ops::Range<usize>| {
            let pieces = &puzzle.pieces[class];
            pieces.iter().all(|own| own.goal.fixed().is_some()) || pieces.iter().all(|own| own.goal == pieces[0].goal)
        };
        puzzle.board.cell_count() <= 64 * WORDS && puzzle.setting.classes().all(is_uniform)
    }

    /// `None` unless there are two leaves or more.
    pub(in crate::sliding) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Option<Star<'a>>, Stop> {
        let placements = Placements::new(puzzle, Merging::Role, budget)?;
        let Some(stands) = stands(&placements) else { return Ok(None) };
        let lane = |group: &Group| {
            stands[group.placements.clone()].iter().map(|own| own.body).fold(Cells::default(), Cells::bitor)
        };
        let lanes: Vec<Cells> = placements.groups.iter().map(lane).collect();
        let starts = |group: usize| placements.pieces[placements.groups[group].pieces.clone()].iter().map(|own| own.1);

        // A lane with a goal goes first: the prices of its states then guide the search.
        let mut order: Vec<usize> = (0..lanes.len()).collect();
        order.sort_by_key(|&group| starts(group).all(|start| placements.all[start as usize].left[0] == 0));
        let (mut leaves, mut taken) = (Vec::new(), Vec::<Cells>::new());
        for lane in order.into_iter().map(|group| lanes[group]) {
            budget.check()?;
            if leaves.len() < MOST_LEAVES && lane.len() <= u32::BITS && !taken.iter().any(|other| other.meets(lane)) {
                let own = (0..lanes.len()).filter(|&group| lanes[group] == lane).flat_map(starts).collect();
                if let Some(leaf) = Leaf::new(&placements, &stands, lane, own) {
                    leaves.push(leaf);
                    taken.push(lane);
                }
            }
        }

        let in_leaf = |cells: Cells| std::array::from_fn(|leaf| taken.get(leaf).map_or(0, |&lane| cells.within(lane)));
        let (mut centre, mut start, mut shift, mut in_leaves) = (Vec::new(), 0, 0, vec![Vec::new(); stands.len()]);
        for number in (0..lanes.len()).filter(|&group| !taken.contains(&lanes[group])) {
            let own = placements.groups[number].placements.clone();
            let (first, bits) = (own.start as u32, bits_for(own.len()));
            for placement in starts(number) {
                if shift + bits > u128::BITS {
                    return Ok(None);
                }
                centre.push(Hub { first, shift, mask: (1 << bits) - 1 });
                (start, shift) = (start | u128::from(placement - first) << shift, shift + bits);
            }
            for (stand, list) in stands[own.clone()].iter().zip(&mut in_leaves[own]) {
                *list = [stand.body].into_iter().chain(stand.sweeps.iter().map(|own| own.cells)).map(in_leaf).collect();
            }
        }
        Ok((leaves.len() > 1).then_some(Star { placements, stands, in_leaves, centre, start, leaves }))
    }

    pub(super) fn unpack(&self, key: u128) -> impl Iterator<Item = usize> {
        self.centre.iter().map(move |hub| (hub.first + ((key >> hub.shift) as u32 & hub.mask)) as usize)
    }

    /// The cells that the centre covers.
    pub(super) fn blocked(&self, key: u128) -> InLeaves {
        let add = |all: InLeaves, own: usize| std::array::from_fn(|leaf| all[leaf] | self.in_leaves[own][0][leaf]);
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
            let (own, mut body) = (&placements.all[placement as usize], Cells::default());
            for cell in puzzle.body(&puzzle.setting.labels[group.label as usize], own.cell).filter(|_| !own.is_gone) {
                let number = cells.partition_point(|&other| other < cell);
                body.0[number / 64] |= 1 << (number % 64);
            }
            body
        };
        for from in group.placements.start as u32..group.placements.end as u32 {
            let (mut sweeps, mut done) = (vec![Sweep { to: from, cells: body(from) }], 0);
            while let Some(&via) = sweeps.get(done).filter(|_| done == 0 || puzzle.setting.count.joins_runs()) {
                for (way, &first) in placements.links_of(via.to).iter().enumerate() {
                    let (mut next, mut cells) = (first, via.cells);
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
            stands.push(Stand { body: sweeps.remove(0).cells, sweeps });
        }
    }
    Some(stands)
}
