//! The same board, rules and goal with another start.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Finite, Label, Open, Piece, Point, Setting};

/// What becomes of a piece that has left the board.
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
        restart(&mut puzzle.setting, &mut puzzle.pieces, cells.to_vec(), turn);
        puzzle
    }
}

impl Finite {
    /// Piece `i` starts on `cells[i]`, and the order of turns at `turn`. No piece has come by a lane.
    pub fn restarted(&self, cells: &[u32], turn: usize, gone: Gone) -> Finite {
        let mut puzzle = self.clone();
        if !self.setting.came_from.is_empty() {
            Arc::make_mut(&mut puzzle.setting).came_from.clear();
        }
        let mut cells = cells.to_vec();
        if self.setting.has_exits() {
            let starts = self.starts_with_exits(&cells, gone);
            puzzle.retain(|piece| starts[piece].is_some());
            cells = starts.into_iter().flatten().collect();
        }
        restart(&mut puzzle.setting, &mut puzzle.pieces, cells, turn);
        puzzle
    }

    /// Whether a start on these cells keeps a piece of each side that has turns and pieces, be it only on its exit.
    pub fn has_every_side_on(&self, cells: &[u32]) -> bool {
        let starts = self.starts_with_exits(cells, Gone::Dropped);
        let present = (0..starts.len()).filter(|&piece| starts[piece].is_some());
        let sides: FxHashSet<u32> = present.map(|piece| self.label_of(piece).side).collect();
        let mut lost = self.setting.labels.iter().filter(|label| !sides.contains(&label.side));
        !lost.any(|label| self.setting.alternate.contains(&label.side))
    }

    /// No two pieces may start on one cell, so one that is gone and stays in the puzzle needs a free place on its exit.
    fn starts_with_exits(&self, cells: &[u32], gone: Gone) -> Vec<Option<u32>> {
        let staying = |(piece, &cell): (usize, &u32)| (!self.label_of(piece).leaves_at(cell)).then_some(cell);
        let mut starts: Vec<Option<u32>> = cells.iter().enumerate().map(staying).collect();
        let (mut covered, mut sides) = (FxHashSet::default(), FxHashSet::default());
        for (piece, cell) in starts.iter().enumerate().filter_map(|(piece, cell)| Some((piece, (*cell)?))) {
            covered.extend(self.body(self.label_of(piece), cell));
            sides.insert(self.label_of(piece).side);
        }
        for takes_all in [false, gone == Gone::Kept] {
            for (piece, start) in starts.iter_mut().enumerate().filter(|(_, start)| start.is_none()) {
                let label = self.label_of(piece);
                let is_needed =
                    sides.is_empty() || (self.setting.alternate.contains(&label.side) && !sides.contains(&label.side));
                let has_room =
                    |&cell: &u32| self.fits(label, cell) && !self.body(label, cell).any(|cell| covered.contains(&cell));
                let stands = label.exit.iter().filter(|_| is_needed || takes_all).flat_map(|exit| exit.stands.iter());
                *start = stands.copied().find(has_room);
                if let Some(cell) = *start {
                    covered.extend(self.body(label, cell));
                    sides.insert(label.side);
                }
            }
        }
        starts
    }

    /// Takes out the other pieces, which all have an exit, and the labels and rules that then have none.
    fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        if (0..self.pieces.len()).all(&is_kept) {
            return;
        }
        let old = self.setting.clone();
        let (mut labels, mut rules, mut pieces) = (Vec::<Label>::new(), Vec::new(), Vec::new());
        for class in old.labels.chunk_by(|_, next| next.joins_class) {
            let first = labels.len();
            for label in class.iter().filter(|label| label.pieces.clone().any(&is_kept)) {
                let (start, own) = (pieces.len(), label.pieces.clone().filter(|&piece| is_kept(piece)));
                pieces.extend(own.map(|piece| Piece { label: labels.len() as u32, ..self.pieces[piece].clone() }));
                let rule = &old.rules[label.rule as usize];
                let number = rules.iter().position(|own| own == rule).unwrap_or(rules.len());
                rules.extend((number == rules.len()).then(|| rule.clone()));
                let joins_class = labels.len() > first;
                labels.push(Label { rule: number as u32, joins_class, pieces: start..pieces.len(), ..label.clone() });
            }
        }
        for choice in &mut self.choices {
            let mut piece = 0..;
            choice.targets.retain(|_| piece.next().is_some_and(&is_kept));
        }
        let setting = Arc::make_mut(&mut self.setting);
        if labels.iter().all(|label| label.side == labels[0].side) {
            setting.no_attack = false;
            if setting.alternate.iter().all(|&side| side == labels[0].side) {
                setting.alternate.clear();
            }
        }
        setting.label_numbers = labels.iter().map(|label| label.name.clone()).zip(0..).collect();
        (setting.labels, setting.rules, self.pieces) = (labels, rules, pieces);
    }
}

fn restart<C: Ord>(setting: &mut Arc<Setting>, pieces: &mut [Piece<C>], mut cells: Vec<C>, turn: usize) {
    setting.labels.iter().for_each(|label| cells[label.pieces.clone()].sort_unstable());
    pieces.iter_mut().zip(cells).for_each(|(piece, cell)| piece.start = cell);
    if !setting.alternate.is_empty() {
        let setting = Arc::make_mut(setting);
        setting.alternate.rotate_left(turn);
        setting.open_run = None;
    }
}
