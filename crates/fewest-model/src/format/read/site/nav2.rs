//! A route graph of Nav2's route server: GeoJSON whose points are nodes, and whose lines are one-way edges.
//!
//! As in Nav2's own loader, an edge goes from `startid` to `endid` whatever its coordinates say, and features of
//! any other geometry are passed over.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::layout::Layout;
use crate::format::read::tree::Node;
use crate::puzzle::Lanes;

pub(super) fn read(features: &Node<'_>, budget: &Budget) -> Result<Lanes, Error> {
    let (mut layout, mut edges, mut frame) = (Layout::default(), Vec::new(), None);
    let mut ticker = budget.ticker();
    for feature in features.list("a list of features")? {
        ticker.spend(8)?;
        feature.fields("a feature")?;
        let Some(geometry) = feature.get("geometry") else { continue };
        match geometry.needed("type")?.text() {
            Some("Point") => {
                let (properties, coordinates) = (feature.needed("properties")?, geometry.needed("coordinates")?);
                let [x, y, ..] = coordinates.items() else { return Err(coordinates.unexpected("a place: [x, y]")) };
                // Nav2 transforms them at run time, by what only the robot knows.
                if let Some((own, name)) = properties.get("frame").and_then(|own| Some((own, own.text()?)))
                    && !name.is_empty()
                    && let first = *frame.get_or_insert(name)
                    && first != name
                {
                    let (name, first) = (quoted(name), quoted(first));
                    return Err(own.error(format!(
                        "this node is in the frame {name} and an earlier one in {first}, so their distance is not known"
                    )));
                }
                layout.add_node(properties.needed("id")?, [x, y], true)?;
            }
            Some("LineString" | "MultiLineString") => edges.push(feature.needed("properties")?),
            _ => {}
        }
    }
    for edge in edges {
        ticker.spend(8)?;
        layout.add_lane([edge.needed("startid")?, edge.needed("endid")?], true)?;
    }
    layout.finish(features)
}
