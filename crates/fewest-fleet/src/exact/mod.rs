//! Searches of the joint positions of a few vehicles on a graph, in exponential time and memory.
//!
//! One finds the optimum of a small fleet. The other looks for a *jam*: a few vehicles that cannot all finish even
//! alone, which proves that the fleet cannot. It also tries the whole fleet greedily, which gives plans in tight spots.

mod search;

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::answer::evidence::fleet::Jam;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Finite, Leapers};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start};
use fewest_spaces::tokens::TAKES_WITH_LENGTHS;

use super::bound::evidence;
use search::{Direction, Ending, Order, Search, Site};

/// The positions that one group's search may have in each direction. `check` must search them again.
const MOST_POSITIONS: usize = 1 << 17;
const LARGEST_GROUP: usize = 6;
/// With positions of at most so many bits, all are seen before `fleet` has a proof.
const BITS_OF_TINY_SITE: f64 = 16.0;
/// What it takes to resume one group's search.
const WORK_TO_RESUME: Work = MILLISECOND / 100;

pub const CHEAPEST_ON_ROADS: Entry = Entry {
    name: "cheapest on roads",
    takes: Leapers::ON_TRIPS,
    start: Start::Finite(|puzzle, _| {
        searches_exactly(puzzle).then(|| Box::new(Cheapest { puzzle, running: None }) as _)
    }),
};

pub const JAM: Entry = Entry {
    name: "jam",
    takes: Leapers::ON_TRIPS,
    start: Start::Finite(|puzzle, _| {
        let is_for_roads = puzzle.board.network().is_some() && !puzzle.features().are_within(TAKES_WITH_LENGTHS);
        is_for_roads.then(|| Box::new(Jams { puzzle, running: None }) as _)
    }),
};

/// Whether this module's search for the optimum takes the puzzle. It leaves to the packed searches what they take.
pub fn searches_exactly(puzzle: &Finite) -> bool {
    let features = puzzle.features();
    let is_left_over = features.are_within(Leapers::ON_TRIPS) && !features.are_within(TAKES_WITH_LENGTHS);
    is_left_over && puzzle.board.network().is_some() && !puzzle.setting.count.joins_runs()
}

/// The bits that it takes to say where the pieces that move stand.
fn position_bits(puzzle: &Finite) -> f64 {
    let moving = puzzle.pieces.iter().filter(|piece| !puzzle.setting.is_still(piece.label)).count();
    moving as f64 * (puzzle.board.cell_count() as f64).log2()
}

struct Cheapest<'a> {
    puzzle: &'a Finite,
    running: Option<(Site<'a>, Search)>,
}

impl Method for Cheapest<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        match position_bits(self.puzzle) {
            ..=BITS_OF_TINY_SITE if self.running.is_none() => Demand::Now(20 * MILLISECOND),
            ..=40.0 => Demand::Part(0.4),
            ..=64.0 => Demand::Part(0.05),
            _ => Demand::Part(0.0),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let (site, search) = match &mut self.running {
            Some(running) => running,
            none => {
                let site = Site::new(self.puzzle, budget)?;
                let search = Search::of_fleet(&site, Order::Cheapest, budget)?;
                none.insert((site, search))
            }
        };
        let enough = incumbent.cost().unwrap_or(u64::MAX);
        let ending = search.advance(site, work, enough, budget);
        let bound = search.bound().min(enough);
        let positions = search.positions() as u64;
        if bound == u64::MAX {
            incumbent.prove_impossible("search", Searched::Exhausted { positions });
        }
        incumbent.offer_bound("search", bound, Searched::Search { bound });
        if let Ending::Found(steps) = ending? {
            incumbent.offer_plan("search", self.puzzle, steps);
        }
        budget.report(Progress { positions: Some(positions), ..incumbent.progress() });
        Ok(Some(work))
    }
}

struct Jams<'a> {
    puzzle: &'a Finite,
    running: Option<JamSearch<'a>>,
}

struct JamSearch<'a> {
    site: Site<'a>,
    /// The next group, as rising indices into the pieces that move. Empty once all were tried.
    group: Vec<usize>,
    /// `None` once it has ended or run out of memory.
    greedy: Option<Search>,
}

impl Method for Jams<'_> {
    fn demand(&self, incumbent: &Incumbent, _: Pace) -> Demand {
        match position_bits(self.puzzle) {
            _ if incumbent.cost().is_some() || incumbent.plan_exists => Demand::Idle,
            // A jam says more than a search does, so on a small site it is looked for first.
            ..=BITS_OF_TINY_SITE if self.running.is_none() => Demand::Now(MILLISECOND),
            ..=256.0 => Demand::Part(0.3),
            _ => Demand::Part(0.03),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let JamSearch { site, group, greedy } = match &mut self.running {
            Some(running) => running,
            none => {
                let site = Site::new(self.puzzle, budget)?;
                let greedy = Some(Search::of_fleet(&site, Order::Greedy, budget)?);
                none.insert(JamSearch { group: first_group(2, site.moving.len()), site, greedy })
            }
        };
        let mut spent = 0;
        while spent < work / 2 && !group.is_empty() {
            let members: Vec<u32> = group.iter().map(|&index| site.moving[index]).collect();
            if let Some(direction) = proves_jam(site, &members, &mut spent, budget)? {
                let pieces = members.iter().map(|&piece| evidence::standing(self.puzzle, piece)).collect();
                incumbent.prove_impossible("verdict", Jam::Jam { pieces, backward: direction == Direction::Backward });
                return Ok(None);
            }
            next_group(group, site.moving.len());
        }
        let left = work.saturating_sub(spent).max(work / 2);
        let ending = greedy.as_mut().map(|search| search.advance(site, left, u64::MAX, budget));
        match ending {
            Some(Ok(Ending::Found(steps))) => {
                incumbent.offer_plan("search", self.puzzle, steps);
                return Ok(None);
            }
            Some(Ok(Ending::Exhausted)) => {
                let positions = greedy.as_ref().map_or(0, |search| search.positions() as u64);
                incumbent.prove_impossible("search", Searched::Exhausted { positions });
                *greedy = None;
            }
            Some(Err(Stop::Memory)) => *greedy = None,
            Some(Err(stop)) => return Err(stop),
            Some(Ok(Ending::Paused)) | None => {}
        }
        Ok((greedy.is_some() || !group.is_empty()).then_some(spent + left))
    }
}

/// The direction in which a search has shown that these pieces cannot all finish, if one has. It adds to `spent`.
fn proves_jam(site: &Site<'_>, members: &[u32], spent: &mut Work, budget: &Budget) -> Result<Option<Direction>, Stop> {
    let mut searches = vec![(Direction::Forward, Search::of_group(site, members, Direction::Forward, budget)?)];
    let mut work = MILLISECOND / 2;
    while searches.iter().any(|(_, search)| search.positions() < MOST_POSITIONS) {
        for (direction, search) in searches.iter_mut().filter(|(_, search)| search.positions() < MOST_POSITIONS) {
            let before = search.work();
            let ending = search.advance(site, work, u64::MAX, budget)?;
            *spent += search.work() - before + WORK_TO_RESUME;
            match ending {
                Ending::Found(_) => return Ok(None),
                Ending::Exhausted => return Ok(Some(*direction)),
                Ending::Paused => {}
            }
        }
        if searches.len() == 1 && site.can_go_backward(members) {
            searches.push((Direction::Backward, Search::of_group(site, members, Direction::Backward, budget)?));
        }
        work = (2 * work).min(10 * MILLISECOND);
    }
    Ok(None)
}

fn first_group(size: usize, pieces: usize) -> Vec<usize> {
    if size <= pieces.min(LARGEST_GROUP) { (0..size).collect() } else { Vec::new() }
}

/// Goes on to the next group of this size in lexicographic order, and after the last to the first of the next size.
fn next_group(group: &mut Vec<usize>, pieces: usize) {
    let size = group.len();
    match (0..size).rfind(|&place| group[place] < pieces - size + place) {
        Some(place) => {
            let first = group[place] + 1;
            for (member, index) in group[place..].iter_mut().zip(first..) {
                *member = index;
            }
        }
        None => *group = first_group(size + 1, pieces),
    }
}
