//! Chooses the vehicles that are routed again together: one that is held up, and some of those that hold it up.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;

use super::attempt::{Job, Tools};
use super::trip::Trip;
use crate::clock::Time;
use crate::plan::Plan;
use crate::site::Site;

/// The chance that those who hold up the newest member may join too.
const CHAINING: f64 = 0.8;

/// A group of at most `size` that starts with `first`. Each other vehicle is to make the stops that it makes now.
pub fn around(
    site: &Site,
    plan: &Plan,
    tools: &mut Tools,
    first: Job,
    size: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<Job>, Stop> {
    let mut group = vec![first];
    let mut candidates = Vec::new();
    let mut newest = first;
    while group.len() < size {
        if group.len() == 1 || tools.rng.f64() < CHAINING {
            candidates.extend(met_by(site, plan, tools, newest, meter)?);
        }
        candidates.retain(|&other| group.iter().all(|job| job.vehicle != other));
        let Some(&vehicle) = tools.rng.choice(&candidates) else { break };
        newest = Job { vehicle, goal: plan.get(vehicle).rest(site).made };
        group.push(newest);
    }
    Ok(group)
}

/// The vehicles with unreleased moves that this one would meet if it took its best route, and never waited for them.
///
/// Each that it meets delays it a little, at random, so that it also finds those who hold it up only then.
fn met_by(site: &Site, plan: &Plan, tools: &mut Tools, job: Job, meter: &mut Meter<'_>) -> Result<Vec<u32>, Stop> {
    let vehicle = plan.get(job.vehicle);
    let trip = Trip::new(site, vehicle, vehicle.anchor(site), job.goal, &mut tools.distances, meter)?;
    let lanes = trip.best_alone(site, vehicle, |equals| tools.rng.usize(..equals));
    meter.spend(100 * lanes.len())?;
    let typical = site.typical(vehicle.class);
    let mut time: Time = trip.start.free.max(plan.floor);
    let mut made = trip.start.made;
    let mut met = Vec::new();
    for lane in lanes {
        let duration = vehicle.driver(site, made).pace(lane).duration;
        let (made_then, wait) = vehicle.settle(made, site.roads.get(lane).to);
        let gone = time + duration + wait + typical;
        for span in site.needs(lane).flat_map(|spot| plan.bookings.on(spot)) {
            if span.start < gone && span.end > time && span.vehicle != job.vehicle && !met.contains(&span.vehicle) {
                met.push(span.vehicle);
                if !span.is_rest() && tools.rng.bool() {
                    time = span.end;
                }
            }
        }
        time += duration + wait;
        made = made_then;
    }
    if met.is_empty() {
        // What keeps a vehicle from resting on its last stop, or has moved it on, are those that come there later.
        let stands = (vehicle.held..=vehicle.route.len()).map(|moves| vehicle.stand(site, moves));
        let after_trip = stands.filter(|stand| stand.made >= job.goal);
        met.extend(after_trip.flat_map(|stand| plan.bookings.on(stand.cell)).map(|span| span.vehicle));
    }
    met.retain(|&other| plan.get(other).route.len() > plan.get(other).held);
    Ok(met)
}
