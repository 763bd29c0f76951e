//! A building's coordinates as metres, with y upwards.
//!
//! A drawing is in pixels. As in Open-RMF's own tools, the reference level gets its scale from its measurements, and
//! each other level is laid over it by the fiducials that they share. A level with fewer than two of those gets its
//! scale from its own measurements.

use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::FxHashMap;

use super::globe::{self, Globe};
use super::rows::{self, Parameters};
use crate::format::read::site::curve::{direction, distance};
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::Policy;
use crate::format::read::tree::{Field, Node};
use crate::puzzle::Xy;

/// Each two fiducials of a level are compared.
const MOST_FIDUCIALS: usize = 256;

pub(super) struct Frames<'a> {
    /// The name of the reference level.
    pub(super) reference: &'a str,
    system: System<'a>,
    elevations: FxHashMap<&'a str, f64>,
}

enum System<'a> {
    Metres,
    /// With the levels that have a scale.
    Pixels(FxHashMap<&'a str, Similarity>),
    Degrees(Globe),
    WebMercator(Globe),
}

/// Scales, turns and then shifts a place.
#[derive(Clone, Copy)]
struct Similarity {
    scale: f64,
    angle: f64,
    shift: Xy,
}

impl<'a> Frames<'a> {
    pub(super) fn new(root: &'a Node<'a>, policy: &Policy, layout: &mut Layout<'_>) -> Result<Frames<'a>, Error> {
        let levels = rows::levels(root)?;
        let reference = reference_level(root, levels)?;
        let first_vertex = levels.iter().find_map(|level| level.node.get("vertices")?.items().first());
        let first_point = first_vertex.map_or(Ok([0.0; 2]), rows::point)?;
        let system = match root.get("coordinate_system") {
            Some(node) if node.is_word("cartesian_meters") => System::Metres,
            Some(node) if node.is_word("wgs84") => System::Degrees(Globe::around(first_point)),
            Some(node) if node.is_word("web_mercator") => {
                System::WebMercator(Globe::around(globe::degrees(first_point)))
            }
            Some(node) if !node.is_word("reference_image") => {
                return Err(node.unexpected("`reference_image`, `cartesian_meters`, `wgs84` or `web_mercator`"));
            }
            _ => System::Pixels(align(levels, reference, policy, layout)?),
        };
        let mut elevations = FxHashMap::default();
        for level in levels {
            elevations.insert(&*level.key, level.node.get("elevation").map_or(Ok(0.0), Node::coordinate)?);
        }
        Ok(Frames { reference: &reference.key, system, elevations })
    }

    pub(super) fn has_level(&self, level: &str) -> bool {
        self.elevations.contains_key(level)
    }

    /// The level must exist.
    pub(super) fn elevation(&self, level: &str) -> f64 {
        self.elevations[level]
    }

    /// `at` is where the point stands in the file.
    pub(super) fn metres(&self, level: &str, point: Xy, at: usize) -> Result<Xy, Error> {
        let unscaled = || {
            let needs = "a measurement, or two fiducials in common with a reference level that has one";
            format!("this is in pixels, which are no metres: the level {} needs {needs}", quoted(level))
        };
        let place = match &self.system {
            System::Metres => Ok(point),
            System::Pixels(scaled) => scaled.get(level).map(|scale| scale.apply(upright(point))).ok_or_else(unscaled),
            System::Degrees(globe) => globe.metres(point),
            System::WebMercator(globe) => globe.metres(globe::degrees(point)),
        };
        place.map_err(|why| Error::at(at, why))
    }
}

fn reference_level<'a>(root: &Node<'_>, levels: &'a [Field<'a>]) -> Result<&'a Field<'a>, Error> {
    let stated = root.get("reference_level_name");
    let Some(name) = rows::name(stated)? else {
        return levels.first().ok_or_else(|| root.error("the building has no level"));
    };
    let missing = || stated.unwrap_or(root).error(format!("the building has no level {}", quoted(&name)));
    levels.iter().find(|level| level.key == name).ok_or_else(missing)
}

/// A drawing's y runs downwards.
fn upright([x, y]: Xy) -> Xy {
    [x, -y]
}

fn align<'a>(
    levels: &'a [Field<'a>],
    reference: &Field<'_>,
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<FxHashMap<&'a str, Similarity>, Error> {
    let reference_scale = measured(&reference.node, policy)?;
    let marks: FxHashMap<String, Xy> = fiducials(&reference.node)?.into_iter().collect();
    let mut scaled = FxHashMap::default();
    for level in levels {
        let mut pairs = Vec::new();
        for (name, here) in fiducials(&level.node)? {
            pairs.extend(marks.get(&name).map(|&there| [here, there]));
        }
        layout.spend(1 + pairs.len() * pairs.len())?;
        let similarity = match reference_scale {
            Some(onto) if level.key != reference.key && pairs.len() >= 2 => {
                Some(Similarity::fitting(&pairs, onto.scale).ok_or_else(|| {
                    Error::at(level.at, "two fiducials of this level, or their twins, lie in one place")
                })?)
            }
            _ => measured(&level.node, policy)?,
        };
        scaled.extend(similarity.map(|similarity| (&*level.key, similarity)));
    }
    Ok(scaled)
}

/// Each with its name.
fn fiducials(level: &Node<'_>) -> Result<Vec<(String, Xy)>, Error> {
    let rows = level.list_under("fiducials")?;
    if let Some(row) = rows.get(MOST_FIDUCIALS) {
        return Err(row.error(format!("a level may have at most {MOST_FIDUCIALS} fiducials")));
    }
    let mut found = Vec::new();
    for row in rows {
        let place = upright(rows::point(row)?);
        found.extend(rows::name(row.items().get(2))?.map(|name| (name.into_owned(), place)));
    }
    Ok(found)
}

/// The mean scale of a level's measurements, if it has any.
fn measured(level: &Node<'_>, policy: &Policy) -> Result<Option<Similarity>, Error> {
    let vertices = level.list_under("vertices")?;
    let measurements = level.list_under("measurements")?;
    let mut sum = 0.0;
    for row in measurements {
        let [from, to] = rows::ends(row, vertices.len())?;
        let pixels = distance(rows::point(&vertices[from])?, rows::point(&vertices[to])?);
        let metres = Parameters::of(row, 2, policy)?.get("distance").map_or(Ok(0.0), Node::number)?;
        let scale = metres / pixels;
        if !(scale.is_finite() && scale > 0.0) {
            return Err(row.error("a measurement needs two vertices that lie apart, and a `distance` above 0"));
        }
        sum += scale;
    }
    let scale = sum / measurements.len() as f64;
    Ok((!measurements.is_empty()).then_some(Similarity { scale, angle: 0.0, shift: [0.0; 2] }))
}

impl Similarity {
    /// Each pair is a fiducial on some level, and its twin on the reference level. `None` if two of either coincide.
    fn fitting(pairs: &[[Xy; 2]], reference_scale: f64) -> Option<Similarity> {
        let mut ratios = 0.0;
        let mut sines = 0.0;
        let mut cosines = 0.0;
        for (index, &[here, there]) in pairs.iter().enumerate() {
            for &[other_here, other_there] in &pairs[..index] {
                let ratio = distance(here, other_here) / distance(there, other_there);
                if !ratio.is_normal() {
                    return None;
                }
                let angle = direction(there, other_there) - direction(here, other_here);
                ratios += ratio;
                sines += angle.sin();
                cosines += angle.cos();
            }
        }
        let count = pairs.len() as f64;
        let mean_ratio = ratios / (count * (count - 1.0) / 2.0);
        let unshifted =
            Similarity { scale: reference_scale / mean_ratio, angle: sines.atan2(cosines), shift: [0.0; 2] };
        let offsets = |axis: usize| {
            pairs.iter().map(move |&[here, there]| there[axis] * reference_scale - unshifted.apply(here)[axis])
        };
        Some(Similarity { shift: [0, 1].map(|axis| offsets(axis).sum::<f64>() / count), ..unshifted })
    }

    fn apply(&self, [x, y]: Xy) -> Xy {
        let (sine, cosine) = self.angle.sin_cos();
        [self.scale * (x * cosine - y * sine) + self.shift[0], self.scale * (x * sine + y * cosine) + self.shift[1]]
    }
}
