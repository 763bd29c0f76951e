//! The same board, rules and goal with another start.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Feature, Finite, LEFT, Label, Open, Piece, Point, Quota, Setting, TAKEN};
use crate::plain::Position;

/// What becomes of a piece that has left by its exit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gone {
    /// It is taken out. The last piece of all, or of a side that has turns, is kept if its exit has room.
    Dropped,
    /// It starts on its exit, where that has room.
    Kept,
}

impl Open {
    /// Piece `i` starts on `cells[i]`, and the order of turns at `turn`.
    pub fn restarted(&self, cells: &[Point], turn: usize) -> Open {
        let mut puzzle = self.clone();
        restart(&mut puzzle.setting, &mut puzzle.pieces, sorted_by_label(&self.setting, cells), turn);
        puzzle
    }
}

impl Finite {
    /// Piece `i` starts on `cells[i]`, and the order of turns at `turn`. No piece has come by a lane, or is in a run.
    ///
    /// A piece that was captured is taken out, unless the puzzle would be another without it.
    pub fn restarted(&self, cells: &[u32], turn: usize, gone: Gone) -> Finite {
        let mut puzzle = self.clone();
        if !self.setting.came_from.is_empty() {
            Arc::make_mut(&mut puzzle.setting).came_from.clear();
        }
        let mut cells = sorted_by_label(&self.setting, cells);
        if self.setting.has_exits() || self.setting.has_captures() {
            let starts = self.starts(&cells, gone);
            puzzle.retain(|piece| starts[piece].is_some());
            cells = sorted_by_label(&puzzle.setting, &starts.into_iter().flatten().collect::<Vec<_>>());
        }
        restart(&mut puzzle.setting, &mut puzzle.pieces, cells, turn);
        puzzle
    }

    /// The puzzle that is left in a position which `mover` has just brought about. No piece is in a run.
    ///
    /// The stops that are made are taken out, but for those at which a piece has yet to wait.
    pub fn continued(&self, position: &Position<u32>, mover: usize) -> Finite {
        let mut puzzle = self.clone();
        let labels = &mut Arc::make_mut(&mut puzzle.setting).labels;
        for label in labels.iter_mut().filter(|label| label.stops.is_some()) {
            let piece = label.pieces.start;
            let made = position.counters(piece).stops as usize;
            // Of a piece that has just moved, the stops that it made on its start are behind it.
            let passed = if piece == mover { label.stops_made(0, self.pieces[piece].start) as usize } else { 0 };
            let waits = label.stops()[passed..made].iter().any(|stop| stop.wait > 0) && !position.is_gone(self, piece);
            let first = if waits { passed } else { made };
            label.is_loaded = label.is_loaded_after(first as u32);
            label.stops = Some(Arc::from(&label.stops()[first..])).filter(|ahead: &Arc<[_]>| !ahead.is_empty());
        }
        let label = &mut labels[self.pieces[mover].label as usize];
        if label.pieces.clone().all(|piece| piece == mover || position.is_gone(self, piece)) {
            label.ready = 0;
        }
        let mut puzzle = puzzle.restarted(position.cells(), position.turn, Gone::Dropped);
        for (&cell, counters) in position.cells().iter().zip(&position.counters) {
            if let Some(from) = counters.came_from {
                Arc::make_mut(&mut puzzle.setting).came_from.insert(cell, from);
            }
        }
        puzzle
    }

    /// Whether a start on these cells keeps a piece of each side that has turns and pieces, be it only on its exit.
    pub fn has_every_side_on(&self, cells: &[u32]) -> bool {
        let starts = self.starts(&sorted_by_label(&self.setting, cells), Gone::Dropped);
        let present = (0..starts.len()).filter(|&piece| starts[piece].is_some());
        let sides: FxHashSet<u32> = present.map(|piece| self.label_of(piece).side).collect();
        let mut lost = self.setting.labels.iter().filter(|label| !sides.contains(&label.side));
        !lost.any(|label| self.setting.alternate.contains(&label.side))
    }

    /// The start of each piece that stays in the puzzle. The cells of each label rise.
    fn starts(&self, cells: &[u32], gone: Gone) -> Vec<Option<u32>> {
        let has_left = |piece: usize| self.label_of(piece).is_gone_at_once(cells[piece]);
        let start = |piece: usize| (cells[piece] != TAKEN && !has_left(piece)).then_some(cells[piece]);
        let mut starts: Vec<Option<u32>> = (0..cells.len()).map(start).collect();
        let leavers: Vec<usize> = (0..cells.len()).filter(|&piece| has_left(piece)).collect();
        self.put_on_exits(&leavers, gone, &mut starts);
        self.keep_for_goals(cells, &mut starts);
        // The count and the goals have their meaning only beside such a rule.
        for feature in [Feature::Pushes, Feature::Captures] {
            let has_rule = |&piece: &usize| self.setting.rule(self.pieces[piece].label).features().has(feature);
            let is_needed = feature == Feature::Captures || self.setting.count.is_per_push();
            if is_needed
                && !(0..cells.len()).filter(has_rule).any(|piece| starts[piece].is_some())
                && let Some(piece) = (0..cells.len()).find(has_rule)
            {
                starts[piece] = Some(if cells[piece] == TAKEN { TAKEN } else { LEFT });
            }
        }
        starts
    }

    /// No two pieces may start on one cell, so one that has left and stays in the puzzle needs a free place on its exit.
    fn put_on_exits(&self, leavers: &[usize], gone: Gone, starts: &mut [Option<u32>]) {
        let mut covered = FxHashSet::default();
        let mut sides = FxHashSet::default();
        for (piece, cell) in starts.iter().enumerate().filter_map(|(piece, cell)| Some((piece, (*cell)?))) {
            covered.extend(self.body(self.label_of(piece), cell));
            sides.insert(self.label_of(piece).side);
        }
        for takes_all in [false, gone == Gone::Kept] {
            for &piece in leavers {
                let label = self.label_of(piece);
                let is_last_of_side = self.setting.alternate.contains(&label.side) && !sides.contains(&label.side);
                if starts[piece].is_some() || !(takes_all || sides.is_empty() || is_last_of_side) {
                    continue;
                }
                let has_room = |&cell: &u32| {
                    let is_clear = !self.body(label, cell).any(|cell| covered.contains(&cell));
                    self.fits(label, cell) && is_clear && label.is_gone_at_once(cell)
                };
                starts[piece] = label.exit.iter().flat_map(|exit| exit.stands.iter().copied()).find(has_room);
                if let Some(cell) = starts[piece] {
                    covered.extend(self.body(label, cell));
                    sides.insert(label.side);
                }
            }
        }
    }

    /// Keeps the captured pieces that a goal has a place for, so that it cannot be met without them.
    fn keep_for_goals(&self, cells: &[u32], starts: &mut [Option<u32>]) {
        for piece in (0..cells.len()).filter(|&piece| cells[piece] == TAKEN) {
            if self.label_of(piece).exit.is_some() || self.targets_of(piece).any(|target| target.fixed().is_some()) {
                starts[piece] = Some(TAKEN);
            }
        }
        for quota in self.choices.iter().flat_map(|choice| &choice.quotas).chain(&self.setting.quotas) {
            let pieces = quota.labels.iter().flat_map(|&label| self.setting.labels[label as usize].pieces.clone());
            let dropped: Vec<usize> = pieces.clone().filter(|&piece| starts[piece].is_none()).collect();
            let lacking = (quota.left + dropped.len()).saturating_sub(pieces.count());
            dropped[..lacking].iter().for_each(|&piece| starts[piece] = Some(TAKEN));
        }
    }

    /// Takes out the other pieces, none of which has a fixed target, and the labels and rules that then have none.
    fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        if (0..self.pieces.len()).all(&is_kept) {
            return;
        }
        let old = self.setting.clone();
        let mut labels = Vec::<Label>::new();
        let mut rules = Vec::new();
        let mut pieces = Vec::new();
        for class in old.labels.chunk_by(|_, next| next.joins_class) {
            let first = labels.len();
            for label in class.iter().filter(|label| label.pieces.clone().any(&is_kept)) {
                let start = pieces.len();
                let kept = label.pieces.clone().filter(|&piece| is_kept(piece));
                pieces.extend(kept.map(|piece| Piece { label: labels.len() as u32, ..self.pieces[piece].clone() }));
                let rule = &old.rules[label.rule as usize];
                let number = rules.iter().position(|known| known == rule).unwrap_or(rules.len());
                if number == rules.len() {
                    rules.push(rule.clone());
                }
                let joins_class = labels.len() > first;
                labels.push(Label { rule: number as u32, joins_class, pieces: start..pieces.len(), ..label.clone() });
            }
        }
        let setting = Arc::make_mut(&mut self.setting);
        if labels.iter().all(|label| label.side == labels[0].side) {
            setting.no_attack = false;
            if setting.alternate.iter().all(|&side| side == labels[0].side) {
                setting.alternate.clear();
            }
        }
        setting.label_numbers = labels.iter().map(|label| label.name.clone()).zip(0..).collect();
        setting.labels = labels;
        setting.rules = rules;
        setting.quotas = renumbered(&old.quotas, &old, setting);
        for choice in &mut self.choices {
            let mut piece = 0..;
            choice.targets.retain(|_| piece.next().is_some_and(&is_kept));
            choice.quotas = renumbered(&choice.quotas, &old, setting);
        }
        self.pieces = pieces;
    }
}

/// Without the labels that are no more.
fn renumbered(quotas: &[Quota], old: &Setting, new: &Setting) -> Vec<Quota> {
    let quota = |quota: &Quota| {
        let labels: Vec<u32> = quota.labels.iter().filter_map(|&label| new.find_label(old.name(label))).collect();
        (!labels.is_empty()).then_some(Quota { labels, left: quota.left })
    };
    quotas.iter().filter_map(quota).collect()
}

fn sorted_by_label<C: Clone + Ord>(setting: &Setting, cells: &[C]) -> Vec<C> {
    let mut cells = cells.to_vec();
    setting.labels.iter().for_each(|label| cells[label.pieces.clone()].sort_unstable());
    cells
}

fn restart<C>(setting: &mut Arc<Setting>, pieces: &mut [Piece<C>], cells: Vec<C>, turn: usize) {
    pieces.iter_mut().zip(cells).for_each(|(piece, cell)| piece.start = cell);
    if !setting.alternate.is_empty() {
        Arc::make_mut(setting).alternate.rotate_left(turn);
    }
    if setting.open_run.is_some() {
        Arc::make_mut(setting).open_run = None;
    }
}
