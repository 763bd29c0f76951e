//! The curves of paths, which a model has as part of its drawing.
//!
//! Control points are in the drawing's own units, with y downwards. Before version 7 a point can be drawn elsewhere
//! than it lies. Before 0.0.4 all this stands apart from the points and paths, as properties in the `visualLayout`.

use fewest_base::error::Error;
use rustc_hash::FxHashMap;

use super::element;
use crate::format::read::site::curve::{Nurbs, SAME_PLACE, Track, distance};
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;
use crate::puzzle::Xy;

/// Millimetres for each unit of a drawing, as openTCS has it without a `visualLayout`.
const DEFAULT_SCALE: f64 = 50.0;

pub(super) struct Drawing<'a> {
    scale: Xy,
    /// By name.
    points: FxHashMap<&'a str, &'a Node<'a>>,
    /// The `modelLayoutElement` of a point or a path, by that one's name.
    figures: FxHashMap<&'a str, &'a Node<'a>>,
}

/// A path's curve as it is drawn.
struct Figure<'a> {
    kind: &'a Node<'a>,
    controls: Vec<Xy>,
    /// The name of its control points in this version.
    property: &'static str,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(model: &'a Node<'a>) -> Result<Drawing<'a>, Error> {
        let visual = model.get("visualLayout");
        let scale = |key: &str| visual.and_then(|visual| visual.get(key)).map_or(Ok(DEFAULT_SCALE), Node::coordinate);
        let points = model.all("point").map(|point| Ok((element::name(point)?, point)));
        let figures = visual.into_iter().flat_map(|visual| visual.all("modelLayoutElement"));
        Ok(Drawing {
            scale: [scale("scaleX")?, scale("scaleY")?],
            points: points.collect::<Result<_, Error>>()?,
            figures: figures.filter_map(|figure| Some((figure.get("visualizedObjectName")?.text()?, figure))).collect(),
        })
    }

    /// The track of a path between two points, by their names and their places in metres.
    pub(super) fn track(
        &self,
        path: &Node<'_>,
        ends: [&str; 2],
        places: [Xy; 2],
        policy: &Policy,
    ) -> Result<Track, Error> {
        let figure = self.figure(path)?.filter(|figure| !figure.controls.is_empty() && policy.heeds(figure.property));
        let Some(Figure { kind, mut controls, property }) = figure else { return Ok(Track::straight(places)) };
        let refuse = |why: &str| refusal(kind.at, &[property], why);
        let degree = match controls.len() {
            _ if ["DIRECT", "ELBOW", "SLANTED"].into_iter().any(|word| kind.is_word(word)) => {
                return Ok(Track::straight(places));
            }
            _ if kind.is_word("POLYPATH") => 1,
            1 | 2 | 5 if kind.is_word("BEZIER") || kind.is_word("BEZIER_3") => 3,
            _ => return Err(refuse("a curve is a POLYPATH, or a BEZIER or BEZIER_3 with 1, 2 or 5 control points")),
        };
        if degree == 3 && controls.len() == 1 {
            controls.push(controls[0]);
        }
        let shift = self.shift(ends[0], places[0])?;
        if distance(shift, self.shift(ends[1], places[1])?) >= SAME_PLACE || self.scale.contains(&0.0) {
            return Err(refuse("this path is not drawn to scale, so its curve on the floor is not known"));
        }
        let on_floor = |&[x, y]: &Xy| {
            let [x, y] = [x * self.scale[0], -y * self.scale[1]].map(element::metres);
            [x + shift[0], y + shift[1]]
        };
        let points = [places[0]].into_iter().chain(controls.iter().map(on_floor)).chain([places[1]]);
        Nurbs::of_beziers(degree, points.collect()).track(places).map_err(|why| refuse(&why))
    }

    fn figure<'p>(&'p self, path: &'p Node<'p>) -> Result<Option<Figure<'p>>, Error> {
        if let Some(layout) = path.get("pathLayout") {
            let coordinate = |point: &Node<'_>, axis: &str| element::attribute(point, axis)?.coordinate();
            let controls =
                layout.all("controlPoint").map(|point| Ok([coordinate(point, "x")?, coordinate(point, "y")?]));
            let controls = controls.collect::<Result<_, Error>>()?;
            let kind = element::attribute(layout, "connectionType")?;
            return Ok(Some(Figure { kind, controls, property: "controlPoint" }));
        }
        let Some(figure) = self.figures.get(element::name(path)?) else { return Ok(None) };
        let Some((kind, list)) =
            element::property(figure, "CONN_TYPE").zip(element::property(figure, "CONTROL_POINTS"))
        else {
            return Ok(None);
        };
        let point = |pair: &str| {
            let (x, y) = pair.split_once(',')?;
            Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
        };
        let pairs = list.text().unwrap_or_default().split(';').filter(|pair| !pair.trim().is_empty());
        let controls = pairs.map(point).collect::<Option<_>>();
        let controls = controls.ok_or_else(|| list.unexpected("control points, such as 10,20;30,40"))?;
        Ok(Some(Figure { kind, controls, property: "CONTROL_POINTS" }))
    }

    /// From where a point is drawn to where it lies, in metres.
    fn shift(&self, name: &str, place: Xy) -> Result<Xy, Error> {
        let has_position = |layout: &&Node<'_>| layout.get("positionX").or(layout.get("xPosition")).is_some();
        let in_point = self.points.get(name).and_then(|point| point.get("pointLayout")).filter(has_position);
        let in_figure = |key: &str| element::property(self.figures.get(name)?, key);
        let drawn = match (in_point, in_figure("POSITION_X").zip(in_figure("POSITION_Y"))) {
            (Some(layout), _) => element::position(layout)?,
            (None, Some((x, y))) => [x.coordinate()?, y.coordinate()?],
            (None, None) => return Ok([0.0; 2]),
        };
        Ok([0, 1].map(|axis| place[axis] - element::metres(drawn[axis])))
    }
}
