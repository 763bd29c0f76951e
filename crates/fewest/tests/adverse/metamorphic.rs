//! Puzzles too large for brute force, changed in ways whose effect on the optimum is known.
//!
//! The work is cut short, so each answer is an interval. Those of one optimum must all overlap.

use fastrand::Rng;
use fewest::{Board, Puzzle, Rule, Ruling, Setup, Solver, Status};

use serde_json::json;

use crate::{about, cases, patience, report_on};

type Place = (usize, usize);

#[derive(Clone, Debug)]
struct Sketch {
    size: Place,
    walls: Vec<Place>,
    /// By label.
    rules: Vec<&'static str>,
    names: Vec<String>,
    pieces: Vec<(usize, Place, Place)>,
}

impl Sketch {
    fn random(size: Place, pieces: usize, rules: &[&'static str], rng: &mut Rng) -> Sketch {
        let mut cells: Vec<Place> = (0..size.0).flat_map(|x| (0..size.1).map(move |y| (x, y))).collect();
        rng.shuffle(&mut cells);
        let walls = cells.split_off(cells.len() - rng.usize(..=(cells.len() - pieces - 1).min(cells.len() / 4)));
        let starts = cells[..pieces].to_vec();
        rng.shuffle(&mut cells);
        let labels = if rng.u8(..3) == 0 { rng.usize(2..=pieces) } else { pieces };
        Sketch {
            size,
            walls,
            rules: (0..labels).map(|_| *rng.choice(rules).unwrap()).collect(),
            names: (0..labels).map(|label| label.to_string()).collect(),
            pieces: (0..pieces).map(|piece| (piece % labels, starts[piece], cells[piece])).collect(),
        }
    }

    fn mapped(&self, size: Place, map: impl Fn(Place) -> Place) -> Sketch {
        let walls = self.walls.iter().map(|&wall| map(wall)).collect();
        let pieces = self.pieces.iter().map(|&(label, start, goal)| (label, map(start), map(goal))).collect();
        Sketch { size, walls, pieces, ..self.clone() }
    }

    /// Reflected, transposed, and with its labels renamed and its pieces in another order.
    fn disguises(&self, rng: &mut Rng) -> Vec<Sketch> {
        let (width, height) = self.size;
        let mut renamed = self.clone();
        rng.shuffle(&mut renamed.names);
        rng.shuffle(&mut renamed.pieces);
        vec![
            self.mapped(self.size, |(x, y)| (width - 1 - x, y)),
            self.mapped((height, width), |(x, y)| (y, x)),
            renamed,
        ]
    }

    fn puzzle(&self) -> Puzzle {
        let mut setup =
            Setup::new(Board::grid(self.size.0, self.size.1, |x, y| !self.walls.contains(&(x, y))).unwrap());
        for &(label, start, goal) in &self.pieces {
            let name = &self.names[label];
            setup.piece(name, start, goal).rule_for(name, Rule::named(self.rules[label]).unwrap());
        }
        setup.build().unwrap()
    }

    fn interval(&self) -> (u64, u64) {
        about(format!("{self:?}").as_bytes(), || interval(&self.puzzle()))
    }
}

/// The proved bound and the best cost, with `u64::MAX` for "no plan".
fn interval(puzzle: &Puzzle) -> (u64, u64) {
    let answer = Solver::default().solve(puzzle, &patience(300));
    let report = report_on(puzzle, &answer, &patience(10));
    assert_ne!(report.ruling(), Ruling::False, "{report}\n{puzzle:?}");
    assert_eq!(answer.lower_bound.is_none(), answer.status == Status::Impossible);
    let [bound, cost] =
        [answer.lower_bound, answer.cost].map(|int| int.map_or(u64::MAX, |n| n.to_i64().unwrap() as u64));
    (bound, cost)
}

/// The interval in which all these agree that the optimum lies.
fn common_interval(original: &Sketch, others: &[Sketch]) -> (u64, u64) {
    let intervals: Vec<_> = [original].into_iter().chain(others).map(Sketch::interval).collect();
    let (bound, cost) = intervals.iter().fold((0, u64::MAX), |all, one| (all.0.max(one.0), all.1.min(one.1)));
    assert!(bound <= cost, "{intervals:?}\n{original:?}");
    (bound, cost)
}

#[test]
fn pebbles_keep_their_optimum_in_disguise_and_backwards_and_lose_none_with_a_label() {
    cases(60, 30, |rng| {
        let (size, pieces) =
            rng.choice([((12, 9), 14), ((7, 7), 10), ((20, 3), 8), ((4, 4), 12), ((30, 20), 40)]).unwrap();
        let sketch = Sketch::random(size, pieces, &[rng.choice(["step", "step", "king", "knight"]).unwrap()], rng);
        let mut others = sketch.disguises(rng);
        let backwards = sketch.pieces.iter().map(|&(label, start, goal)| (label, goal, start)).collect();
        others.push(Sketch { pieces: backwards, ..sketch.clone() });
        let (bound, cost) = common_interval(&sketch, &others);

        let mut fewer = sketch.clone();
        let label = rng.usize(..sketch.names.len());
        fewer.pieces.retain(|piece| piece.0 != label);
        assert!(fewer.interval().0 <= cost, "without label {label}: {sketch:?}");
        bound == cost && cost < u64::MAX
    });
}

#[test]
fn mixed_pieces_keep_their_optimum_in_disguise() {
    cases(40, 15, |rng| {
        let (size, pieces) = rng.choice([((8, 8), 5), ((6, 5), 7), ((12, 10), 4)]).unwrap();
        let sketch = Sketch::random(size, pieces, &["step", "king", "knight", "rook", "queen"], rng);
        let (bound, cost) = common_interval(&sketch, &sketch.disguises(rng));
        bound == cost && cost < u64::MAX
    });
}

/// A site too large for brute force: a ring of one-way lanes with chords, and vehicles that each have some goals.
#[derive(Clone, Debug)]
struct Site {
    lanes: Vec<(u32, u32, u32)>,
    trips: Vec<(u32, Vec<u32>)>,
}

impl Site {
    const CELLS: u32 = 40;

    fn random(rng: &mut Rng) -> Site {
        let mut lanes: Vec<_> = (0..Site::CELLS).map(|cell| (cell, (cell + 1) % Site::CELLS, rng.u32(1..20))).collect();
        lanes.extend((0..25).map(|_| (rng.u32(..Site::CELLS), rng.u32(..Site::CELLS), rng.u32(1..20))));
        let [starts, goals] = [0; 2].map(|_| rng.choose_multiple(0..Site::CELLS, 7));
        Site { lanes, trips: starts.into_iter().zip(goals).map(|(start, goal)| (start, vec![goal])).collect() }
    }

    fn interval(&self) -> (u64, u64) {
        let [start, goal] = [0, 1].map(|end| {
            let entry = |(label, trip): (usize, &(u32, Vec<u32>))| {
                (format!("v{label}"), if end == 0 { json!(trip.0) } else { json!({ "any_of": trip.1 }) })
            };
            self.trips.iter().enumerate().map(entry).collect::<serde_json::Map<_, _>>()
        });
        interval(&json!({ "board": { "arcs": self.lanes }, "start": start, "goal": goal }).to_string().parse().unwrap())
    }
}

#[test]
fn scaling_all_lengths_scales_the_optimum_and_one_more_lane_or_goal_never_raises_it() {
    cases(30, 10, |rng| {
        let site = Site::random(rng);
        let (mut scaled, mut wider, mut looser, (bound, cost)) =
            (site.clone(), site.clone(), site.clone(), site.interval());
        scaled.lanes.iter_mut().for_each(|lane| lane.2 *= 7);
        wider.lanes.push((rng.u32(..Site::CELLS), rng.u32(..Site::CELLS), rng.u32(1..20)));
        looser.trips[0].1.extend(Some(rng.u32(..Site::CELLS)).filter(|&cell| cell != site.trips[0].1[0]));
        let scaled = scaled.interval();
        assert!(scaled.0 <= cost.saturating_mul(7) && bound.saturating_mul(7) <= scaled.1, "{site:?}");
        assert!(wider.interval().0 <= cost && looser.interval().0 <= cost, "{wider:?} {looser:?}");
        bound == cost && cost < u64::MAX
    });
}
