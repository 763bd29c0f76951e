//! Where each piece can stand on the empty board, and which of those *placements* one offset joins.
//!
//! Interchangeable pieces that can reach the same placements form a *group*. Cars in different lanes are so told
//! apart, and each needs only the bits for a place in its lane.

use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::puzzle::{Feature, Finite, Gait};
use rustc_hash::FxHashMap;

use super::mobility::Mobility;
use crate::tokens::space::Way;

pub(super) const NOWHERE: u32 = u32::MAX;

/// Which pieces a position does not tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Merging {
    /// Those of one class, as `explore` counts.
    Class,
    /// Also those that move alike and have the same loose targets.
    Role,
}

#[derive(Clone, Default)]
pub(super) struct Placement {
    pub(super) cell: u32,
    /// What a piece that arrives here becomes: this placement, or on an exit the one that stands for "gone".
    pub(super) lands: u32,
    pub(super) is_gone: bool,
    /// Into [`Placements::links`]: one for each of the group's slides, perhaps [`NOWHERE`], and then the leaps.
    pub(super) links: Range<u32>,
    /// By [`Way`]: the least cost to a target, and from a start, if other pieces only ever help. [`NOWHERE`] if there
    /// is no way.
    pub(super) left: [u32; 2],
    /// Bit `g % 64` is set if goal `g` lets a piece of the group end here.
    pub(super) goals: u64,
}

pub(super) struct Group {
    pub(super) label: u32,
    /// In the order of their cells.
    pub(super) placements: Range<usize>,
    /// Into [`Placements::pieces`].
    pub(super) pieces: Range<usize>,
    pub(super) slides: Vec<Gait>,
}

/// A piece of a group.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its number in the puzzle.
    pub(super) piece: usize,
    /// The placement on which it starts.
    pub(super) start: u32,
}

pub(super) struct Placements<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) all: Vec<Placement>,
    pub(super) links: Vec<u32>,
    pub(super) groups: Vec<Group>,
    /// By group. The starts of a group rise.
    pub(super) pieces: Vec<Member>,
    /// Whether every move can be taken back.
    pub(super) is_reversible: bool,
    pub(super) memory: Reservation,
}

/// The pieces of each class.
fn classes(puzzle: &Finite, merging: Merging) -> Vec<Vec<usize>> {
    let mut classes = Vec::<Vec<usize>>::new();
    let mut by_role = FxHashMap::default();
    for class in puzzle.setting.classes() {
        // Fixed targets come first in a class, so its first piece shows whether it has any.
        let targets: Vec<_> = puzzle.targets_of(class.start).collect();
        let may_merge = merging == Merging::Role && targets.iter().all(|target| target.fixed().is_none());
        let mut number = classes.len();
        if may_merge {
            let role = (puzzle.label_of(class.start).mobility(), targets);
            number = *by_role.entry(role).or_insert(number);
        }
        if number == classes.len() {
            classes.push(Vec::new());
        }
        classes[number].extend(class);
    }
    classes
}

impl<'a> Placements<'a> {
    pub(super) fn new(puzzle: &'a Finite, merging: Merging, budget: &Budget) -> Result<Placements<'a>, Stop> {
        use Feature::{Exits, Glides, GlidesToPieces, OneWay, Toward};
        let features = puzzle.features();
        let mut placements = Placements {
            puzzle,
            all: Vec::new(),
            links: Vec::new(),
            groups: Vec::new(),
            pieces: Vec::new(),
            is_reversible: ![Exits, Glides, GlidesToPieces, OneWay, Toward]
                .into_iter()
                .any(|feature| features.has(feature)),
            memory: budget.reserve(16 * puzzle.board.slots())?,
        };
        let mut numbers = vec![NOWHERE; puzzle.board.slots()];
        let mut ticker = budget.ticker();
        for class in classes(puzzle, merging) {
            let mobility = Mobility::new(puzzle, puzzle.pieces[class[0]].label);
            let mut waiting = class.clone();
            while let Some(&first) = waiting.first() {
                ticker.spend(waiting.len())?;
                let cells = mobility.component(puzzle.pieces[first].start, &mut numbers, &mut ticker)?;
                let is_in_component = |piece: &mut usize| numbers[puzzle.pieces[*piece].start as usize] != NOWHERE;
                let pieces: Vec<usize> = waiting.extract_if(.., is_in_component).collect();
                placements.add_group(&mobility, &cells, &pieces, &mut numbers, &mut ticker)?;
                placements.mark_targets(&class, &numbers, &mut ticker)?;
                placements.measure(Way::Forward, &mobility, &numbers, &mut ticker)?;
                placements.measure(Way::Backward, &mobility, &numbers, &mut ticker)?;
                cells.iter().for_each(|&cell| numbers[cell as usize] = NOWHERE);
            }
        }
        Ok(placements)
    }

    /// Leaves the placement of each of `cells` in `numbers`.
    fn add_group(
        &mut self,
        mobility: &Mobility<'_>,
        cells: &[u32],
        pieces: &[usize],
        numbers: &mut [u32],
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Stop> {
        let label = mobility.label;
        let first_placement = self.all.len();
        let first_link = self.links.len();
        self.memory.grow(2 * cells.len() * size_of::<Placement>())?;
        let gone = (first_placement + cells.len()) as u32;
        for (number, &cell) in (first_placement as u32..).zip(cells) {
            numbers[cell as usize] = number;
        }
        for &cell in cells {
            ticker.spend(mobility.ticks_per_cell())?;
            let start = self.links.len() as u32;
            let slides = mobility.slides.iter().map(|motion| mobility.shift(cell, motion, Way::Forward));
            let ahead = slides.chain(mobility.leaps(cell, Way::Forward).map(Some));
            self.links.extend(ahead.map(|next| next.map_or(NOWHERE, |next| numbers[next as usize])));
            let lands = if label.leaves_at(cell) { gone } else { numbers[cell as usize] };
            self.all.push(Placement { cell, lands, links: start..self.links.len() as u32, ..Placement::default() });
        }
        self.memory.grow(8 * (self.links.len() - first_link))?;
        if let Some(&cell) = label.exit.as_ref().and_then(|exit| exit.stands.first()) {
            self.all.push(Placement { cell, lands: gone, is_gone: true, goals: u64::MAX, ..Placement::default() });
        }
        let start = |piece: usize| self.all[numbers[self.puzzle.pieces[piece].start as usize] as usize].lands;
        let mut members: Vec<Member> = pieces.iter().map(|&piece| Member { piece, start: start(piece) }).collect();
        members.sort_unstable_by_key(|member| member.start);
        self.groups.push(Group {
            label: self.puzzle.pieces[pieces[0]].label,
            placements: first_placement..self.all.len(),
            pieces: self.pieces.len()..self.pieces.len() + pieces.len(),
            slides: mobility.slides.iter().map(|motion| motion.gait).collect(),
        });
        self.pieces.extend(members);
        Ok(())
    }

    /// Sets `goals` in the last group, whose pieces may meet any target of their class.
    fn mark_targets(&mut self, class: &[usize], numbers: &[u32], ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let mut everywhere = 0;
        for (goal, target) in class.iter().flat_map(|&piece| self.puzzle.targets_of(piece).enumerate()) {
            ticker.spend(target.cells().map_or(1, <[u32]>::len))?;
            let bit = 1 << (goal % 64);
            let Some(cells) = target.cells() else {
                everywhere |= bit;
                continue;
            };
            for &cell in cells {
                if let Some(placement) = self.all.get_mut(numbers[cell as usize] as usize) {
                    placement.goals |= bit;
                }
            }
        }
        let group = &self.groups[self.groups.len() - 1];
        self.all[group.placements.clone()].iter_mut().for_each(|placement| placement.goals |= everywhere);
        Ok(())
    }

    /// Sets `left` in the last group for a search that goes this way, by breadth-first search from its other end.
    ///
    /// A slide may stop anywhere.
    fn measure(
        &mut self,
        way: Way,
        mobility: &Mobility<'_>,
        numbers: &[u32],
        ticker: &mut Ticker<'_>,
    ) -> Result<(), Stop> {
        let group = &self.groups[self.groups.len() - 1];
        let mut queue: Vec<usize> = match way {
            Way::Forward => group.placements.clone().filter(|&number| self.all[number].goals != 0).collect(),
            Way::Backward => self.starts(group).map(|start| start as usize).collect(),
        };
        let end = way as usize;
        self.all[group.placements.clone()].iter_mut().for_each(|placement| placement.left[end] = NOWHERE);
        queue.iter().for_each(|&number| self.all[number].left[end] = 0);
        if queue.len() >= group.placements.len() {
            return Ok(());
        }
        let mut done = 0;
        while let Some(&number) = queue.get(done) {
            done += 1;
            ticker.spend(mobility.ticks_per_cell())?;
            let Placement { cell, left, is_gone, .. } = self.all[number];
            if is_gone {
                continue;
            }
            let cost = if self.puzzle.setting.count.joins_runs() { 1 } else { left[end] + 1 };
            // Returns the cell's distance.
            let mut reach = |cell: u32| {
                let number = numbers[cell as usize] as usize;
                let distance = &mut self.all[number].left[end];
                if *distance == NOWHERE {
                    *distance = cost;
                    queue.push(number);
                }
                *distance
            };
            for next in mobility.leaps(cell, way.opposite()) {
                reach(next);
            }
            for motion in &mobility.slides {
                let mut last = cell;
                while let Some(next) = mobility.shift(last, motion, way.opposite()) {
                    ticker.spend(mobility.ticks_per_shift())?;
                    // Beyond a nearer cell, the slide from that cell goes on.
                    if reach(next) != cost {
                        break;
                    }
                    last = next;
                }
            }
        }
        Ok(())
    }

    /// The placements on which a group's pieces start.
    pub(super) fn starts(&self, group: &Group) -> impl Iterator<Item = u32> {
        self.pieces[group.pieces.clone()].iter().map(|member| member.start)
    }

    #[inline(always)]
    pub(super) fn links_of(&self, placement: u32) -> &[u32] {
        let Range { start, end } = self.all[placement as usize].links;
        &self.links[start as usize..end as usize]
    }
}
