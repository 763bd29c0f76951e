//! The verdict on one region: exact for fixed goals, and sound for loose ones.
//!
//! A goal with loose pieces is possible if some way of making it fixed is, and impossible if an obstacle holds for all
//! such ways. Between the two the verdict stays open.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::verdict::Obstacle;

use super::classes::{Boundary, Classes};
use super::region::{NONE, Region};
use super::seating::{Seating, Territories, seat};
use super::{corridor, ring, territory, wilson};

/// About how many vertices are visited in all while loose goals, or boundaries, are tried one by one.
const TRIAL_WORK: usize = 2_000_000;
/// The most random ways to fix a loose goal that are tried, and the fewest boundaries.
const MOST_RANDOM_GOALS: usize = 40;
const FEWEST_BOUNDARIES: usize = 6;

pub(super) enum Verdict {
    /// A goal that can be reached: the kind that ends on each vertex.
    Possible(Vec<u32>),
    Impossible(Obstacle),
    Open,
}

/// Some piece of the region must move.
pub(super) fn judge(region: &Region<'_>, budget: &Budget) -> Result<Verdict, Stop> {
    if region.holes == 0 {
        let piece = region.standing(region.unmet().expect("a piece must move"));
        return Ok(Verdict::Impossible(Obstacle::NoHole { piece }));
    }
    let goal = match region.loose() {
        0 => region.fixed.clone(),
        _ => match seat(region, None, None, budget)? {
            Seating::Goal(goal) => goal,
            Seating::Crowded(zones) => return Ok(Verdict::Impossible(too_few_goals(region, &zones))),
        },
    };
    if let Some(ring) = ring::around(&region.graph) {
        return judge_ring(region, &ring, goal, budget);
    }
    let classes = Classes::new(&region.graph, &region.start, budget)?;
    let judge = Judge { region, classes, budget };
    if region.loose() > 0 {
        return judge.loose(goal);
    }
    let obstacle = match judge.classes.disturbed(&region.start, &goal).first() {
        Some(&lowest) => {
            let boundary = judge.classes.boundary(lowest).expect("the highest class is never disturbed alone");
            let obstacle = corridor::obstacle(region, &judge.classes, boundary, budget)?;
            Some(obstacle.expect("the lowest disturbed class differs at its boundary"))
        }
        None => judge.bicomponent_obstacle(&[&goal])?,
    };
    Ok(obstacle.map_or(Verdict::Possible(goal), Verdict::Impossible))
}

fn too_few_goals(region: &Region<'_>, zones: &[u32]) -> Obstacle {
    let mut is_crowded = vec![false; region.zones.len()];
    let mut is_goal = vec![false; region.graph.len()];
    for &zone in zones {
        is_crowded[zone as usize] = true;
        for &vertex in &region.zones[zone as usize] {
            is_goal[vertex as usize] = true;
        }
    }
    let is_affected = |kind: u32| {
        region.kinds.get(kind as usize).is_some_and(|kind| kind.loose > 0 && is_crowded[kind.zone as usize])
    };
    let pieces: Vec<u32> = region.occupied().filter(|&vertex| is_affected(region.start[vertex as usize])).collect();
    let mut labels: Vec<u32> = pieces.iter().map(|&vertex| region.labels[vertex as usize]).collect();
    labels.sort_unstable();
    labels.dedup();
    Obstacle::TooFewGoals {
        labels: labels.into_iter().map(|label| region.puzzle.setting.name(label).clone()).collect(),
        cell: region.name(pieces[0]),
        pieces: pieces.len() as u64,
        goals: is_goal.iter().zip(&region.fixed).filter(|(open, kind)| **open || is_affected(**kind)).count() as u64,
    }
}

fn trials(region: &Region<'_>) -> usize {
    (TRIAL_WORK / (region.graph.len() + region.zones.iter().map(Vec::len).sum::<usize>())).max(2)
}

fn judge_ring(region: &Region<'_>, ring: &[u32], goal: Vec<u32>, budget: &Budget) -> Result<Verdict, Stop> {
    let turns_into =
        |start: &[u32], goal: &[u32]| !ring::rotations(&ring::read(ring, start), &ring::read(ring, goal)).is_empty();
    if turns_into(&region.start, &goal) {
        return Ok(Verdict::Possible(goal));
    }
    let only_fixed = |position: &[u32]| -> Vec<u32> {
        let is_fixed = |kind: u32| region.kinds.get(kind as usize).is_some_and(|kind| kind.loose == 0);
        position.iter().map(|&kind| if is_fixed(kind) { kind } else { NONE }).collect()
    };
    let start = only_fixed(&region.start);
    let goal = only_fixed(&goal);
    if !turns_into(&start, &goal) {
        let three = ring::reversed_three(ring, &start, &goal).into_iter().flatten();
        let pieces = three.map(|vertex| region.standing(vertex)).collect();
        return Ok(Verdict::Impossible(Obstacle::RingOrder { ring: region.names(ring), pieces }));
    }
    Ok(ring::thread_loose(region, ring, trials(region), budget)?.map_or(Verdict::Open, Verdict::Possible))
}

struct Judge<'a> {
    region: &'a Region<'a>,
    classes: Classes<'a>,
    budget: &'a Budget,
}

impl Judge<'_> {
    fn bicomponent_obstacle(&self, goals: &[&[u32]]) -> Result<Option<Obstacle>, Stop> {
        match self.region.holes {
            1 => wilson::obstacle(self.region, &self.classes.bicomponents, goals, self.budget),
            _ => Ok(None),
        }
    }

    /// `nearest` meets the loose goal, but may be out of reach.
    fn loose(&self, nearest: Vec<u32>) -> Result<Verdict, Stop> {
        let Judge { region, classes, budget } = self;
        let disturbed = classes.disturbed(&region.start, &nearest);
        if disturbed.is_empty() && self.bicomponent_obstacle(&[&nearest])?.is_none() {
            return Ok(Verdict::Possible(nearest));
        }
        let of_piece = classes.of(&region.start);
        let mut rng = Rng::with_seed(0);
        // The first two tries are guesses, and the others are random.
        for trial in 0..trials(region).min(MOST_RANDOM_GOALS) + 2 {
            budget.check()?;
            let of_vertex = match trial {
                0 => classes.of(&nearest),
                1 if region.holes > 1 => territory::share_out(region, classes, &of_piece, budget)?,
                _ => match seat(region, None, Some(&mut rng), budget)? {
                    Seating::Goal(goal) => classes.of(&goal),
                    Seating::Crowded(_) => break,
                },
            };
            let territories = Territories { of_piece: &of_piece, of_vertex: &of_vertex };
            if let Seating::Goal(goal) = seat(region, Some(territories), (trial > 1).then_some(&mut rng), budget)?
                && classes.disturbed(&region.start, &goal).is_empty()
                && self.bicomponent_obstacle(&[&goal])?.is_none()
            {
                return Ok(Verdict::Possible(goal));
            }
        }
        for boundary in self.suspects(&disturbed, of_piece).take(trials(region).max(FEWEST_BOUNDARIES)) {
            if let Some(obstacle) = corridor::obstacle(region, classes, boundary, budget)? {
                return Ok(Verdict::Impossible(obstacle));
            }
        }
        Ok(self.obstacle_to_one_loose()?.map_or(Verdict::Open, Verdict::Impossible))
    }

    /// Every boundary, after those of the `disturbed` classes and those at the ends of their corridors.
    fn suspects(&self, disturbed: &[u32], mut all: Vec<u32>) -> impl Iterator<Item = Boundary> {
        all.retain(|&class| class != NONE);
        all.sort_unstable();
        all.dedup();
        let with_ends = |boundary: Boundary| {
            let ranks = self.classes.ranks(boundary.vertex).into_iter();
            let fronts = ranks.flat_map(|(bottom, ranks)| [self.classes.bicomponents.size(bottom) - 1, *ranks.end()]);
            std::iter::once(boundary).chain(fronts.map(move |front| Boundary { front, ..boundary }))
        };
        let first = disturbed.iter().filter_map(|&class| self.classes.boundary(class)).flat_map(with_ends);
        first.chain(all.into_iter().filter_map(|class| self.classes.boundary(class)))
    }

    /// One hole and one loose piece leave at most two goals, and one bicomponent may rule out both.
    fn obstacle_to_one_loose(&self) -> Result<Option<Obstacle>, Stop> {
        let region = self.region;
        if region.holes > 1 || region.loose() > 1 {
            return Ok(None);
        }
        let Some((kind, loose)) = (0..).zip(&region.kinds).find(|(_, kind)| kind.loose == 1) else { return Ok(None) };
        let with_piece_on = |&vertex: &u32| {
            let mut goal = region.fixed.clone();
            goal[vertex as usize] = kind;
            goal
        };
        let goals: Vec<Vec<u32>> = region.zones[loose.zone as usize].iter().map(with_piece_on).collect();
        let mut goals: Vec<&[u32]> = goals.iter().map(Vec::as_slice).collect();
        let keeps_classes = |goal: &&[u32]| self.classes.disturbed(&region.start, goal).is_empty();
        let Some(first) = goals.iter().position(keeps_classes) else { return Ok(None) };
        goals.swap(0, first);
        self.bicomponent_obstacle(&goals)
    }
}
