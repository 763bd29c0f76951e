//! The puzzles of the first page.

use serde_json::{Value, json};

use crate::host::{Refusal, diagram, parse};

macro_rules! example {
    ($name:literal) => {
        include_str!(concat!("../../../examples/", $name, ".toml"))
    };
}

/// The name, the task with the rule, and the text.
const CARDS: [(&str, &str, &str); 21] = [
    ("Klotski", "Slide the blocks until the big red one reaches the gate.", example!("klotski")),
    ("Rush Hour", "Free the red car. Cars drive only forwards and backwards.", example!("rush-hour")),
    ("Sokoban", "Push every crate onto a target. A crate cannot be pulled back.", example!("cellar")),
    ("Peg solitaire", "Jump and capture until one peg is left, in the centre.", example!("english-solitaire")),
    ("Guarini's knights", "White and black change places, by knights' leaps. From 1512.", example!("guarini")),
    ("Ricochet Robots", "Stop red on its target. Robots glide until they hit something.", example!("ricochet")),
    (
        "Swap in a maze",
        "Two people change places, a step at a time, and cannot squeeze past each other.",
        include_str!("../gallery/maze.toml"),
    ),
    (
        "Jumping checkers",
        "Reach the rings. A checker jumps over one other, and lands as far beyond it.",
        include_str!("../gallery/checkers.toml"),
    ),
    ("A lone bishop", "Zigzag to the far corner, along diagonals only.", include_str!("../gallery/bishop.toml")),
    (
        "A fleet on a site",
        "Six vehicles follow one-way lanes to their stations, over the least distance.",
        include_str!("../gallery/depot.toml"),
    ),
    (
        "The 8-puzzle",
        "Slide tiles into the hole until they are in order. No start is harder.",
        example!("eight-puzzle"),
    ),
    (
        "Lunar Lockout",
        "Stop X on the centre. Pieces glide, and only another piece stops them.",
        example!("lunar-lockout"),
    ),
    ("Loads to the dock", "Shift crates a cell at a time until every X has left by the dock.", example!("dock")),
    ("Rows that shift", "Bring every X to the dock. A whole row of loads shifts in one move.", example!("row-shifts")),
    ("The triangle", "Jump and capture until one peg is left, at the top.", example!("peg-triangle")),
    ("Chinese checkers", "Cross the board by steps, and by chains of jumps.", example!("chinese-checkers")),
    ("Loyd's prize", "Slide the tiles to put 14 and 15 right, or learn why nobody ever did.", example!("loyd")),
    (
        "The lodging house",
        "Push furniture from room to room until two pieces have changed places.",
        example!("lodging-house"),
    ),
    (
        "Three knights a side",
        "White and black change ends, by knights' leaps on twelve squares.",
        example!("six-knights"),
    ),
    (
        "Any magic square",
        "Slide the tiles until all rows, columns and diagonals have one sum.",
        example!("magic-square"),
    ),
    ("Toads and frogs", "They change ends by steps and jumps, and never turn back.", example!("toads-and-frogs")),
];

pub(crate) fn cards() -> Result<Vec<Value>, Refusal> {
    let card = |(name, task, text): (&str, &str, &str)| {
        Ok(json!({ "name": name, "task": task, "text": text, "diagram": diagram(&parse(text)?, &[], &[])? }))
    };
    CARDS.into_iter().map(card).collect()
}
