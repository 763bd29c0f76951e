//! What a puzzle makes use of. Methods, views and kinds of evidence each list the features that they take.
//!
//! [`of`] takes the model apart with no `..` and no `_` arm, so a new field or variant does not compile until it is
//! named here. Whatever has not listed the new feature then declines every puzzle that has it.

use super::{
    Choice, Count, Finite, FiniteBoard, Gait, Label, Layout, Manner, Motion, Network, Open, Piece, Puzzle, Setting,
    Space, Target,
};

macro_rules! declare {
    ($($feature:ident: $phrase:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $(#[doc = $phrase] $feature),*
        }

        impl Feature {
            pub const ALL: &[Feature] = &[$(Feature::$feature),*];

            /// It completes "a puzzle with".
            pub fn phrase(self) -> &'static str {
                [$($phrase),*][self as usize]
            }
        }
    };
}

declare! {
    Grid: "a bounded grid",
    Hex: "a hexagonal lattice",
    Graph: "a graph",
    OpenBoard: "an open board",
    OneWay: "one-way lanes",
    KeepOut: "`keep_out`",
    ClosedLanes: "lanes that are closed to some pieces",
    NoTurn: "forbidden turns",
    Clearance: "a `clearance`",
    Exclusive: "`exclusive` zones",
    Walls: "walls between cells",
    Still: "pieces that never move",
    Leaps: "leaps",
    Rides: "rides",
    Glides: "glides",
    GlidesToPieces: "glides that only a piece stops",
    Jumps: "jumps",
    SidedJumps: "jumps over another side",
    Mirrors: "mirror jumps",
    Toward: "a rule that goes one way",
    MixedRules: "several rules",
    Runs: "runs for its count",
    Length: "length for its count",
    Turns: "turns",
    EmptySide: "turns of a side that has no piece",
    NoAttack: "`no_attack`",
    SharedLabels: "several pieces of one label",
    Zones: "a choice of cells for a piece to end on",
    FreePieces: "pieces that may end anywhere",
    Exits: "an `exit`",
    GoalList: "several goals",
    Blocks: "blocks",
    Alike: "`alike`",
    Stops: "`stops`",
    OpenRun: "a run that is under way",
    ShortRides: "rides with `at_most`",
    Pushes: "pushes",
    RowPushes: "pushes of a row",
    Captures: "captures",
    Chains: "chains of jumps",
    Quotas: "a number of pieces that must be left",
    PushCount: "pushes for its count",
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(pub u64);

/// `features![Grid, Leaps]` is that set, and `features![..OTHERS, Runs]` widens one.
#[macro_export]
macro_rules! features {
    (..$others:expr $(, $feature:ident)* $(,)?) => {
        $crate::puzzle::Features($others.0 $(| 1 << $crate::puzzle::Feature::$feature as u32)*)
    };
    ($($feature:ident),* $(,)?) => { $crate::puzzle::features![..$crate::puzzle::Features(0) $(, $feature)*] };
}
pub use features;

impl Features {
    /// For what works by the plain rules alone, which every feature lands in first.
    pub const ALL: Features = Features(u64::MAX);
    /// With one of these, a move is more than one piece going straight to an empty cell.
    pub const EFFECTS: Features = features![Pushes, Captures, Chains];

    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    #[inline]
    pub fn are_within(self, scope: Features) -> bool {
        self.0 & !scope.0 == 0
    }

    pub fn beyond(self, scope: Features) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&feature| self.has(feature) && !scope.has(feature))
    }

    #[inline]
    fn add_if(&mut self, holds: bool, feature: Feature) {
        self.0 |= u64::from(holds) << feature as u32;
    }

    /// A rule keeps these, so that a tiny puzzle's features cost a few instructions.
    pub(super) fn of_motions(motions: &[Motion]) -> Features {
        let mut found = Features::default();
        found.add_if(motions.is_empty(), Feature::Still);
        for &Motion { gait, dx, dy, manner } in motions {
            let feature = match gait {
                Gait::Leap => Feature::Leaps,
                Gait::Ride | Gait::Drive => Feature::Rides,
                Gait::GlideToPiece => Feature::GlidesToPieces,
                Gait::Glide => Feature::Glides,
                Gait::Jump => Feature::Jumps,
                Gait::JumpOther => Feature::SidedJumps,
                Gait::Mirror => Feature::Mirrors,
                Gait::Push => Feature::Pushes,
            };
            found.add_if(true, feature);
            found.add_if(motions.binary_search(&Motion { gait, dx: -dx, dy: -dy, manner }).is_err(), Feature::Toward);
            // Whom it spares matters only with captures.
            let Manner { at_most, captures, spares_side: _, chains } = manner;
            found.add_if(gait.pushes() && at_most > 1, Feature::RowPushes);
            found.add_if(!gait.pushes() && at_most != Manner::ANY, Feature::ShortRides);
            found.add_if(captures, Feature::Captures);
            found.add_if(chains, Feature::Chains);
        }
        found
    }
}

impl Puzzle {
    pub fn features(&self) -> Features {
        match &self.0 {
            Layout::Finite(finite) => finite.features(),
            Layout::Open(open) => open.features(),
        }
    }
}

impl Finite {
    pub fn features(&self) -> Features {
        let Finite { setting, board, pieces, choices } = self;
        let board = match board {
            FiniteBoard::Grid(grid) if grid.is_hex() => features![Grid, Hex],
            FiniteBoard::Grid(grid) if grid.has_thin_walls() => features![Grid, Walls],
            FiniteBoard::Grid(_) => features![Grid],
            FiniteBoard::Network(network) => of_graph(network, &setting.labels),
        };
        of(board, setting, pieces, choices)
    }
}

/// Lengths matter only through the count, and places only through the clearance.
///
/// Of parallel lanes that are open, the cheapest always does. Speeds and ids change no plan's cost.
fn of_graph(network: &Network, labels: &[Label]) -> Features {
    let Network {
        graph: _,
        lanes: _,
        table,
        is_one_way,
        has_lengths: _,
        xy: _,
        levels: _,
        level_names: _,
        stations: _,
        zones: _,
        closed_nodes: _,
        is_site: _,
        is_private: _,
        names: _,
        numbers: _,
    } = network;
    let mut found = features![Graph];
    found.add_if(*is_one_way, Feature::OneWay);
    if let Some(table) = table {
        let has_wrong_load = labels.iter().flat_map(Label::loads).any(|is_loaded| table.has_lane_only_for(!is_loaded));
        found.add_if(has_wrong_load || table.vehicle_types.len() > 1, Feature::ClosedLanes);
        found.add_if(!table.turns().is_empty(), Feature::NoTurn);
    }
    found
}

impl Open {
    #[inline]
    pub fn features(&self) -> Features {
        let Open {
            setting,
            space: Space::Rectangle { width: _, height: _ } | Space::Line | Space::Plane,
            pieces,
            choices,
        } = self;
        of(features![OpenBoard], setting, pieces, choices)
    }
}

/// Time O(pieces).
#[inline]
fn of<C>(board: Features, setting: &Setting, pieces: &[Piece<C>], choices: &[Choice<C>]) -> Features {
    // Without a goal, every piece is free. Blocks of one cell are pieces like any other.
    let Setting {
        title: _,
        map_name: _,
        labels,
        label_numbers: _,
        rules,
        count,
        alternate,
        no_attack,
        has_goal: _,
        blocks: _,
        has_alike,
        open_run,
        quotas,
        spacing,
        came_from: _,
    } = setting;
    let mut found = Features(rules.iter().fold(board.0, |found, rule| found | rule.features().0));
    found.add_if(rules.len() > 1, Feature::MixedRules);
    found.add_if(!alternate.is_empty(), Feature::Turns);
    found.add_if(!alternate.is_empty() && !setting.empty_sides().is_empty(), Feature::EmptySide);
    if let Some(spacing) = spacing {
        found.add_if(spacing.clearance > 0, Feature::Clearance);
        found.add_if(!spacing.zones().is_empty(), Feature::Exclusive);
    }
    found.add_if(*no_attack, Feature::NoAttack);
    found.add_if(*has_alike, Feature::Alike);
    found.add_if(!choices.is_empty(), Feature::GoalList);
    found.add_if(open_run.is_some(), Feature::OpenRun);
    found.add_if(!quotas.is_empty() || choices.iter().any(|choice| !choice.quotas.is_empty()), Feature::Quotas);
    match count {
        Count::Moves => {}
        Count::Runs => found.add_if(true, Feature::Runs),
        Count::Length => found.add_if(true, Feature::Length),
        Count::Pushes => found.add_if(true, Feature::PushCount),
    }
    // Sides matter only through turns, attacks and sided jumps. Without `alike`, a class changes no goal.
    // Loads and vehicle types matter only through the lanes of a graph. Times change no cost.
    for label in labels {
        let Label {
            name: _,
            rule: _,
            side: _,
            keep_out,
            closed_lanes,
            is_loaded: _,
            vehicle: _,
            stops,
            ready: _,
            speed: _,
            shape,
            exit,
            joins_class: _,
            pieces,
        } = label;
        found.add_if(closed_lanes.is_some(), Feature::ClosedLanes);
        found.add_if(stops.is_some(), Feature::Stops);
        found.add_if(shape.is_some(), Feature::Blocks);
        found.add_if(exit.is_some(), Feature::Exits);
        found.add_if(keep_out.is_some(), Feature::KeepOut);
        found.add_if(pieces.len() > 1, Feature::SharedLabels);
    }
    for Piece { label: _, start: _, goal } in pieces {
        match goal {
            Target::At(_) => {}
            Target::Within(_) => found.add_if(true, Feature::Zones),
            Target::Anywhere => found.add_if(true, Feature::FreePieces),
        }
    }
    found
}
