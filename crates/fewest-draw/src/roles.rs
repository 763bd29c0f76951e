//! Crates, pushers and pegs: which labels the rules make one of these, and how each is painted.

use fewest_model::puzzle::{Feature, Motion, Setting};

use super::looks::Colour;
use super::markup::{ring, square};
use super::skins::{Layer, SHADE, SHINE, Skin};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// It moves only when it is pushed.
    Crate,
    /// It pushes, on a board with crates.
    Pusher,
    /// It stands in a hole, on a board where all pieces that move make jumps which capture or form chains.
    Peg,
}

pub(super) fn has_pushes(setting: &Setting) -> bool {
    setting.rules.iter().any(|rule| rule.features().has(Feature::Pushes))
}

/// The roles of a puzzle's labels.
pub(super) struct Roles(Vec<Option<Role>>);

impl Roles {
    pub(super) fn new(setting: &Setting) -> Roles {
        let pushes = |label: u32| setting.rule(label).features().has(Feature::Pushes);
        let is_peg_jump = |motion: &Motion| motion.gait.hurdles() && motion.has_effects();
        let jumps = |label: u32| setting.rule(label).motions().iter().any(is_peg_jump);
        let labels = || 0..setting.labels.len() as u32;
        let has_crates = has_pushes(setting) && labels().any(|label| setting.is_still(label));
        let has_pegs = labels().any(jumps) && labels().all(|label| jumps(label) || setting.is_still(label));
        let role = |label: u32| match has_crates {
            true if setting.is_still(label) => Some(Role::Crate),
            true => pushes(label).then_some(Role::Pusher),
            false => has_pegs.then_some(Role::Peg),
        };
        Roles(labels().map(role).collect())
    }

    pub(super) fn of(&self, label: u32) -> Option<Role> {
        self.0[label as usize]
    }

    /// The labels that have a role.
    pub(super) fn labels(&self, role: Role) -> impl Iterator<Item = u32> {
        (0..self.0.len() as u32).filter(move |&label| self.of(label) == Some(role))
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.labels(role).next().is_some()
    }

    /// The label's role, if no other has it. Its shape then says all, so it needs no text and no colour of its own.
    pub(super) fn sole(&self, label: u32) -> Option<Role> {
        self.of(label).filter(|&role| self.labels(role).nth(1).is_none())
    }
}

impl Role {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Role::Crate => "crate",
            Role::Pusher => "pusher",
            Role::Peg => "peg",
        }
    }

    /// The colour of a label that has this role to itself.
    pub(super) fn colour(self) -> Colour {
        match self {
            Role::Crate => Colour([0xe6, 0xb0, 0x63]),
            Role::Pusher | Role::Peg => Colour([0x62, 0xa8, 0xf5]),
        }
    }

    /// A piece that `has_text` leaves its middle plain.
    pub(super) fn skin(self, has_text: bool) -> Skin {
        let layers = match self {
            Role::Crate => crate_layers(has_text),
            Role::Pusher => pusher_layers(has_text),
            Role::Peg => peg_layers(),
        };
        let outline = if self == Role::Crate { square([0, 0], 45) } else { ring([0, 0], 44) };
        let middle = if self == Role::Pusher { [0, 22] } else { [0, -2] };
        Skin { cells: vec![(0, 0)], outline, layers, texts: if has_text { vec![middle] } else { Vec::new() } }
    }
}

/// A frame of planks, with two more across it.
fn crate_layers(has_text: bool) -> Vec<Layer> {
    const PANEL: &str = "M-27-27h54v54h-54z";
    const BRACES: &str = "M-27-27h8l46 46v8h-8l-46-46zM27-27v8l-46 46h-8v-8l46-46z";
    let mut layers = vec![
        Layer(square([0, 0], 40), None, 1.0),
        Layer(square([0, 0], 40), SHADE, 0.45),
        Layer(square([0, 0], 37), None, 1.0),
    ];
    if has_text {
        layers.push(Layer(PANEL.to_owned(), SHINE, 0.3));
    } else {
        layers.extend([Layer(PANEL.to_owned(), SHADE, 0.3), Layer(BRACES.to_owned(), None, 1.0)]);
    }
    layers
}

/// A head and shoulders.
fn pusher_layers(has_text: bool) -> Vec<Layer> {
    const BODY: &str = "M-34 34c0-24 13-35 34-35s34 11 34 35q0 7-7 7h-54q-7 0-7-7z";
    const SHIRT: &str = "M-31 34c0-22 12-32 31-32s31 10 31 32q0 4-4 4h-54q-4 0-4-4z";
    const ARMS: &str = "M-20 20h3v18h-3zM17 20h3v18h-3z";
    let mut layers = vec![
        Layer(BODY.to_owned(), None, 1.0),
        Layer(BODY.to_owned(), SHADE, 0.5),
        Layer(SHIRT.to_owned(), None, 1.0),
        Layer(ring([0, -19], 23), None, 1.0),
        Layer(ring([0, -19], 23), SHADE, 0.5),
        Layer(ring([0, -19], 20), None, 1.0),
        Layer(ring([0, -19], 20), SHINE, 0.6),
        Layer(ring([-7, -20], 3) + &ring([7, -20], 3), SHADE, 0.9),
    ];
    if !has_text {
        layers.push(Layer(ARMS.to_owned(), SHADE, 0.4));
    }
    layers
}

/// A round head with its shadow.
fn peg_layers() -> Vec<Layer> {
    vec![
        Layer(ring([2, 4], 36), SHADE, 0.35),
        Layer(ring([0, 0], 36), None, 1.0),
        Layer(ring([0, 0], 36), SHADE, 0.3),
        Layer(ring([-1, -2], 32), None, 1.0),
        Layer(ring([-15, -18], 7), SHINE, 0.55),
    ]
}
