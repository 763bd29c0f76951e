//! NURBS curves as tracks.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use fastrand::Rng;
use fewest_model::puzzle::Xy;
use serde_json::json;

use super::Site;
use super::lif::{edge, layout, node};

struct Curve {
    degree: usize,
    knots: Vec<f64>,
    /// Each is x, y and a weight.
    points: Vec<[f64; 3]>,
}

impl Curve {
    fn new(degree: usize, knots: &[f64], points: &[[f64; 3]]) -> Curve {
        Curve { degree, knots: knots.to_vec(), points: points.to_vec() }
    }

    /// As the trajectory of the edge from a to b.
    fn between(&self, [start, end]: [Xy; 2]) -> Site {
        let points: Vec<_> =
            self.points.iter().map(|[x, y, weight]| json!({"x": x, "y": y, "weight": weight})).collect();
        let entry = json!({"trajectory": {"degree": self.degree, "knotVector": self.knots, "controlPoints": points}});
        layout(&[node("a", start, "t", json!({})), node("b", end, "t", json!({}))], &[edge("ab", "t", entry)])
    }

    /// By the recursion of Cox and de Boor.
    fn basis(&self, index: usize, degree: usize, parameter: f64) -> f64 {
        let knots = &self.knots[index..];
        if degree == 0 {
            return f64::from((knots[0]..knots[1]).contains(&parameter));
        }
        let ratio = |above: f64, below: f64| if below == 0.0 { 0.0 } else { above / below };
        ratio(parameter - knots[0], knots[degree] - knots[0]) * self.basis(index, degree - 1, parameter)
            + ratio(knots[degree + 1] - parameter, knots[degree + 1] - knots[1])
                * self.basis(index + 1, degree - 1, parameter)
    }

    /// `share` is from 0 to 1, of the parameters at which the curve is defined.
    fn at(&self, share: f64) -> Xy {
        let [first, last] = [self.knots[self.degree], self.knots[self.points.len()]];
        let parameter = first + (last - first) * share.min(1.0 - 1e-12);
        let mut sum = [0.0; 3];
        for (index, [x, y, weight]) in self.points.iter().enumerate() {
            let pull = weight * self.basis(index, self.degree, parameter);
            sum = [sum[0] + pull * x, sum[1] + pull * y, sum[2] + pull];
        }
        [sum[0] / sum[2], sum[1] / sum[2]]
    }
}

fn distance_to(line: &[Xy], [x, y]: Xy) -> f64 {
    let to_segment = |&[start, end]: &[Xy; 2]| {
        let [dx, dy] = [end[0] - start[0], end[1] - start[1]];
        let share = (((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy).max(1e-30)).clamp(0.0, 1.0);
        (start[0] + share * dx - x).hypot(start[1] + share * dy - y)
    };
    line.array_windows().map(to_segment).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_half_circle_has_its_length_and_its_radius() {
    let corners =
        [[-1.0, 0.0, 1.0], [-1.0, 1.0, FRAC_1_SQRT_2], [0.0, 1.0, 1.0], [1.0, 1.0, FRAC_1_SQRT_2], [1.0, 0.0, 1.0]];
    for radius in [0.3, 2.0, 50.0] {
        let points = corners.map(|[x, y, weight]| [radius * x, radius * y, weight]);
        let curve = Curve::new(2, &[0.0, 0.0, 0.0, 0.5, 0.5, 1.0, 1.0, 1.0], &points);
        let read = curve.between([[-radius, 0.0], [radius, 0.0]]).read("a");
        let lane = read.lane("a", "b");
        assert!((lane.length as f64 - 1000.0 * PI * radius).abs() <= 1.0, "{radius}: {}", lane.length);
        assert!(!lane.via.is_empty() && lane.via.iter().all(|[x, y]| (x.hypot(*y) - radius).abs() < 1e-9));
    }
}

#[test]
fn a_track_and_its_curve_lie_within_a_hundredth_of_each_other() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let degree = rng.usize(1..=4);
        let count = degree + rng.usize(1..4);
        let points = (0..count).map(|_| [6.0 * rng.f64(), 6.0 * rng.f64(), 0.5 + 2.0 * rng.f64()]).collect();
        let is_clamped = rng.bool();
        let mut knots: Vec<f64> = (0..=count + degree).map(|index| index as f64 + 0.5 * rng.f64()).collect();
        if is_clamped {
            let [first, last] = [knots[degree], knots[count]];
            knots.iter_mut().for_each(|knot| *knot = knot.clamp(first, last));
        }
        let curve = Curve { degree, knots, points };
        let exact: Vec<Xy> = (0..=3000).map(|step| curve.at(f64::from(step) / 3000.0)).collect();
        let read = curve.between([exact[0], exact[3000]]).ignoring("coordinates").read("a");
        let lane = read.lane("a", "b");
        let track: Vec<Xy> = read.0.board.network().unwrap().track(lane).collect();
        assert!(exact.iter().all(|&point| distance_to(&track, point) <= 0.01));
        assert!(track.iter().all(|&point| distance_to(&exact, point) <= 0.01));
        let length: f64 = exact.array_windows().map(|[one, next]| (one[0] - next[0]).hypot(one[1] - next[1])).sum();
        assert!((lane.length as f64 / 1000.0 - length).abs() <= 0.02, "{} {length}", lane.length);
    }
}

#[test]
fn a_vehicle_cannot_stand_on_a_curve_that_another_drives() {
    let points = [[0, 0], [0, 6], [8, 6], [8, 0]].map(|[x, y]| json!({"x": x, "y": y}));
    let detour = json!({"trajectory": {"knotVector": [0, 0, 0.3, 0.7, 1, 1], "controlPoints": points}});
    let places = [("a", [0.0, 0.0]), ("b", [8.0, 0.0]), ("c", [4.0, 0.0]), ("d", [4.0, 6.5])];
    let site = layout(&places.map(|(id, place)| node(id, place, "t", json!({}))), &[edge("ab", "t", detour)]);
    let past =
        |cell: &str| site.solve(&format!("start = {{ A = 'a', B = '{cell}' }}\ngoal = {{ A = 'b', B = '{cell}' }}"));
    assert_eq!([past("c"), past("d")], [Some(20_000), None]);
}

#[test]
fn a_curve_that_is_no_way_between_its_nodes_is_refused() {
    let [start, middle, end] = [[0.0, 0.0, 1.0], [2.0, 3.0, 1.0], [4.0, 0.0, 1.0]];
    let bezier = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
    for (curve, cause) in [
        (Curve::new(2, &bezier, &[end, middle, start]), "from node to node"),
        (Curve::new(1, &[0.0, 0.0, 0.5, 0.5, 1.0, 1.0], &[start, middle, start, end]), "leaves a gap"),
        (Curve::new(2, &bezier[1..], &[start, middle, end]), "need 6"),
        (Curve::new(2, &[0.0; 6], &[start, middle, end]), "must rise"),
        (Curve::new(2, &bezier[1..], &[start, end]), "at least 3"),
        (Curve::new(0, &bezier, &[start, end]), "degree"),
        (Curve::new(2, &bezier, &[start, [2.0, 3.0, -1.0], end]), "negative"),
        (Curve::new(2, &bezier, &[[0.0, 0.0, 0.0], middle, end]), "undefined"),
        (
            Curve::new(3, &[0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], &[start, [0.0, 9e8, 1.0], [9e8, 0.0, 1.0], end]),
            "more than",
        ),
    ] {
        let site = curve.between([[0.0, 0.0], [4.0, 0.0]]);
        site.refuses("trajectory", "{");
        site.refused("{", cause);
        assert_eq!(site.ignoring("trajectory").trip("a", "b"), Some(4000));
    }
}
