//! Where each piece can stand on the empty board, and which of those *placements* one offset joins.
//!
//! Interchangeable pieces that can reach the same placements form a *group*. Cars in different lanes are so told
//! apart, and each needs only the bits for a place in its lane.

use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::puzzle::{Feature, Finite, FiniteBoard, Gait, Label, Motion};
use rustc_hash::FxHashMap;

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
    /// The least cost to a target, and from a start, if other pieces only ever help. [`NOWHERE`] if there is no way.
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

pub(super) struct Placements<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) all: Vec<Placement>,
    pub(super) links: Vec<u32>,
    pub(super) groups: Vec<Group>,
    /// The puzzle's pieces, by group, each with its start. The starts of a group rise.
    pub(super) pieces: Vec<(usize, u32)>,
    /// Whether every move can be taken back.
    pub(super) is_reversible: bool,
    pub(super) memory: Reservation,
}

fn classes(puzzle: &Finite, merging: Merging) -> Vec<Vec<usize>> {
    let (mut classes, mut roles) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for class in puzzle.setting.classes() {
        // Fixed targets come first in a class, so its first piece shows whether it has any.
        let targets: Vec<_> = puzzle.targets_of(class.start).collect();
        let number = match merging == Merging::Role && targets.iter().all(|target| target.fixed().is_none()) {
            true => *roles.entry((puzzle.label_of(class.start).mobility(), targets)).or_insert(classes.len()),
            false => classes.len(),
        };
        classes.resize(classes.len().max(number + 1), Vec::new());
        classes[number].extend(class);
    }
    classes
}

/// One label's moves on the empty board.
struct Mobility<'a> {
    puzzle: &'a Finite,
    label: &'a Label,
    slides: Vec<Motion>,
    leaps: Vec<Motion>,
}

impl<'a> Mobility<'a> {
    fn new(puzzle: &'a Finite, label: u32) -> Mobility<'a> {
        let motions = if puzzle.board.grid().is_some() { puzzle.setting.rule(label).motions() } else { &[] };
        let label = &puzzle.setting.labels[label as usize];
        // Within a run a ride is as good as its steps, unless it passes over an exit.
        let is_stepwise = puzzle.setting.count.joins_runs() && label.exit.is_none();
        let (leaps, slides) = motions.iter().partition(|own| own.gait.leaps() || (is_stepwise && own.gait.rides()));
        Mobility { puzzle, label, slides, leaps }
    }

    /// `sign` is 1 for forwards, and -1 for backwards.
    fn shift(&self, cell: u32, motion: &Motion, sign: i32) -> Option<u32> {
        self.puzzle.shift(self.puzzle.board.grid()?, self.label, cell, sign * motion.dx, sign * motion.dy)
    }

    fn leaps(&self, cell: u32, sign: i32) -> impl Iterator<Item = u32> {
        let lanes = match &self.puzzle.board {
            _ if self.puzzle.setting.rules[self.label.rule as usize].is_still() => &[],
            FiniteBoard::Network(network) if sign > 0 => network.successors(cell),
            FiniteBoard::Network(network) => network.predecessors(cell),
            FiniteBoard::Grid(_) => &[],
        };
        let lanes = lanes.iter().copied().filter(|&cell| self.label.may_enter(cell));
        lanes.chain(self.leaps.iter().filter_map(move |motion| self.shift(cell, motion, sign)))
    }

    /// The cells that offsets join to `start`, in either direction, sorted. It marks each in `numbers`.
    fn component(&self, start: u32, numbers: &mut [u32], ticker: &mut Ticker<'_>) -> Result<Vec<u32>, Stop> {
        let (mut cells, mut done) = (vec![start], 0);
        numbers[start as usize] = 0;
        while let Some(&cell) = cells.get(done) {
            for sign in [1, -1] {
                let slides = self.slides.iter().filter_map(|motion| self.shift(cell, motion, sign));
                for next in self.leaps(cell, sign).chain(slides) {
                    ticker.tick()?;
                    if std::mem::replace(&mut numbers[next as usize], 0) == NOWHERE {
                        cells.push(next);
                    }
                }
            }
            done += 1;
        }
        cells.sort_unstable();
        Ok(cells)
    }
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
            is_reversible: ![Exits, Glides, GlidesToPieces, OneWay, Toward].into_iter().any(|own| features.has(own)),
            memory: budget.reserve(16 * puzzle.board.slots())?,
        };
        let (mut numbers, mut ticker) = (vec![NOWHERE; puzzle.board.slots()], budget.ticker());
        for class in classes(puzzle, merging) {
            let (mobility, mut waiting) = (Mobility::new(puzzle, puzzle.pieces[class[0]].label), class.clone());
            while let Some(&first) = waiting.first() {
                let cells = mobility.component(puzzle.pieces[first].start, &mut numbers, &mut ticker)?;
                let own = waiting.extract_if(.., |piece| numbers[puzzle.pieces[*piece].start as usize] != NOWHERE);
                let own: Vec<usize> = own.collect();
                placements.add_group(&mobility, &cells, &own, &mut numbers)?;
                placements.mark_targets(&class, &numbers, &mut ticker)?;
                placements.measure(&mobility, &numbers, &mut ticker)?;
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
        own: &[usize],
        numbers: &mut [u32],
    ) -> Result<(), Stop> {
        let (first, label, links) = (self.all.len(), mobility.label, self.links.len());
        self.memory.grow(2 * cells.len() * size_of::<Placement>())?;
        let gone = (first + cells.len()) as u32;
        (first as u32..).zip(cells).for_each(|(number, &cell)| numbers[cell as usize] = number);
        for &cell in cells {
            let start = self.links.len() as u32;
            let slides = mobility.slides.iter().map(|motion| mobility.shift(cell, motion, 1));
            let ahead = slides.chain(mobility.leaps(cell, 1).map(Some));
            self.links.extend(ahead.map(|next| next.map_or(NOWHERE, |next| numbers[next as usize])));
            let lands = if label.leaves_at(cell) { gone } else { numbers[cell as usize] };
            self.all.push(Placement { cell, lands, links: start..self.links.len() as u32, ..Placement::default() });
        }
        self.memory.grow(8 * (self.links.len() - links))?;
        if let Some(&cell) = label.exit.as_ref().and_then(|exit| exit.stands.first()) {
            self.all.push(Placement { cell, lands: gone, is_gone: true, goals: u64::MAX, ..Placement::default() });
        }
        let start = |piece: usize| self.all[numbers[self.puzzle.pieces[piece].start as usize] as usize].lands;
        let mut pieces: Vec<(usize, u32)> = own.iter().map(|&piece| (piece, start(piece))).collect();
        pieces.sort_unstable_by_key(|&(_, start)| start);
        self.groups.push(Group {
            label: self.puzzle.pieces[own[0]].label,
            placements: first..self.all.len(),
            pieces: self.pieces.len()..self.pieces.len() + own.len(),
            slides: mobility.slides.iter().map(|motion| motion.gait).collect(),
        });
        self.pieces.extend(pieces);
        Ok(())
    }

    /// Sets `goals` in the last group, whose pieces may meet any target of their class.
    fn mark_targets(&mut self, class: &[usize], numbers: &[u32], ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let mut everywhere = 0;
        for (goal, target) in class.iter().flat_map(|&piece| self.puzzle.targets_of(piece).enumerate()) {
            let bit = 1 << (goal % 64);
            everywhere |= if target.cells().is_none() { bit } else { 0 };
            for &cell in target.cells().unwrap_or_default() {
                ticker.tick()?;
                if let Some(placement) = self.all.get_mut(numbers[cell as usize] as usize) {
                    placement.goals |= bit;
                }
            }
        }
        let own = self.groups[self.groups.len() - 1].placements.clone();
        self.all[own].iter_mut().for_each(|placement| placement.goals |= everywhere);
        Ok(())
    }

    /// Sets `left` in the last group, by breadth-first search in which a slide may stop anywhere.
    fn measure(&mut self, mobility: &Mobility<'_>, numbers: &[u32], ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let group = &self.groups[self.groups.len() - 1];
        let targets = group.placements.clone().filter(|&number| self.all[number].goals != 0).collect();
        let starts = self.pieces[group.pieces.clone()].iter().map(|&(_, start)| start as usize).collect();
        for (end, sign, mut queue) in [(0, -1, targets), (1, 1, starts)] as [(usize, i32, Vec<usize>); 2] {
            self.all[group.placements.clone()].iter_mut().for_each(|placement| placement.left[end] = NOWHERE);
            queue.iter().for_each(|&number| self.all[number].left[end] = 0);
            let (mut done, seeds) = (0, queue.len());
            while let Some(&number) = queue.get(done).filter(|_| seeds < group.placements.len()) {
                let Placement { cell, left, is_gone, .. } = self.all[number];
                let cost = if self.puzzle.setting.count.joins_runs() { 1 } else { left[end] + 1 };
                // Says whether a slide must go on: beyond a nearer cell, that cell's own slide does.
                let mut reach = |cell: u32| {
                    let known = &mut self.all[numbers[cell as usize] as usize].left[end];
                    if *known == NOWHERE {
                        *known = cost;
                        queue.push(numbers[cell as usize] as usize);
                    }
                    *known == cost
                };
                if !is_gone {
                    mobility.leaps(cell, sign).for_each(|next| _ = reach(next));
                    for motion in &mobility.slides {
                        let next = |cell: &u32| mobility.shift(*cell, motion, sign);
                        ticker
                            .spend(std::iter::successors(next(&cell), next).take_while(|&cell| reach(cell)).count())?;
                    }
                }
                ticker.tick()?;
                done += 1;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn links_of(&self, placement: u32) -> &[u32] {
        let Range { start, end } = self.all[placement as usize].links;
        &self.links[start as usize..end as usize]
    }
}
