//! A step piece or a chess piece alone on a rectangle, the line or the plane, in a constant number of operations.

use fewest_base::int::Int;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::puzzle::{Count, Features, Layout, Named, OpenPlan, Point, Puzzle, Rule, Space, features};
use fewest_portfolio::{Draft, Incumbent};

use super::frame::{Frame, Pen};
use super::{bishop, knight};

/// Settles a puzzle of one piece that has a formula and a goal.
#[inline]
pub fn by_formula(puzzle: &Puzzle, with_plan: bool) -> Option<Incumbent> {
    const TAKES: Features = features![OpenBoard, Leaps, Rides, Runs, Zones];
    let Layout::Open(puzzle) = &puzzle.0 else { return None };
    let [piece] = &puzzle.pieces[..] else { return None };
    let count = puzzle.setting.count;
    let formula = Formula::of(&puzzle.setting.rules[0]).filter(|_| puzzle.features().are_within(TAKES))?;
    let Some((distance, goal)) = formula.nearest(&puzzle.space, &piece.start, piece.goal.cells()?.iter()) else {
        let evidence = Lone::Formula { rule: formula.0, reachable: false };
        let mut incumbent = Incumbent::with_bound("lone", count, Int::ZERO, evidence);
        incumbent.impossible = true;
        return Some(incumbent);
    };
    let (cost, evidence): (Int, Evidence) = match count {
        _ if distance == 0 => (distance, Basic::Misplaced { pieces: 0 }.into()),
        Count::Moves | Count::Length => (distance, Lone::Formula { rule: formula.0, reachable: true }.into()),
        Count::Pushes => return None,
        Count::Runs => (Int::ONE, Basic::Misplaced { pieces: 1 }.into()),
    };
    let mut plan = with_plan.then(OpenPlan::default);
    if let Some(plan) = &mut plan {
        formula.plan(&puzzle.space, 0, &piece.start, goal, plan);
    }
    let mut incumbent = Incumbent::with_bound("lone", count, cost.clone(), evidence);
    incumbent.offer("lone", cost, plan.map(Draft::Open));
    Some(incumbent)
}

/// A rule whose distances on an empty board are known.
#[derive(Clone, Copy)]
pub(crate) struct Formula(Named);

impl Formula {
    #[inline]
    pub(crate) fn of(rule: &Rule) -> Option<Formula> {
        rule.name().filter(|name| name.has_formula()).map(Formula)
    }

    pub(crate) fn name(self) -> Named {
        self.0
    }

    /// The fewest moves, or `None` if the goal cannot be reached.
    #[inline]
    pub(crate) fn distance(self, space: &Space, start: &Point, goal: &Point) -> Option<Int> {
        self.trip(&Frame::new(space, start, goal), None)
    }

    /// The nearest of the goals that can be reached, with its distance.
    #[inline]
    pub(crate) fn nearest<'a>(
        self,
        space: &Space,
        start: &Point,
        goals: impl Iterator<Item = &'a Point>,
    ) -> Option<(Int, &'a Point)> {
        goals.filter_map(|goal| Some((self.distance(space, start, goal)?, goal))).min()
    }

    /// Appends a shortest plan for a goal that can be reached.
    pub(crate) fn plan(self, space: &Space, label: u32, start: &Point, goal: &Point, route: &mut OpenPlan) {
        let frame = Frame::new(space, start, goal);
        self.trip(&frame, Some(&mut frame.pen(label, route)));
    }

    #[inline]
    fn trip(self, frame: &Frame<'_>, pen: Option<&mut Pen<'_>>) -> Option<Int> {
        let Frame { long, short, .. } = frame;
        Some(match self.0 {
            _ if *long == 0 => Int::ZERO,
            Named::Bishop => bishop::trip(frame, pen)?,
            Named::Knight => knight::trip(frame, pen)?,
            Named::Step | Named::King => {
                let (straight, aside) = if self.0 == Named::Step { (long.clone(), 0) } else { (long - short, 1) };
                if let Some(pen) = pen {
                    pen.repeat(straight.clone(), &[Point::new(1, 0)]);
                    pen.repeat(short.clone(), &[Point::new(aside, 1)]);
                }
                straight + short
            }
            Named::Queen if long == short => {
                if let Some(pen) = pen {
                    pen.go(long.clone(), short.clone());
                }
                Int::ONE
            }
            _ => {
                if let Some(pen) = pen {
                    pen.go(long.clone(), 0);
                    pen.go(0, short.clone());
                }
                (1 + i64::from(*short != 0)).into()
            }
        })
    }
}
