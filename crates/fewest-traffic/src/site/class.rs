//! What vehicles with the same lanes and the same speed have in common.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{Finite, Label, Lane, UNIT_SPEED};
use rustc_hash::FxHashMap;

use super::roads::Roads;
use super::traps;
use crate::clock::Time;

/// No forecast of one move is longer, so that sums cannot overflow.
const LONGEST: u128 = 1 << 40;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub duration: Time,
    /// What driving the lane costs beside the time that it takes.
    pub toll: Time,
}

/// Where a vehicle may drive, either with a load or without.
pub struct Access {
    pub vehicle_type: u32,
    /// By lane.
    pub may_take: Vec<bool>,
    /// By pose: whether no way leads back from it to the main part of the site.
    pub traps: Vec<bool>,
}

pub struct Class {
    /// Without a load, and with one.
    pub access: [Arc<Access>; 2],
    /// By the lane's sort.
    pub paces: Vec<Pace>,
    /// The mean duration of a move.
    pub typical: Time,
}

/// The classes, and each label's.
pub fn classify(puzzle: &Finite, roads: &Roads) -> Result<(Vec<Class>, Vec<u32>), Stop> {
    let mut accesses = FxHashMap::default();
    let mut numbers = FxHashMap::default();
    let mut classes = Vec::new();
    let mut of_label = Vec::new();
    for label in &puzzle.setting.labels {
        // Loads and stops change while the traffic runs, so they are no part of a class.
        let mobility = Label { is_loaded: false, stops: None, ..label.clone() }.mobility();
        let number = *numbers.entry((mobility, label.speed)).or_insert(classes.len() as u32);
        of_label.push(number);
        if (number as usize) < classes.len() {
            continue;
        }
        let access = match accesses.get(&mobility).cloned() {
            Some(known) => known,
            None => by_load(puzzle, roads, label)?,
        };
        accesses.insert(mobility, access.clone());
        let paces: Vec<Pace> = roads.sorts.iter().map(|lane| pace(puzzle, lane, label.speed)).collect();
        let total: i128 = roads.lanes.iter().map(|lane| i128::from(paces[lane.sort as usize].duration)).sum();
        let typical = (total / roads.lanes.len().max(1) as i128).max(1) as Time;
        classes.push(Class { access, paces, typical });
    }
    Ok((classes, of_label))
}

fn by_load(puzzle: &Finite, roads: &Roads, label: &Label) -> Result<[Arc<Access>; 2], Stop> {
    let empty = Arc::new(access(puzzle, roads, label, false)?);
    let minds_loads =
        roads.table.as_ref().is_some_and(|table| table.has_lane_only_for(false) || table.has_lane_only_for(true));
    let loaded = if minds_loads { Arc::new(access(puzzle, roads, label, true)?) } else { empty.clone() };
    Ok([empty, loaded])
}

fn access(puzzle: &Finite, roads: &Roads, label: &Label, is_loaded: bool) -> Result<Access, Stop> {
    let rule = &puzzle.setting.rules[label.rule as usize];
    let may_take = |lane: u32| {
        let from = roads.slot_of(roads.get(lane).from);
        let to = roads.slot_of(roads.get(lane).to);
        let leaps = |grid: &_| {
            rule.motions().iter().any(|motion| puzzle.shift(grid, label, from, motion.dx, motion.dy) == Some(to))
        };
        let is_allowed = roads.table.as_ref().is_none_or(|table| label.ban(table.get(lane), is_loaded).is_none());
        !rule.is_still() && label.may_enter(to) && is_allowed && puzzle.board.grid().is_none_or(leaps)
    };
    let may_take: Vec<bool> = (0..roads.lanes.len() as u32).map(may_take).collect();
    let traps = traps::find(roads, label.vehicle, &may_take, &Budget::unlimited())?;
    Ok(Access { vehicle_type: label.vehicle, may_take, traps })
}

/// A lane's toll is half as much again as the time in which the vehicle would drive its cost.
fn pace(puzzle: &Finite, lane: &Lane, speed: u64) -> Pace {
    let scale = if puzzle.board.has_lengths() { 1 } else { 1000 };
    let time = |length: u64, speed: u64| {
        let time = (u128::from(length) * scale * u128::from(UNIT_SPEED)).div_ceil(speed.into());
        time.clamp(1, LONGEST) as Time
    };
    let toll = time(lane.cost, speed) * 3 / 2;
    Pace { duration: time(lane.length, lane.speed_for(speed)) + lane.wait as Time, toll }
}
