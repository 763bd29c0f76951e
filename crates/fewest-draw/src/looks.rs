//! The shape, the colour and the text of each label's pieces.

use std::fmt;
use std::sync::Arc;

use fewest_model::puzzle::{Named, Piece, Setting, Target};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::figures::Figure;
use super::markup::clipped;
use super::skins::Skin;
use super::stage::{Naming, Stage};

const WHITE: Colour = Colour([0xfd, 0xfb, 0xf5]);
const BLACK: Colour = Colour([0x30, 0x33, 0x3c]);
const GREY: Colour = Colour([0xb4, 0xb9, 0xc2]);
/// Hues that are easy to tell apart, in degrees. More labels than these get a gradient.
const HUES: [f64; 8] = [250.0, 55.0, 155.0, 345.0, 95.0, 300.0, 200.0, 20.0];
const RED: Colour = Colour([0xf2, 0x5c, 0x54]);
/// For blocks that may end anywhere, by shape.
const WOODS: [Colour; 6] = [
    Colour([0xf0, 0xc9, 0x8a]),
    Colour([0x8f, 0xbc, 0xd9]),
    Colour([0xa9, 0xcf, 0x9b]),
    Colour([0xf6, 0xe2, 0xb3]),
    Colour([0xc3, 0xb1, 0xe1]),
    Colour([0x8e, 0xd1, 0xc6]),
];
/// Labels that name a colour get it.
const NAMED_COLOURS: [(&str, Colour); 7] = [
    ("red", RED),
    ("green", Colour([0x5f, 0xc9, 0x7d])),
    ("blue", Colour([0x62, 0xa8, 0xf5])),
    ("yellow", Colour([0xf7, 0xd1, 0x4a])),
    ("orange", Colour([0xf9, 0xa0, 0x45])),
    ("purple", Colour([0xb9, 0x92, 0xf0])),
    ("silver", GREY),
];
/// The most columns of a label that are written on a piece.
const LONGEST_TEXT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub(super) [u8; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Body {
    Disc,
    Tile,
    Block,
    Car,
    Figure(&'static Figure),
}

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub(super) body: Body,
    /// Of a block or a car. Equal ones are one allocation.
    pub(super) skin: Option<Arc<Skin>>,
    pub(super) colour: Colour,
    /// Printable. Empty where the figure and its colour say it all.
    pub(super) text: String,
    /// Whether it passes over what lies between, and does not slide.
    pub(super) leaps: bool,
}

impl Look {
    /// The size of the text, for a cell of 100.
    pub(super) fn font_size(&self) -> usize {
        let (most, room) = match self.body {
            Body::Disc => (44, 104),
            Body::Tile => (44, 124),
            Body::Block => (40, 104),
            Body::Car => (34, 76),
            Body::Figure(_) => (25, 52),
        };
        (room / self.text.width().max(1)).min(most)
    }
}

impl Colour {
    /// A colour of the given OKLCH hue, light enough for dark text.
    fn of_hue(degrees: f64) -> Colour {
        // Yellows turn muddy unless they are lighter than the rest.
        let lightness = 0.76 + 0.11 * (degrees - 100.0).to_radians().cos().max(0.0).powi(4);
        let (b, a) = degrees.to_radians().sin_cos();
        let cone = |along_a: f64, along_b: f64| (lightness + 0.135 * (along_a * a + along_b * b)).powi(3);
        let (l, m, s) = (cone(0.39634, 0.21580), cone(-0.10556, -0.06385), cone(-0.08948, -1.29149));
        let linear = [
            4.07674 * l - 3.30771 * m + 0.23097 * s,
            -1.26844 * l + 2.60976 * m - 0.34132 * s,
            -0.00420 * l - 0.70342 * m + 1.70761 * s,
        ];
        Colour(linear.map(|part| (255.0 * part.clamp(0.0, 1.0).powf(1.0 / 2.2)).round() as u8))
    }

    /// The colour of text and lines on this one.
    pub(super) fn ink(self) -> Colour {
        if self == BLACK { Colour([0xe8, 0xe6, 0xe0]) } else { Colour([0x1c, 0x1f, 0x26]) }
    }

    pub(super) fn is_plain(self) -> bool {
        self == WHITE || self == BLACK
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether the piece has somewhere to go. On a graph a choice of cells counts too, since a station is one.
pub(super) fn has_destination(piece: &Piece<u32>, is_on_graph: bool) -> bool {
    piece.goal.fixed().is_some() || (is_on_graph && piece.goal != Target::Anywhere)
}

pub(super) fn looks(setting: &Setting, pieces: &[Piece<u32>], stage: &Stage) -> Vec<Look> {
    let is_grid = matches!(stage, Stage::Lattice(lattice) if lattice.naming != Naming::Line);
    let all_step = setting.rules.iter().all(|rule| rule.name() == Some(Named::Step));
    let plain = if is_grid && all_step && 3 * pieces.len() >= 2 * stage.cell_count() { Body::Tile } else { Body::Disc };
    let figure = |label: u32| {
        let by_symbol = Figure::of_symbol(setting.name(label)).map(|(figure, _)| figure);
        by_symbol.or_else(|| Figure::of_rule(setting.rule(label).name()?))
    };
    let sides = black_and_white(setting, figure);
    let (sides, named) = (sides.filter(|_| !setting.blocks), named_colours(setting));
    let has_goal = |piece: &&Piece<u32>| {
        has_destination(piece, stage.network().is_some()) || setting.labels[piece.label as usize].exit.is_some()
    };
    let with_goals = pieces.iter().filter(has_goal).count();
    let (mut skins, mut shapes, mut class) = (FxHashMap::default(), FxHashMap::default(), 0);
    let look = |label: u32| {
        let own = &setting.labels[label as usize];
        let (piece, motions) = (&pieces[own.pieces.start], setting.rule(label).motions());
        let body = match setting.blocks {
            true if motions.iter().all(|motion| motion.gait.drives()) => Body::Car,
            true => Body::Block,
            false => figure(label).map_or(plain, Body::Figure),
        };
        // Blocks that may take each other's goals look the same.
        class = if own.joins_class { class } else { label };
        let colour = match (sides.as_ref().or(named.as_ref()), has_goal(&piece)) {
            (Some(colours), _) => colours[label as usize],
            (None, true) if setting.blocks && with_goals == 1 => RED,
            // All hues but those near red.
            (None, false) if body == Body::Car => Colour::of_hue(70.0 + (f64::from(label) * 97.0) % 255.0),
            (None, false) if body == Body::Block => {
                let known = shapes.len();
                WOODS[*shapes.entry(own.offsets()).or_insert(known) % WOODS.len()]
            }
            (None, false) if with_goals > 0 => GREY,
            _ if setting.labels.len() < HUES.len() => Colour::of_hue(HUES[class as usize]),
            _ => Colour::of_hue(match piece.goal.fixed().filter(|_| !setting.blocks) {
                Some(&goal) => gradient(stage, goal),
                None => 137.5 * f64::from(class),
            }),
        };
        let is_reversed =
            body == Body::Car && piece.goal.cells().is_some_and(|ends| ends.iter().all(|&end| end < piece.start));
        let skin = setting.blocks.then(|| {
            let new =
                || if body == Body::Car { Skin::car(own.offsets(), is_reversed) } else { Skin::block(own.offsets()) };
            Arc::clone(skins.entry((own.offsets(), body == Body::Car, is_reversed)).or_insert_with(|| new().into()))
        });
        let is_evident = matches!(body, Body::Figure(_)) && (sides.is_some() || setting.labels.len() == 1);
        let text = match named.is_some() {
            _ if is_evident => String::new(),
            true => own.name.chars().take(1).collect(),
            false => clipped(&own.name, LONGEST_TEXT),
        };
        Look { body, skin, colour, text, leaps: motions.iter().all(|motion| !motion.gait.slides()) }
    };
    (0..setting.labels.len() as u32).map(look).collect()
}

/// Each label's colour, if all are colours' names, or three or more are their initials.
fn named_colours(setting: &Setting) -> Option<Vec<Colour>> {
    let colour = |name: &str| {
        let is_initial = |word: &str| setting.labels.len() >= 3 && word[..1].eq_ignore_ascii_case(name);
        NAMED_COLOURS.iter().find(|(word, _)| word.eq_ignore_ascii_case(name) || is_initial(word)).map(|named| named.1)
    };
    let colours: Vec<Colour> = setting.labels.iter().map(|label| colour(&label.name)).collect::<Option<_>>()?;
    (colours.iter().collect::<std::collections::BTreeSet<_>>().len() == colours.len()).then_some(colours)
}

/// A hue that changes steadily across the board, so that a plan is seen to sort its pieces.
fn gradient(stage: &Stage, goal: u32) -> f64 {
    let share = match stage {
        Stage::Graph(network) => f64::from(goal) / network.names.len() as f64,
        Stage::Lattice(lattice) => {
            let (x, y) = (goal % lattice.width(), goal / lattice.width());
            f64::from(x + y) / f64::from(lattice.width() + lattice.height() - 1)
        }
    };
    20.0 + 300.0 * share
}

/// Each label's colour, if all labels say that they are white or black and no two would look the same.
fn black_and_white(setting: &Setting, figure: impl Fn(u32) -> Option<&'static Figure>) -> Option<Vec<Colour>> {
    let by_word = |label: u32| match setting.name(label).to_lowercase().as_str() {
        "w" | "white" => Some(false),
        "b" | "black" => Some(true),
        name => Figure::of_symbol(name).map(|(_, is_black)| is_black),
    };
    let by_case = |label: u32| {
        let letter: char = setting.name(label).parse().ok()?;
        let initial = if figure(label)?.name == "knight" { "n" } else { figure(label)?.name };
        initial.starts_with(letter.to_ascii_lowercase()).then_some(letter.is_lowercase())
    };
    let labels = || 0..setting.labels.len() as u32;
    let is_black: Vec<bool> =
        labels().map(by_case).collect::<Option<_>>().or_else(|| labels().map(by_word).collect())?;
    let mut seen: Vec<_> = labels().map(|label| figure(label).map(|figure| figure.name)).zip(&is_black).collect();
    seen.sort_unstable();
    let are_distinct = seen.windows(2).all(|pair| pair[0] != pair[1]);
    are_distinct.then(|| is_black.iter().map(|&is_black| if is_black { BLACK } else { WHITE }).collect())
}
