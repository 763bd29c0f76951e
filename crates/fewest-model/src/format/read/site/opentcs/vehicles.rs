//! A model's vehicles, each of which is a vehicle type.

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::element;
use crate::format::read::site::fleet::{Fleet, Offer};
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

/// How far a box reaches from its reference point, in millimetres: to the front, back, left, right and top.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Reach([f64; 5]);

/// All of a vehicle that bears on its moves. The default stands for the vehicles of a model that has none.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Vehicle<'a> {
    /// In millimetres a second.
    pub(super) max_velocity: Option<f64>,
    pub(super) max_reverse_velocity: Option<f64>,
    reach: Option<Reach>,
    pub(super) routing_group: &'a str,
    /// Which of the envelopes of points and paths are its own.
    pub(super) envelope_key: Option<&'a str>,
}

impl<'a> Vehicle<'a> {
    fn read(vehicle: &'a Node<'a>, policy: &Policy) -> Result<Vehicle<'a>, Error> {
        let velocity = |key: &str| policy.get(vehicle, key).map(element::amount).transpose();
        let max_velocity = velocity("maxVelocity")?;
        if max_velocity == Some(0.0) {
            return Err(refusal(vehicle.at, &["vehicle"], "the `maxVelocity` of this one is 0"));
        }
        Ok(Vehicle {
            max_velocity,
            max_reverse_velocity: velocity("maxReverseVelocity")?,
            reach: vehicle.get("boundingBox").map(Reach::read).transpose()?,
            routing_group: element::property(vehicle, "tcs:routingGroup").and_then(Node::text).unwrap_or_default(),
            envelope_key: Some(vehicle.get("envelopeKey").and_then(Node::text).unwrap_or_default()),
        })
    }

    pub(super) fn fits(&self, room: Option<Reach>) -> bool {
        let is_within = |(needed, room): (Reach, Reach)| needed.0.iter().zip(room.0).all(|(&part, room)| part <= room);
        self.reach.zip(room).is_none_or(is_within)
    }

    pub(super) fn height(&self) -> Option<f64> {
        self.reach.map(|Reach([.., top])| top)
    }
}

impl Reach {
    fn read(bounds: &Node<'_>) -> Result<Reach, Error> {
        let size = |key: &str| element::amount(element::attribute(bounds, key)?);
        let offset = |key: &str| bounds.get(key).map_or(Ok(0.0), Node::coordinate);
        let [half_length, half_width] = [size("length")? / 2.0, size("width")? / 2.0];
        let [x, y] = [offset("referenceOffsetX")?, offset("referenceOffsetY")?];
        Ok(Reach([half_length - x, half_length + x, half_width - y, half_width + y, size("height")?]))
    }
}

/// The largest vehicle that may stand on a point.
pub(super) fn room_on(point: &Node<'_>, policy: &Policy) -> Result<Option<Reach>, Error> {
    policy.get(point, "maxVehicleBoundingBox").map(Reach::read).transpose()
}

fn elements<'a>(model: &'a Node<'a>, policy: &Policy) -> impl Iterator<Item = &'a Node<'a>> {
    let is_heeded = policy.heeds("vehicle");
    model.all("vehicle").filter(move |_| is_heeded)
}

pub(super) fn offer(root: &Node<'_>, policy: &Policy, budget: &Budget) -> Result<Offer, Error> {
    let mut offer = Offer { are_alike: true, ..Offer::default() };
    let mut first = None;
    let mut ticker = budget.ticker();
    for element in elements(root.needed("model")?, policy) {
        ticker.spend(8)?;
        if !offer.types.insert(element::name(element)?.to_owned()) {
            return Err(element.error("an earlier vehicle has this name"));
        }
        let vehicle = Vehicle::read(element, policy)?;
        offer.are_alike &= *first.get_or_insert_with(|| vehicle.clone()) == vehicle;
    }
    Ok(offer)
}

/// By the number of its type.
pub(super) fn chosen<'a>(model: &'a Node<'a>, policy: &Policy, fleet: &Fleet) -> Result<Vec<Vehicle<'a>>, Error> {
    let mut vehicles = vec![Vehicle::default(); fleet.types.len()];
    for element in elements(model, policy) {
        if let Some(number) = fleet.number(element::name(element)?) {
            vehicles[number] = Vehicle::read(element, policy)?;
        }
    }
    Ok(vehicles)
}
