//! Labels that only name their pieces: when all may take the same goals, they are one label.

use std::sync::Arc;

use crate::puzzle::{Features, Finite, Label, Piece, Setting, Target, features};

impl Finite {
    /// The same puzzle with one label, if its labels differ in nothing but their names.
    pub fn pooled(&self) -> Option<Finite> {
        const TAKES: Features = features![
            Grid,
            Hex,
            Graph,
            OneWay,
            Walls,
            GlidesToPieces,
            Length,
            Leaps,
            Rides,
            Glides,
            Jumps,
            Mirrors,
            Toward,
            Runs,
            SharedLabels,
            Zones,
            NoTurn,
            Clearance,
            Exclusive
        ];
        let Target::Within(cells) = &self.pieces[0].goal else { return None };
        let shares = |piece: &Piece<u32>| matches!(&piece.goal, Target::Within(zone) if Arc::ptr_eq(zone, cells) || zone == cells);
        let has_room = self.setting.labels.len() > 1 && cells.len() >= self.pieces.len();
        (has_room && self.features().are_within(TAKES) && self.pieces.iter().all(shares))
            .then(|| self.with_one_label(cells))
    }

    /// Another puzzle, whose pieces are all labelled `piece` and end on these cells. They keep their order.
    pub fn with_one_label(&self, cells: &Arc<[u32]>) -> Finite {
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
            labels: vec![Label {
                name: name.clone(),
                side: 0,
                pieces: 0..self.pieces.len(),
                ..self.setting.labels[0].clone()
            }],
            label_numbers: [(name, 0)].into_iter().collect(),
            ..(*self.setting).clone()
        };
        Finite { setting: setting.into(), board: self.board.clone(), pieces: pieces.collect(), choices: Vec::new() }
    }
}
