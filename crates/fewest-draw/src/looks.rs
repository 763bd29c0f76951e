//! The shape, the colour and the text of each label's pieces.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use fewest_model::puzzle::{Manner, Motion, Named, Offset, Piece, Rule, Setting, Target};
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use super::figures::Figure;
use super::markup::clipped;
use super::roles::{Role, Roles};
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
    Role(Role),
}

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub(super) body: Body,
    /// Of a block, a car or a piece with a role. Equal ones are one allocation.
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
            Body::Role(Role::Pusher) => (30, 76),
            Body::Role(Role::Crate | Role::Peg) => (36, 76),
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
        // The responses of the eye's long, medium and short cones.
        let l = cone(0.39634, 0.21580);
        let m = cone(-0.10556, -0.06385);
        let s = cone(-0.08948, -1.29149);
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

    pub(super) fn is_white_or_black(self) -> bool {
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
    let plain_body = plain_body(setting, pieces, stage);
    let mut palette = Palette::new(setting, pieces, stage);
    let mut skins = Skins::default();
    let roles = Roles::new(setting);
    let mut role_skins = FxHashMap::default();
    let mut looks = Vec::new();
    let mut class = 0;
    for (number, label) in (0..).zip(&setting.labels) {
        // Blocks that may take each other's goals look the same.
        if !label.joins_class {
            class = number;
        }
        let piece = &pieces[label.pieces.start];
        let motions = setting.rule(number).motions();
        let body = if !setting.blocks {
            figure(setting, number).map(Body::Figure).or(roles.of(number).map(Body::Role)).unwrap_or(plain_body)
        } else if motions.iter().all(|motion| motion.gait.drives()) {
            Body::Car
        } else {
            Body::Block
        };
        let is_evident = matches!(body, Body::Figure(_)) && (palette.sides.is_some() || setting.labels.len() == 1);
        let sole_role = roles.sole(number).filter(|&role| body == Body::Role(role));
        let text = if is_evident || sole_role.is_some() {
            String::new()
        } else if palette.named.is_some() {
            label.name.chars().take(1).collect()
        } else {
            clipped(&label.name, LONGEST_TEXT)
        };
        let skin = match body {
            Body::Role(role) => {
                Some(role_skins.entry(role).or_insert_with(|| Arc::new(role.skin(!text.is_empty()))).clone())
            }
            _ => setting.blocks.then(|| skins.get(label.offsets(), body, piece)),
        };
        let colour = sole_role.map_or_else(|| palette.colour(piece, body, class), Role::colour);
        let leaps = motions.iter().all(|motion| !motion.gait.slides());
        looks.push(Look { body, skin, colour, text, leaps });
    }
    looks
}

/// The body of a piece that is no block and no figure: a tile where steps fill most of a grid, and else a disc.
fn plain_body(setting: &Setting, pieces: &[Piece<u32>], stage: &Stage) -> Body {
    let is_grid = matches!(stage, Stage::Lattice(lattice) if lattice.naming != Naming::Line && !lattice.is_hex);
    let steps_or_pushes = |rule: &Rule| {
        let without_pushes = rule.keeping(|motion| !motion.gait.pushes());
        without_pushes.is_some_and(|rule| rule.name() == Some(Named::Step))
    };
    let all_step = setting.rules.iter().all(steps_or_pushes);
    let is_packed = 3 * pieces.len() >= 2 * stage.cell_count();
    if is_grid && all_step && is_packed { Body::Tile } else { Body::Disc }
}

/// The chess piece that a label is, by its symbol or else by its rule.
fn figure(setting: &Setting, label: u32) -> Option<&'static Figure> {
    let by_symbol = Figure::of_symbol(setting.name(label)).map(|(figure, _)| figure);
    by_symbol.or_else(|| Figure::of_rule(name_without_captures(setting.rule(label))?))
}

/// The name that a rule would have if it moved to empty cells where it captures.
fn name_without_captures(rule: &Rule) -> Option<Named> {
    if !rule.has_effects() {
        return rule.name();
    }
    let peaceful =
        |motion: &Motion| Motion { manner: Manner { captures: false, spares_side: false, ..motion.manner }, ..*motion };
    Rule::of_motions(rule.motions().iter().map(peaceful).collect()).ok()?.name()
}

/// The skins that have been made, by their cells, whether they are cars, and whether those face left or up.
#[derive(Default)]
struct Skins<'a>(FxHashMap<(&'a [Offset], bool, bool), Arc<Skin>>);

impl<'a> Skins<'a> {
    fn get(&mut self, cells: &'a [Offset], body: Body, piece: &Piece<u32>) -> Arc<Skin> {
        let is_car = body == Body::Car;
        let is_reversed = is_car && piece.goal.cells().is_some_and(|ends| ends.iter().all(|&end| end < piece.start));
        let make = || Arc::new(if is_car { Skin::car(cells, is_reversed) } else { Skin::block(cells) });
        Arc::clone(self.0.entry((cells, is_car, is_reversed)).or_insert_with(make))
    }
}

/// Chooses the labels' colours.
struct Palette<'a> {
    setting: &'a Setting,
    stage: &'a Stage,
    /// By label, if the labels are those of two sides, or the names of colours.
    sides: Option<Vec<Colour>>,
    named: Option<Vec<Colour>>,
    pieces_with_goals: usize,
    /// The shapes of blocks that may end anywhere, numbered as they are met.
    shapes: FxHashMap<&'a [Offset], usize>,
}

impl<'a> Palette<'a> {
    fn new(setting: &'a Setting, pieces: &[Piece<u32>], stage: &'a Stage) -> Palette<'a> {
        Palette {
            setting,
            stage,
            sides: if setting.blocks { None } else { black_and_white(setting) },
            named: named_colours(setting),
            pieces_with_goals: pieces.iter().filter(|piece| has_goal(setting, stage, piece)).count(),
            shapes: FxHashMap::default(),
        }
    }

    /// The colour of this piece's label. `class` is the first label that looks the same.
    fn colour(&mut self, piece: &Piece<u32>, body: Body, class: u32) -> Colour {
        /// In degrees. Its multiples stay far apart.
        const GOLDEN_ANGLE: f64 = 137.5;
        let setting = self.setting;
        if let Some(colours) = self.sides.as_ref().or(self.named.as_ref()) {
            return colours[piece.label as usize];
        }
        if has_goal(setting, self.stage, piece) {
            if setting.blocks && self.pieces_with_goals == 1 {
                return RED;
            }
        } else if let Some(colour) = self.colour_without_goal(piece.label, body) {
            return colour;
        }
        if setting.labels.len() < HUES.len() {
            return Colour::of_hue(HUES[class as usize]);
        }
        match piece.goal.fixed() {
            Some(&goal) if !setting.blocks => Colour::of_hue(gradient(self.stage, goal)),
            _ => Colour::of_hue(GOLDEN_ANGLE * f64::from(class)),
        }
    }

    /// A colour that leaves the eye to the pieces that have goals. `None` if there is no need for that.
    fn colour_without_goal(&mut self, label: u32, body: Body) -> Option<Colour> {
        match body {
            // All hues but those near red.
            Body::Car => Some(Colour::of_hue(70.0 + (f64::from(label) * 97.0) % 255.0)),
            Body::Block => {
                let known = self.shapes.len();
                let shape = *self.shapes.entry(self.setting.labels[label as usize].offsets()).or_insert(known);
                Some(WOODS[shape % WOODS.len()])
            }
            // Those of several sides must be told apart, whatever the goal says of them.
            Body::Role(Role::Peg | Role::Pusher) => None,
            Body::Disc | Body::Tile | Body::Figure(_) | Body::Role(Role::Crate) => {
                (self.pieces_with_goals > 0).then_some(GREY)
            }
        }
    }
}

fn has_goal(setting: &Setting, stage: &Stage, piece: &Piece<u32>) -> bool {
    has_destination(piece, stage.network().is_some()) || setting.labels[piece.label as usize].exit.is_some()
}

/// Each label's colour, if all are colours' names, or three or more are their initials.
fn named_colours(setting: &Setting) -> Option<Vec<Colour>> {
    let colour = |name: &str| {
        let is_initial = |word: &str| setting.labels.len() >= 3 && word[..1].eq_ignore_ascii_case(name);
        NAMED_COLOURS.iter().find(|(word, _)| word.eq_ignore_ascii_case(name) || is_initial(word)).map(|named| named.1)
    };
    let colours: Vec<Colour> = setting.labels.iter().map(|label| colour(&label.name)).collect::<Option<_>>()?;
    let are_distinct = colours.iter().collect::<BTreeSet<_>>().len() == colours.len();
    are_distinct.then_some(colours)
}

/// A hue that changes steadily across the board, so that a plan is seen to sort its pieces.
fn gradient(stage: &Stage, goal: u32) -> f64 {
    let share = match stage {
        Stage::Graph(network) => f64::from(goal) / network.names.len() as f64,
        Stage::Lattice(lattice) => {
            let x = goal % lattice.width();
            let y = goal / lattice.width();
            f64::from(x + y) / f64::from(lattice.width() + lattice.height() - 1)
        }
    };
    20.0 + 300.0 * share
}

/// Each label's colour, if all labels say that they are white or black and no two would look the same.
fn black_and_white(setting: &Setting) -> Option<Vec<Colour>> {
    let figure = |label: u32| figure(setting, label);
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
