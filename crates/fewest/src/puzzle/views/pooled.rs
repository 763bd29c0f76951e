//! Labels that only name their pieces: when all may take the same goals, they are one label.

use std::sync::Arc;

use crate::puzzle::{Finite, Label, Piece, Setting, Target};

impl Finite {
    /// The same puzzle with one label, if its labels differ in nothing but their names. Pieces keep their order.
    pub(crate) fn pooled(&self) -> Option<Finite> {
        let setting = &*self.setting;
        let Target::Within(cells) = &self.pieces[0].goal else { return None };
        let shares =
            |piece: &Piece<u32>| matches!(&piece.goal, Target::Within(own) if Arc::ptr_eq(own, cells) || own == cells);
        let alike = setting.labels.len() > 1 && setting.rules.len() == 1 && setting.is_unconditional();
        if !alike || setting.rules[0].sees_sides() || cells.len() < self.pieces.len() || !self.pieces.iter().all(shares)
        {
            return None;
        }
        let goal = |index: usize| {
            if cells.len() == self.pieces.len() { Target::At(cells[index]) } else { Target::Within(cells.clone()) }
        };
        let pieces = self.pieces.iter().enumerate().map(|(index, piece)| Piece {
            label: 0,
            start: piece.start,
            goal: goal(index),
        });
        let name: Arc<str> = "piece".into();
        let setting = Setting {
            labels: vec![Label { name: name.clone(), rule: 0, side: 0, pieces: 0..self.pieces.len() }],
            label_numbers: [(name, 0)].into_iter().collect(),
            ..setting.clone()
        };
        Some(Finite { setting: setting.into(), board: self.board.clone(), pieces: pieces.collect() })
    }
}
