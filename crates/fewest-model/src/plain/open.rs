//! The rules on an open board, by arithmetic, since a move may be of any length.

use fewest_base::int::Int;

use super::{Position, World};
use crate::puzzle::{Cell, Choice, Features, Gait, Motion, Open, Piece, Point, Setting, Space};

/// A ride of up to this many cells is listed whole.
const LISTED_RIDE: i64 = 64;

impl World for Open {
    type Cell = Point;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    #[inline]
    fn features(&self) -> Features {
        Open::features(self)
    }

    fn pieces(&self) -> &[Piece<Point>] {
        &self.pieces
    }

    fn choices(&self) -> &[Choice<Point>] {
        &self.choices
    }

    fn name(&self, cell: &Point) -> Cell {
        self.space.name(cell)
    }

    fn find(&self, cell: &Cell) -> Result<Point, String> {
        self.space.find(cell)
    }

    fn heap_bytes(cell: &Point) -> usize {
        cell.heap_bytes()
    }

    fn reach(&self, position: &Position<Point>, piece: usize, mut visit: impl FnMut(Point)) -> bool {
        let mut complete = true;
        for &motion in self.setting.rule(self.pieces[piece].label).motions() {
            let ray = Ray::new(self, position, piece, motion);
            let mut land = |steps: Int| visit(ray.at(&steps));
            match (motion.gait.rides(), ray.longest_ride()) {
                (true, Some(longest)) if longest <= LISTED_RIDE => {
                    (1..).map(Int::from).take_while(|steps| *steps <= longest).for_each(land);
                }
                (true, longest) => {
                    complete = false;
                    let stops = ray.notable_stops().into_iter().chain(longest.clone());
                    stops.filter(|steps| ray.rides(steps)).for_each(land);
                }
                (false, _) => ray.landings().into_iter().flatten().for_each(&mut land),
            }
        }
        complete
    }

    fn threats(&self, position: &Position<Point>, piece: usize, mut visit: impl FnMut(Point)) {
        for &motion in self.setting.rule(self.pieces[piece].label).motions() {
            let ray = Ray::new(self, position, piece, motion);
            let steps = if motion.gait.rides() { [ray.longest_ride(), None] } else { ray.landings() };
            steps.iter().flatten().filter(|steps| ray.on_board(steps)).for_each(|steps| visit(ray.at(steps)));
        }
    }

    fn threat_work(&self) -> usize {
        self.pieces.len() * (1 + self.pieces[0].start.heap_bytes() / 8)
    }

    fn allows(&self, position: &Position<Point>, piece: usize, to: &Point) -> bool {
        let offset = to.minus(&position.cells()[piece]);
        self.setting.rule(self.pieces[piece].label).motions().iter().any(|&motion| {
            offset.multiple_of(&Point::new(motion.dx, motion.dy)).is_some_and(|steps| {
                let ray = Ray::new(self, position, piece, motion);
                if motion.gait.rides() { ray.rides(&steps) } else { ray.landings().contains(&Some(steps)) }
            })
        })
    }
}

/// What lies ahead of a piece in one direction, measured in multiples of the offset.
struct Ray<'a> {
    puzzle: &'a Open,
    position: &'a Position<Point>,
    piece: usize,
    gait: Gait,
    unit: Point,
    /// The pieces on the ray, nearest first.
    hurdles: Vec<(Int, usize)>,
    /// The last step that is on the board, if there is one.
    edge: Option<Int>,
}

impl<'a> Ray<'a> {
    fn new(puzzle: &'a Open, position: &'a Position<Point>, piece: usize, motion: Motion) -> Ray<'a> {
        let from = &position.cells()[piece];
        let unit = Point::new(motion.dx, motion.dy);
        let ahead = |(cell, other): (&Point, usize)| {
            Some((cell.minus(from).multiple_of(&unit).filter(|steps| *steps > 0)?, other))
        };
        let mut hurdles: Vec<_> = match motion.gait.leaps() {
            true => Vec::new(),
            false => position.cells().iter().zip(0..).filter_map(ahead).collect(),
        };
        hurdles.sort_unstable();
        let room = |at: &Int, size: &Int, step: &Int| match step.signum() {
            0 => None,
            1 => Some((size - at - 1).div_floor(step)),
            _ => Some(at.div_floor(&-step)),
        };
        let edge = match &puzzle.space {
            Space::Rectangle { width, height } => {
                room(&from.x, width, &unit.x).into_iter().chain(room(&from.y, height, &unit.y)).min()
            }
            Space::Line => (motion.dy != 0).then_some(Int::ZERO),
            Space::Plane => None,
        };
        Ray { puzzle, position, piece, gait: motion.gait, unit, hurdles, edge }
    }

    fn at(&self, steps: &Int) -> Point {
        self.position.cells()[self.piece].plus(&self.unit.times(steps))
    }

    fn on_board(&self, steps: &Int) -> bool {
        *steps > 0 && self.edge.as_ref().is_none_or(|edge| steps <= edge)
    }

    /// As far as the first piece or the edge; `None` if the ray is endless.
    fn longest_ride(&self) -> Option<Int> {
        self.hurdles.first().map(|hurdle| &hurdle.0).or(self.edge.as_ref()).cloned()
    }

    fn rides(&self, steps: &Int) -> bool {
        *steps > 0 && self.longest_ride().is_none_or(|longest| *steps <= longest)
    }

    /// Where any gait but a ride would land if that cell were empty.
    fn landings(&self) -> [Option<Int>; 2] {
        let first = self.hurdles.first();
        let second = self.hurdles.get(1).map(|hurdle| &hurdle.0);
        let landings = match (self.gait, first) {
            (Gait::Leap, _) => [Some(Int::ONE), None],
            (Gait::Glide, None) => [self.edge.clone(), None],
            (Gait::Glide, Some((steps, _))) => {
                let beyond = steps + 1;
                let is_last = !self.on_board(&beyond) || second == Some(&beyond);
                [Some(steps - 1), is_last.then(|| steps.clone())]
            }
            (Gait::GlideToPiece, Some((steps, _))) => {
                [Some(steps - 1), (second == Some(&(steps + 1))).then(|| steps.clone())]
            }
            (Gait::Jump | Gait::JumpOther, Some((steps, other))) => {
                let is_foe = self.puzzle.side_of(*other) != self.puzzle.side_of(self.piece);
                [(*steps == 1 && (!self.gait.sees_sides() || is_foe)).then(|| 2.into()), None]
            }
            (Gait::Mirror, Some((steps, _))) => {
                [Some(steps * 2).filter(|landing| second.is_none_or(|next| landing <= next)), None]
            }
            (Gait::Push, _) => unreachable!("pushes need a bounded grid"),
            (Gait::Ride | Gait::Drive, _)
            | (Gait::GlideToPiece | Gait::Jump | Gait::JumpOther | Gait::Mirror, None) => [None, None],
        };
        landings.map(|steps| steps.filter(|steps| self.on_board(steps)))
    }

    /// The window of an endless ride: where it crosses a row, a column or a diagonal of a piece or a goal,
    /// and one step to either side.
    fn notable_stops(&self) -> Vec<Int> {
        let others = self.puzzle.choices.iter().take(8).flat_map(|choice| &choice.targets);
        let targets = self.puzzle.pieces.iter().map(|piece| &piece.goal).chain(others);
        let goals = targets.filter_map(|target| target.cells()).flat_map(|cells| cells.iter().take(8));
        let mut stops = Vec::new();
        for point in self.position.cells().iter().chain(goals) {
            let offset = point.minus(&self.position.cells()[self.piece]);
            for (a, b) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let pace = &self.unit.x * a + &self.unit.y * b;
                if pace != 0 {
                    let steps = (&offset.x * a + &offset.y * b).div_floor(&pace);
                    stops.extend([&steps - 1, &steps + 1, steps]);
                }
            }
        }
        stops
    }
}
