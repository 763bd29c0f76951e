//! The lifts of a building. As in Open-RMF's own tools, a vertex is in a lift if it lies within the shaft.

use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::FxHashSet;

use super::frame::Frames;
use super::rows;
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::Policy;
use crate::format::read::tree::{Field, Node};
use crate::puzzle::Xy;

/// Between a cabin and its shaft, in metres.
const GAP: f64 = 0.05;
/// Each vertex is compared with each lift.
const MOST_LIFTS: usize = 1000;

pub(super) struct Cabins<'a>(Vec<Cabin<'a>>);

pub(super) struct Cabin<'a> {
    pub(super) name: &'a str,
    centre: Xy,
    yaw: f64,
    width: f64,
    depth: f64,
    lowest: f64,
    highest: f64,
    levels_with_doors: FxHashSet<&'a str>,
}

impl<'a> Cabins<'a> {
    pub(super) fn new(root: &'a Node<'a>, frames: &Frames<'_>, policy: &Policy) -> Result<Cabins<'a>, Error> {
        let lifts = policy.get(root, "lifts").map_or(Ok(&[][..]), |lifts| lifts.fields("a table of lifts"))?;
        if let Some(lift) = lifts.get(MOST_LIFTS) {
            return Err(Error::at(lift.at, format!("a building may have at most {MOST_LIFTS} lifts")));
        }
        let cabins = lifts.iter().filter_map(|lift| Cabin::read(lift, frames).transpose());
        cabins.collect::<Result<_, _>>().map(Cabins)
    }

    pub(super) fn around(
        &self,
        place: Xy,
        elevation: f64,
        layout: &mut Layout<'_>,
    ) -> Result<Option<&Cabin<'a>>, Error> {
        layout.spend(self.0.len())?;
        Ok(self.0.iter().find(|cabin| (cabin.lowest..=cabin.highest).contains(&elevation) && cabin.holds(place)))
    }
}

impl<'a> Cabin<'a> {
    /// `None` for a lift that serves no level.
    fn read(lift: &'a Field<'a>, frames: &Frames<'_>) -> Result<Option<Cabin<'a>>, Error> {
        let table = &lift.node;
        table.fields("a lift")?;
        let doors =
            table.get("level_doors").map_or(Ok(&[][..]), |doors| doors.fields("a table from a level to doors"))?;
        if doors.is_empty() {
            return Ok(None);
        }
        let level = |key: &str| match rows::name(table.get(key))? {
            Some(name) if !frames.has_level(&name) => {
                Err(table.needed(key)?.error(format!("the building has no level {}", quoted(&name))))
            }
            name => Ok(name),
        };
        let elevation = |key: &str| level(key).map(|name| name.map(|name| frames.elevation(&name)));
        let number = |key: &str| table.needed(key)?.coordinate();
        let drawn_on = level("reference_floor_name")?.unwrap_or(frames.reference.into());
        let with_doors = doors.iter().filter(|level| !level.node.items().is_empty());
        Ok(Some(Cabin {
            name: &lift.key,
            centre: frames.metres(&drawn_on, [number("x")?, number("y")?], lift.at)?,
            yaw: number("yaw")?,
            width: number("width")?,
            depth: number("depth")?,
            lowest: elevation("lowest_floor")?.unwrap_or(f64::NEG_INFINITY),
            highest: elevation("highest_floor")?.unwrap_or(f64::INFINITY),
            levels_with_doors: with_doors.map(|level| &*level.key).collect(),
        }))
    }

    fn holds(&self, [x, y]: Xy) -> bool {
        let [east, north] = [x - self.centre[0], y - self.centre[1]];
        let (sine, cosine) = self.yaw.sin_cos();
        let across = east * cosine + north * sine;
        let along = north * cosine - east * sine;
        across.abs() <= self.width / 2.0 + GAP && along.abs() <= self.depth / 2.0 + GAP
    }

    pub(super) fn has_door_on(&self, level: &str) -> bool {
        self.levels_with_doors.contains(level)
    }
}
