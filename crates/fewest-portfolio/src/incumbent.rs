//! The incumbent: the cheapest plan and the highest bound so far. Every method improves this one value.

use fewest_base::budget::Progress;
use fewest_base::int::Int;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::plain::{self, Position, Replay, World};
use fewest_model::puzzle::{Action, Count, Feature, Features, Finite, OpenPlan, Step, features};

use crate::Gap;

/// The features under which a move changes one piece's place, and costs at least 1.
const EACH_MOVES_ITSELF: Features = features![
    Grid,
    Hex,
    Graph,
    OpenBoard,
    OneWay,
    KeepOut,
    ClosedLanes,
    NoTurn,
    Clearance,
    Exclusive,
    Walls,
    Still,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
    Jumps,
    SidedJumps,
    Mirrors,
    Toward,
    MixedRules,
    Runs,
    Length,
    Turns,
    NoAttack,
    SharedLabels,
    Zones,
    FreePieces,
    Exits,
    GoalList,
    Blocks,
    Alike,
    Stops,
    ShortRides,
    Chains
];
/// The features under which a move may settle several pieces, and still costs at least 1.
const EVERY_MOVE_COSTS: Features = features![..EACH_MOVES_ITSELF, EmptySide, Pushes, RowPushes, Captures, Quotas];

/// A plan in the form that its method built.
#[derive(Clone)]
pub enum Draft {
    /// On the cells of a finite board, or of a rectangle that was laid out.
    Steps(Vec<Step>),
    /// The same, where some moves have effects.
    Actions(Vec<Action>),
    Open(OpenPlan),
}

pub struct Incumbent {
    count: Count,
    pub gap: Gap,
    pub cost: Option<Int>,
    pub plan: Option<Draft>,
    pub bound: Int,
    pub impossible: bool,
    pub evidence: Evidence,
    /// Set once a plan is known to exist, so that an answer without one can say so.
    pub plan_exists: bool,
    /// Set once it is plain that no method's plan fits into memory.
    pub lacks_room: bool,
    /// The method that last improved anything.
    pub method: &'static str,
}

impl Incumbent {
    /// What is known before any method: each piece that is out of place must move, or at least one of them,
    /// unless moves are free.
    pub fn new(world: &impl World) -> Incumbent {
        let features = world.features();
        // A position takes time to set up, and only these pieces need one to say where they are.
        let misplaced = match features.are_within(EACH_MOVES_ITSELF) && !features.has(Feature::Stops) {
            true => world.misplaced(|piece| &world.pieces()[piece].start) as u64,
            false => Position::start(world).misplaced(world) as u64,
        };
        let pieces = match features {
            _ if features.are_within(EACH_MOVES_ITSELF) => misplaced,
            _ if features.are_within(EVERY_MOVE_COSTS) => misplaced.min(1),
            _ => 0,
        };
        let evidence = if pieces == 0 && misplaced > 0 { Basic::FreeMoves } else { Basic::Misplaced { pieces } };
        let mut incumbent = Incumbent::with_bound("none", world.setting().count, pieces.into(), evidence);
        if misplaced == 0 {
            incumbent.cost = Some(Int::ZERO);
            incumbent.plan = Some(Draft::Steps(Vec::new()));
        }
        incumbent
    }

    #[inline]
    pub fn with_bound(method: &'static str, count: Count, bound: Int, evidence: impl Into<Evidence>) -> Self {
        Incumbent {
            count,
            gap: Gap::default(),
            cost: None,
            plan: None,
            bound,
            impossible: false,
            evidence: evidence.into(),
            plan_exists: false,
            lacks_room: false,
            method,
        }
    }

    /// Any cost on a finite board fits. A greater one is given as `u64::MAX`.
    pub fn cost(&self) -> Option<u64> {
        self.cost.as_ref().map(|cost| cost.to_u64().unwrap_or(u64::MAX))
    }

    pub fn bound(&self) -> u64 {
        self.bound.to_u64().unwrap_or(u64::MAX)
    }

    /// The plan, if it is on numbered cells.
    pub fn steps(&self) -> Option<&[Step]> {
        if let Some(Draft::Steps(steps)) = &self.plan { Some(steps) } else { None }
    }

    /// Keeps the plan, which is on the board's cells, if it is the cheapest so far.
    pub fn offer_plan(&mut self, method: &'static str, puzzle: &Finite, steps: Vec<Step>) {
        self.offer(method, plain::cost_of(puzzle, &steps).into(), Some(Draft::Steps(steps)));
    }

    /// The same for moves with their effects.
    pub fn offer_actions(&mut self, method: &'static str, puzzle: &Finite, actions: Vec<Action>) {
        if actions.iter().all(|action| action.effects.is_none()) {
            return self.offer_plan(method, puzzle, actions.iter().map(|action| action.step).collect());
        }
        let mut replay = Replay::new(puzzle);
        // An illegal move is for the replay before a plan is published to find.
        _ = actions.iter().try_for_each(|action| replay.play_action(action).map(drop));
        self.offer(method, replay.cost.into(), Some(Draft::Actions(actions)));
    }

    /// Keeps the cost if it is the least so far. A method that is asked for no plan need not build one.
    #[inline]
    pub fn offer(&mut self, method: &'static str, cost: Int, plan: Option<Draft>) {
        if self.cost.as_ref().is_none_or(|known| cost < *known || (cost == *known && self.plan.is_none())) {
            self.cost = Some(cost);
            self.plan = plan;
            self.method = method;
        }
    }

    /// Keeps the bound, which is in the puzzle's own count, if it is the highest so far.
    pub fn offer_bound(&mut self, method: &'static str, bound: impl Into<Int>, evidence: impl Into<Evidence>) {
        let bound = bound.into();
        if bound > self.bound && !self.impossible {
            self.bound = bound;
            self.evidence = evidence.into();
            self.method = method;
        }
    }

    pub fn prove_impossible(&mut self, method: &'static str, evidence: impl Into<Evidence>) {
        self.impossible = true;
        self.evidence = evidence.into();
        self.method = method;
    }

    /// A plan that the limits leave no time to replay and to write is not claimed.
    pub(super) fn withdraw_plan(&mut self) {
        self.cost = None;
        self.plan = None;
        self.plan_exists = true;
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.impossible || self.cost.as_ref().is_some_and(|cost| *cost <= self.gap.ceiling(&self.bound))
    }

    pub fn progress(&self) -> Progress {
        Progress { cost: self.cost(), lower_bound: self.bound(), positions: None, decimals: self.count.decimals() }
    }
}
