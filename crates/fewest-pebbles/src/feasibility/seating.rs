//! Bipartite matching by augmenting paths: gives loose pieces vertices of their zones to end on.
//!
//! Pieces stay where they are if they may, and else take the nearest free vertices, since that makes plans short.

use std::collections::hash_map::Entry;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_base::graph::{Adjacency, distances};
use rustc_hash::FxHashMap;

use super::region::{NONE, Region};

/// The most teams for which nearness is worked out. Each takes a pass over the region.
const MEASURED_TEAMS: usize = 8;

/// Keeps each piece to the vertices that are set aside for its class.
#[derive(Clone, Copy)]
pub(super) struct Territories<'a> {
    /// The class of the piece that starts on each vertex.
    pub(super) of_piece: &'a [u32],
    pub(super) of_vertex: &'a [u32],
}

pub(super) enum Seating {
    /// The kind that ends on each vertex.
    Goal(Vec<u32>),
    /// These zones have fewer vertices together than loose pieces. Empty if territories lack a fixed goal's piece.
    Crowded(Vec<u32>),
}

/// The loose pieces of one class and one zone.
struct Team {
    zone: u32,
    /// The vertices on which they start.
    members: Vec<u32>,
    /// The vertices on which they may end, best first.
    seats: Vec<u32>,
    seated: usize,
}

/// With `rng`, the choice among seatings is random.
pub(super) fn seat(
    region: &Region<'_>,
    territories: Option<Territories<'_>>,
    mut rng: Option<&mut Rng>,
    budget: &Budget,
) -> Result<Seating, Stop> {
    let Some(mut teams) = teams(region, territories, budget)? else { return Ok(Seating::Crowded(Vec::new())) };
    teams.sort_by_key(|team| team.seats.len());
    let mut ticker = budget.ticker();
    let mut owner = vec![NONE; region.graph.len()];
    let mut measured = 0;
    for (number, team) in (0..).zip(&mut teams) {
        ticker.spend(team.seats.len() + team.members.len())?;
        if let Some(rng) = rng.as_deref_mut() {
            rng.shuffle(&mut team.seats);
            rng.shuffle(&mut team.members);
        } else {
            let may_stay = |vertex: &u32| owner[*vertex as usize] == NONE && team.seats.binary_search(vertex).is_ok();
            let (staying, leaving): (Vec<u32>, Vec<u32>) = team.members.iter().copied().partition(may_stay);
            for &vertex in &staying {
                owner[vertex as usize] = number;
            }
            team.seated = staying.len();
            if !leaving.is_empty() && measured < MEASURED_TEAMS {
                measured += 1;
                let distance = distances(&region.graph, leaving, budget)?;
                team.seats.sort_by_key(|&seat| distance[seat as usize]);
            }
        }
        for &seat in &team.seats {
            if team.seated < team.members.len() && owner[seat as usize] == NONE {
                owner[seat as usize] = number;
                team.seated += 1;
            }
        }
    }
    for number in 0..teams.len() {
        while teams[number].seated < teams[number].members.len() {
            if let Some(crowd) = augment(&mut teams, number as u32, &mut owner, &mut ticker)? {
                return Ok(Seating::Crowded(crowd.into_iter().map(|team| teams[team as usize].zone).collect()));
            }
        }
    }
    Ok(Seating::Goal(goal_of(region, &teams, &owner, rng.is_none())))
}

/// The fixed goals, and each team's pieces on the seats that it owns.
///
/// With `may_stay`, one that starts on such a seat keeps it.
fn goal_of(region: &Region<'_>, teams: &[Team], owner: &[u32], may_stay: bool) -> Vec<u32> {
    let mut goal = region.fixed.clone();
    for (number, team) in (0..).zip(teams) {
        let stays = |vertex: &u32| may_stay && owner[*vertex as usize] == number;
        let (staying, leaving): (Vec<u32>, Vec<u32>) = team.members.iter().copied().partition(stays);
        for vertex in staying {
            goal[vertex as usize] = region.start[vertex as usize];
        }
        let mut leaving = leaving.into_iter();
        for &seat in &team.seats {
            if owner[seat as usize] == number && goal[seat as usize] == NONE {
                goal[seat as usize] = leaving.next().map_or(NONE, |vertex| region.start[vertex as usize]);
            }
        }
    }
    goal
}

/// `None` if some class has too few or too many pieces for the fixed goals in its territory.
fn teams(
    region: &Region<'_>,
    territories: Option<Territories<'_>>,
    budget: &Budget,
) -> Result<Option<Vec<Team>>, Stop> {
    let class_of = |vertex: u32| territories.map_or(0, |territories| territories.of_piece[vertex as usize]);
    let holder_of = |vertex: u32| territories.map_or(0, |territories| territories.of_vertex[vertex as usize]);
    let is_home = |vertex: u32| {
        region.start[vertex as usize] == region.fixed[vertex as usize] && class_of(vertex) == holder_of(vertex)
    };
    let mut ticker = budget.ticker();
    let mut wanted = FxHashMap::<(u32, u32), u32>::default();
    for vertex in region.graph.vertices().filter(|&vertex| region.fixed[vertex as usize] != NONE && !is_home(vertex)) {
        ticker.tick()?;
        *wanted.entry((holder_of(vertex), region.fixed[vertex as usize])).or_default() += 1;
    }
    // The fixed goals go first to pieces that would have to move anyway.
    let (settled, astray): (Vec<u32>, Vec<u32>) = (region.occupied().filter(|&vertex| !is_home(vertex)))
        .partition(|&vertex| region.admits(region.start[vertex as usize], vertex));
    let mut teams = Vec::new();
    let mut numbers = FxHashMap::default();
    for vertex in astray.into_iter().chain(settled) {
        ticker.tick()?;
        let kind = region.start[vertex as usize];
        let zone = region.kinds[kind as usize].zone;
        match wanted.get_mut(&(class_of(vertex), kind)) {
            Some(count) if *count > 0 => *count -= 1,
            _ if zone == NONE => return Ok(None),
            _ => {
                let number = *numbers.entry((class_of(vertex), zone)).or_insert(teams.len());
                if number == teams.len() {
                    teams.push(Team { zone, members: Vec::new(), seats: Vec::new(), seated: 0 });
                }
                teams[number].members.push(vertex);
            }
        }
    }
    for (zone, vertices) in (0..).zip(&region.zones) {
        for &vertex in vertices {
            ticker.tick()?;
            if let Some(&number) = numbers.get(&(holder_of(vertex), zone)) {
                teams[number].seats.push(vertex);
            }
        }
    }
    Ok(wanted.values().all(|&count| count == 0).then_some(teams))
}

/// Seats more of team `first` by a chain of teams that each give way to the one before. Where there is no such chain,
/// returns the teams that were tried, which own every seat that any of them has.
fn augment(
    teams: &mut [Team],
    first: u32,
    owner: &mut [u32],
    ticker: &mut Ticker<'_>,
) -> Result<Option<Vec<u32>>, Stop> {
    let mut asked_by = FxHashMap::from_iter([(first, NONE)]);
    let mut queue = vec![first];
    let mut done = 0;
    while !asked_by.contains_key(&NONE) {
        let Some(&team) = queue.get(done) else { return Ok(Some(queue)) };
        done += 1;
        for &seat in &teams[team as usize].seats {
            ticker.tick()?;
            if let Entry::Vacant(new) = asked_by.entry(owner[seat as usize]) {
                new.insert(team);
                queue.push(owner[seat as usize]);
            }
        }
    }
    let mut links = Vec::new();
    let mut giver = NONE;
    while giver != first {
        let taker = asked_by[&giver];
        let seats = teams[taker as usize].seats.iter().copied().filter(|&seat| owner[seat as usize] == giver);
        links.push((taker, seats.collect::<Vec<u32>>()));
        giver = taker;
    }
    let team = &mut teams[first as usize];
    let amount = links.iter().map(|(_, seats)| seats.len()).fold(team.members.len() - team.seated, usize::min);
    for (taker, seats) in links {
        for &seat in &seats[..amount] {
            owner[seat as usize] = taker;
        }
    }
    team.seated += amount;
    Ok(None)
}
