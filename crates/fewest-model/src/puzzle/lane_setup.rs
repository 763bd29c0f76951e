//! A lane as it was stated, and its validation.

use std::sync::Arc;

use fewest_base::decimal;
use fewest_base::words::quoted;
use rustc_hash::FxHashSet;

use super::lane::{Lane, SPEED_DECIMALS, UNIT_SPEED, Xy};

/// Lengths are kept in thousandths.
pub const DECIMALS: u32 = 3;
pub(super) const LONGEST: u64 = 1_000_000_000_000;
const FASTEST: u64 = 1_000_000_000 * UNIT_SPEED;

/// A lane with more than a length, for [`Lanes::lane`](crate::puzzle::Lanes::lane).
///
/// ```
/// use fewest::{LaneSetup, Lanes};
/// let mut bend = LaneSetup::new("dock", "hall");
/// bend.via = vec![[0.0, 3.0]];
/// bend.speed = Some(0.5);
/// let mut lanes = Lanes::default();
/// lanes.lane(bend).xy("dock", 0.0, 0.0).xy("hall", 4.0, 3.0);
/// lanes.build()?;
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LaneSetup {
    /// The cell that it leaves.
    pub from: String,
    /// The cell that it enters.
    pub to: String,
    /// Whether it also goes back, along the same track.
    pub is_two_way: bool,
    /// Without one, it is as long as its track where its cells have places.
    pub length: Option<f64>,
    /// Counted in place of the length. The time of a move still follows from the length.
    pub cost: Option<f64>,
    /// The points of a curve, between its two cells.
    pub via: Vec<[f64; 2]>,
    /// A limit, in units of length for each unit of time.
    pub speed: Option<f64>,
    /// A limit, in per cent of the vehicle's own speed.
    pub speed_percent: Option<f64>,
    /// A time that is added to each move along it, and not to the cost.
    pub wait: Option<f64>,
    /// `true` if it is only for vehicles with a load, and `false` if only for those without.
    pub loaded: Option<bool>,
    /// Unless it is empty, the only kinds of load that may pass. A puzzle cannot say which kind a vehicle has, so one
    /// with a loaded vehicle that could take this lane is refused.
    pub load_sets: Vec<String>,
    /// The one [vehicle type](crate::puzzle::Setup::vehicle) that it is for.
    pub vehicle: Option<String>,
    /// The name by which a plan's moves refer to it.
    pub id: Option<String>,
}

impl LaneSetup {
    /// A one-way lane of which nothing more is said yet.
    pub fn new(from: &str, to: &str) -> LaneSetup {
        LaneSetup { from: from.to_owned(), to: to.to_owned(), ..LaneSetup::default() }
    }

    /// The stated length, or else that of the track between these places. An error completes "the lane".
    pub(super) fn length_between(&self, places: Option<[Xy; 2]>) -> Result<Option<f64>, String> {
        if self.via.iter().flatten().any(|part| !part.is_finite()) {
            return Err("has a point in `via` that is not finite".to_owned());
        }
        if places.is_none() && !self.via.is_empty() {
            return Err("has `via`, which needs a place in `xy` for both of its cells".to_owned());
        }
        let along_track = |[start, end]: [Xy; 2]| {
            let track = [&[start], &self.via[..], &[end]].concat();
            track.windows(2).map(|pair| (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1])).sum()
        };
        Ok(self.length.or(places.map(along_track)))
    }

    /// `bare` has its cells, its length and its vehicle type. An error completes "the lane".
    pub(super) fn complete(&self, bare: Lane) -> Result<Lane, String> {
        let cost = self.cost.map(|cost| amount("cost", &cost.to_string())).transpose()?;
        let speed = self.speed.map(|speed| rate("speed", speed, FASTEST)).transpose()?;
        let percent = self.speed_percent.map(|share| rate("speed_percent", share, 100 * UNIT_SPEED)).transpose()?;
        let wait = self.wait.map(|wait| time("wait", wait)).transpose()?;
        if self.id.as_deref() == Some("") {
            return Err("has an empty `id`".to_owned());
        }
        Ok(Lane {
            cost: cost.unwrap_or(bare.length),
            via: self.via.as_slice().into(),
            speed,
            speed_percent: percent,
            wait: wait.unwrap_or(0),
            loaded: self.loaded,
            load_sets: self.load_sets.iter().map(|name| Arc::from(&**name)).collect(),
            id: self.id.as_deref().map(Arc::from),
            ..bare
        })
    }
}

/// Whether a move along it would last longer than one along the longest lane does at a speed of 1.
pub(super) fn is_too_slow(lane: &Lane) -> bool {
    u128::from(lane.length) * u128::from(UNIT_SPEED) > u128::from(LONGEST) * u128::from(lane.speed_for(UNIT_SPEED))
}

/// A length or a cost in thousandths, and at least one of them. An error completes "the lane".
pub(super) fn amount(key: &str, text: &str) -> Result<u64, String> {
    thousandths(text).map(|amount| amount.max(1)).map_err(|why| format!("has the {key} {}, {why}", quoted(text)))
}

/// A number from 0 to 10^9. An error is a clause about it.
pub(super) fn thousandths(text: &str) -> Result<u64, &'static str> {
    let Some((number, is_exact)) = decimal::scaled(text, DECIMALS) else {
        let is_infinite = text.parse::<f64>().is_ok_and(f64::is_infinite);
        return Err(if is_infinite { "which is infinite" } else { "which is not a number" });
    };
    if text.starts_with('-') && !(number == 0 && is_exact) {
        return Err("which is negative");
    }
    number.to_u64().filter(|&number| number <= LONGEST).ok_or("which is above 10^9")
}

/// In thousandths. As every duration is, it is rounded up.
pub(super) fn time(key: &str, time: f64) -> Result<u64, String> {
    let text = time.to_string();
    let nearest = thousandths(&text).map_err(|why| format!("has the {key} {}, {why}", quoted(&text)))?;
    // A billionth is the noise of a sum of floats.
    let was_rounded_down = time - nearest as f64 / 1000.0 > 1e-9 * time;
    Ok(nearest + u64::from(was_rounded_down))
}

fn rate(key: &str, value: f64, most: u64) -> Result<u64, String> {
    let scaled = decimal::scaled(&value.to_string(), SPEED_DECIMALS).and_then(|(scaled, _)| scaled.to_u64());
    scaled.filter(|scaled| (1..=most).contains(scaled)).ok_or_else(|| {
        format!("has the {key} {}, which must be above 0 and at most {}", quoted(&value.to_string()), most / UNIT_SPEED)
    })
}

/// Of lanes between the same cells that differ only in length, keeps the shortest. Gives each of the others an id if
/// one vehicle could take another of them too. The error is an id that two such lanes share.
pub(super) fn tell_apart(parallel: &[Lane]) -> Result<Vec<Lane>, Arc<str>> {
    let mut kept: Vec<Lane> = Vec::new();
    let mut by_length = parallel.to_vec();
    by_length.sort_by_key(|lane| lane.length);
    for lane in by_length {
        let is_longer_copy = |shorter: &Lane| {
            let has_own_cost = lane.cost != lane.length;
            let cost = if has_own_cost { lane.cost } else { shorter.length };
            *shorter == Lane { length: shorter.length, cost, ..lane.clone() }
        };
        if !kept.iter().any(is_longer_copy) {
            kept.push(lane);
        }
    }
    let overlap = |one: Option<u32>, other: Option<u32>| one.zip(other).is_none_or(|(one, other)| one == other);
    let stated: FxHashSet<Arc<str>> = kept.iter().filter_map(|lane| lane.id.clone()).collect();
    let mut unused = (1u32..).map(|number| Arc::from(number.to_string())).filter(|id| !stated.contains(id));
    for index in 0..kept.len() {
        let lane = &kept[index];
        let others = kept.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, other)| other);
        let mut rivals = others.filter(|other| overlap(other.vehicle, lane.vehicle));
        let is_namesake =
            |other: &Lane| other.id == lane.id && overlap(other.loaded.map(u32::from), lane.loaded.map(u32::from));
        match &lane.id {
            Some(id) if rivals.any(is_namesake) => return Err(id.clone()),
            None if rivals.next().is_some() => kept[index].id = unused.next(),
            _ => {}
        }
    }
    Ok(kept)
}

/// A vehicle's own speed.
pub(super) fn speed(value: f64) -> Result<u64, String> {
    rate("speed", value, FASTEST)
}
