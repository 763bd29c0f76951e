//! A NURBS curve as the points of a track that stays within 0.01 of it.
//!
//! Each knot span becomes a rational Bézier curve, by blossoming, and is halved until it is flat. Such a curve lies in
//! the convex hull of its control points, so it is as near to its chord as they are. The work is bounded by a multiple
//! of the number of control points.

use crate::puzzle::Xy;

/// How far a track may lie from its curve.
const TOLERANCE: f64 = 0.008;
/// How far a curve's end may lie from its node. The track joins the two.
const WIDEST_GAP: f64 = 0.1;
/// Places that are nearer than this are one, and give no direction.
pub(super) const SAME_PLACE: f64 = 0.0005;
pub(super) const HIGHEST_DEGREE: usize = 15;
/// A track may have so many points, and `POINTS_PER_CONTROL` more for each control point.
const MOST_POINTS: usize = 1024;
const POINTS_PER_CONTROL: usize = 32;
const MOST_HALVINGS: usize = 40;
/// A flat piece is halved so many times more to measure it, since its chord is shorter than it is.
const HALVINGS_FOR_LENGTH: usize = 3;

/// A control point as `[w * x, w * y, w]`, where `w` is its weight.
type Weighted = [f64; 3];

pub(super) struct Nurbs {
    /// From 1 to [`HIGHEST_DEGREE`].
    pub(super) degree: usize,
    pub(super) knots: Vec<f64>,
    pub(super) points: Vec<Xy>,
    /// One for each point.
    pub(super) weights: Vec<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Track {
    /// Its points between its two nodes.
    pub(super) via: Vec<Xy>,
    pub(super) length: f64,
    /// The angles of the way at its start and at its end. `None` if it stays in one place.
    pub(super) directions: Option<[f64; 2]>,
}

pub(super) fn distance(one: Xy, other: Xy) -> f64 {
    (other[0] - one[0]).hypot(other[1] - one[1])
}

pub(super) fn direction(from: Xy, to: Xy) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

impl Track {
    pub(super) fn straight([start, end]: [Xy; 2]) -> Track {
        let length = distance(start, end);
        Track { via: Vec::new(), length, directions: (length >= SAME_PLACE).then(|| [direction(start, end); 2]) }
    }
}

impl Nurbs {
    /// Bézier curves of one degree, each of which starts on the last point of the one before.
    pub(super) fn of_beziers(degree: usize, points: Vec<Xy>) -> Nurbs {
        let curves = (points.len() - 1) / degree;
        let joints = (0..=curves).flat_map(|joint| std::iter::repeat_n(joint as f64, degree));
        let knots = [0.0].into_iter().chain(joints).chain([curves as f64]).collect();
        Nurbs { degree, knots, weights: vec![1.0; points.len()], points }
    }

    /// The track from one node along the curve to another. The error is a sentence about the curve.
    pub(super) fn track(&self, [start, end]: [Xy; 2]) -> Result<Track, String> {
        self.validate()?;
        let most_points = MOST_POINTS + POINTS_PER_CONTROL * self.points.len();
        let mut sampler = Sampler { points: vec![start], length: 0.0, most_points };
        let mut first_direction = None;
        let mut last_direction = None;
        for span in self.spans() {
            let bezier = self.bezier(span);
            let [first, last] = chord(&bezier)?;
            sampler.join(first)?;
            sampler.follow(&bezier, 0)?;
            let is_apart = |from: Xy| move |point: &Xy| distance(from, *point) >= SAME_PLACE;
            let leaving = places(&bezier).find(is_apart(first)).map(|next| direction(first, next));
            let arriving = places(&bezier).rfind(is_apart(last)).map(|before| direction(before, last));
            first_direction = first_direction.or(leaving);
            last_direction = arriving.or(last_direction);
        }
        sampler.join(end)?;
        let inner = sampler.points.get(1..sampler.points.len() - 1).unwrap_or_default();
        let directions = first_direction.zip(last_direction).map(Into::into);
        Ok(Track { via: inner.to_vec(), length: sampler.length, directions })
    }

    fn validate(&self) -> Result<(), String> {
        let knots_needed = self.points.len() + self.degree + 1;
        if self.points.len() <= self.degree {
            Err(format!("a curve of degree {} needs at least {} control points", self.degree, self.degree + 1))
        } else if self.knots.len() != knots_needed {
            Err(format!("it has {} knots, and its degree and control points need {knots_needed}", self.knots.len()))
        } else if !self.knots.is_sorted() || self.spans().next().is_none() {
            Err("its knots must rise".to_owned())
        } else if self.weights.iter().any(|&weight| weight < 0.0) {
            Err("a weight is negative".to_owned())
        } else if !self.points.iter().flatten().all(|part| part.abs() <= super::layout::FARTHEST) {
            Err("a control point has a coordinate beyond 10^9".to_owned())
        } else {
            Ok(())
        }
    }

    /// The indices of the knots at which a piece of the curve begins.
    fn spans(&self) -> impl Iterator<Item = usize> {
        (self.degree..self.points.len()).filter(|&span| self.knots[span] < self.knots[span + 1])
    }

    /// Control point `i` of a span is the blossom at `degree - i` times its start and `i` times its end.
    fn bezier(&self, span: usize) -> Vec<Weighted> {
        let first = span - self.degree;
        let weighted = |index: usize| {
            let [x, y] = self.points[index];
            [x, y, 1.0].map(|part| part * self.weights[index])
        };
        let blossom = |ends: usize| {
            let mut points: Vec<Weighted> = (first..=span).map(weighted).collect();
            for round in 1..=self.degree {
                let parameter = self.knots[if round <= ends { span + 1 } else { span }];
                for index in (round..=self.degree).rev() {
                    let low = self.knots[first + index];
                    let high = self.knots[span + 1 + index - round];
                    points[index] = mix(points[index - 1], points[index], (parameter - low) / (high - low));
                }
            }
            points[self.degree]
        };
        (0..=self.degree).map(blossom).collect()
    }
}

struct Sampler {
    /// The track so far, which is never empty.
    points: Vec<Xy>,
    length: f64,
    most_points: usize,
}

impl Sampler {
    /// Goes straight on to a point that the track should have reached already.
    fn join(&mut self, point: Xy) -> Result<(), String> {
        let reached = self.points[self.points.len() - 1];
        let gap = distance(reached, point);
        if gap > WIDEST_GAP {
            let [reached, point] = [reached, point].map(|[x, y]| format!("({x:.3}, {y:.3})"));
            return Err(format!("it must lead from node to node, and leaves a gap between {reached} and {point}"));
        }
        if gap >= SAME_PLACE {
            self.points.push(point);
        }
        self.length += gap;
        Ok(())
    }

    fn follow(&mut self, bezier: &[Weighted], halvings: usize) -> Result<(), String> {
        if halvings > MOST_HALVINGS || self.points.len() > self.most_points {
            return Err(format!("it needs more than {} points to be followed to within 0.01", self.most_points));
        }
        let ends = chord(bezier)?;
        if places(bezier).all(|point| distance_to_segment(point, ends) <= TOLERANCE) {
            self.length += length(bezier, HALVINGS_FOR_LENGTH)?;
            self.points.push(ends[1]);
            return Ok(());
        }
        halves(bezier).iter().try_for_each(|half| self.follow(half, halvings + 1))
    }
}

fn mix(one: Weighted, other: Weighted, share: f64) -> Weighted {
    std::array::from_fn(|axis| one[axis] * (1.0 - share) + other[axis] * share)
}

/// The control points that have any weight.
fn places(bezier: &[Weighted]) -> impl DoubleEndedIterator<Item = Xy> {
    bezier.iter().filter(|[.., weight]| *weight != 0.0).map(|[x, y, weight]| [x / weight, y / weight])
}

fn chord(bezier: &[Weighted]) -> Result<[Xy; 2], String> {
    let ends = [bezier[0], bezier[bezier.len() - 1]].map(|[x, y, weight]| [x / weight, y / weight]);
    if !ends.iter().flatten().all(|part| part.is_finite()) {
        return Err("its weights and knots leave a point of it undefined".to_owned());
    }
    Ok(ends)
}

/// By de Casteljau's algorithm.
fn halves(bezier: &[Weighted]) -> [Vec<Weighted>; 2] {
    let mut first = Vec::with_capacity(bezier.len());
    let mut second = bezier.to_vec();
    for left in (0..bezier.len()).rev() {
        first.push(second[0]);
        for index in 0..left {
            second[index] = mix(second[index], second[index + 1], 0.5);
        }
    }
    [first, second]
}

fn length(bezier: &[Weighted], halvings: usize) -> Result<f64, String> {
    if halvings == 0 || bezier.len() == 2 {
        return chord(bezier).map(|[start, end]| distance(start, end));
    }
    halves(bezier).iter().map(|half| length(half, halvings - 1)).sum()
}

fn distance_to_segment(point: Xy, [start, end]: [Xy; 2]) -> f64 {
    let along = [end[0] - start[0], end[1] - start[1]];
    let square = along[0] * along[0] + along[1] * along[1];
    let projected = (point[0] - start[0]) * along[0] + (point[1] - start[1]) * along[1];
    let share = if square > 0.0 { (projected / square).clamp(0.0, 1.0) } else { 0.0 };
    distance(point, [start[0] + share * along[0], start[1] + share * along[1]])
}
