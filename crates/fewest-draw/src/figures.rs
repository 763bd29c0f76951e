//! Chess pieces as paths in a square of 100 units, so that no font is needed.

use fewest_model::puzzle::Named;

#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub(super) struct Figure {
    pub(super) name: &'static str,
    /// Filled and outlined.
    pub(super) body: &'static str,
    /// Strokes on top of the body.
    pub(super) lines: &'static str,
    /// The white piece's character. The black one's comes six later.
    #[serde(skip)]
    symbol: char,
    #[serde(skip)]
    rule: Named,
}

/// What every figure stands on.
pub(super) const FOOT: &str = "M25 87h50a3 3 0 0 0 3-3v-4a6 6 0 0 0-6-6h-44a6 6 0 0 0-6 6v4a3 3 0 0 0 3 3z";

pub(super) const FIGURES: [Figure; 5] = [
    Figure {
        name: "king",
        body: "M32 74c-2-10-14-16-14-28c0-14 19-17 28-6v-13h-7v-8h7v-8h8v8h7v8h-7v13c9-11 28-8 28 6c0 12-12 18-14 28z",
        lines: "M50 46v18M34 65h32",
        symbol: '♔',
        rule: Named::King,
    },
    Figure {
        name: "queen",
        body: "M31 74l-13-37a5 5 0 1 1 4-2l13 17l-1-26a5 5 0 1 1 5-1l11 24l11-24a5 5 0 1 1 5 1l-1 26l13-17\
               a5 5 0 1 1 4 2l-13 37z",
        lines: "M34 65h32",
        symbol: '♕',
        rule: Named::Queen,
    },
    Figure {
        name: "rook",
        body: "M31 74l4-34l-7-6v-18h10v7h7v-7h10v7h7v-7h10v18l-7 6l4 34z",
        lines: "M39 40h22M37 66h26",
        symbol: '♖',
        rule: Named::Rook,
    },
    Figure {
        name: "bishop",
        body: "M34 74l5-12c-16-12-5-28 7-38a6.5 6.5 0 1 1 8 0c12 10 23 26 7 38l5 12z",
        lines: "M42 62h16M56 37l-7 12",
        symbol: '♗',
        rule: Named::Bishop,
    },
    Figure {
        name: "knight",
        body: "M31 74c0-12 15-16 18-29c-5 5-10 5-14 8c-3 3-4 7-9 6c-4-1-9-4-8-9c1-4 7-12 10-19c2-4 5-7 8-9l1-11l9 8\
               c20 1 30 20 26 55z",
        lines: "M36 34l1.5-2M24 50l.5-1M54 29c8 7 11 19 10 36",
        symbol: '♘',
        rule: Named::Knight,
    },
];

impl Figure {
    pub(super) fn of_rule(rule: Named) -> Option<&'static Figure> {
        FIGURES.iter().find(|figure| figure.rule == rule)
    }

    /// The figure that a label such as `♞` is, and whether it is black.
    pub(super) fn of_symbol(label: &str) -> Option<(&'static Figure, bool)> {
        let symbol: char = label.parse().ok()?;
        FIGURES.iter().find_map(|figure| match u32::from(symbol).checked_sub(figure.symbol.into())? {
            0 => Some((figure, false)),
            6 => Some((figure, true)),
            _ => None,
        })
    }
}
