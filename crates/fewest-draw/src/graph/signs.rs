//! Small shapes that stand on a graph, such as arrows. In the player they keep their size as the board is enlarged.

use super::point::{Point, path};
use crate::markup::put;

/// More signs of one kind than these become one path, which is far lighter but grows with the board.
const MOST_APART: usize = 1500;

/// Outlines around the origin, for a sign that points to the right.
pub(super) type Shape = &'static [&'static [Point]];

/// Signs of one kind.
pub(super) struct Signs {
    class: &'static str,
    /// More of the element's attributes, such as a colour.
    attributes: String,
    shape: Shape,
    size: f64,
    /// Each one's place and direction.
    poses: Vec<(Point, Point)>,
}

impl Signs {
    pub(super) fn new(class: &'static str, shape: Shape, size: f64) -> Signs {
        Signs { class, attributes: String::new(), shape, size, poses: Vec::new() }
    }

    pub(super) fn coloured(self, colour: impl std::fmt::Display) -> Signs {
        Signs { attributes: format!(r#" stroke="{colour}""#), ..self }
    }

    pub(super) fn add(&mut self, place: Point, direction: Point) {
        self.poses.push((place, direction));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.poses.is_empty()
    }

    fn outline(&self, place: Point, direction: Point) -> String {
        let turned = |point: &Point| place + (direction * point.x + direction.right() * point.y) * self.size;
        self.shape.iter().map(|line| path(&line.iter().map(turned).collect::<Vec<_>>())).collect()
    }

    /// One of them, for a legend.
    pub(super) fn icon(&self) -> String {
        let outline = self.outline(Point::default(), Point::new(1.0 / self.size, 0.0));
        format!(r#"<path class="{}"{} d="{outline}"/>"#, self.class, self.attributes)
    }

    pub(super) fn svg(&self) -> String {
        let Signs { class, attributes, .. } = self;
        let mut svg = String::new();
        if self.poses.len() > MOST_APART {
            let all: String = self.poses.iter().map(|&(place, direction)| self.outline(place, direction)).collect();
            put!(svg, r#"<path class="{class}"{attributes} d="{all}"/>"#);
            return svg;
        }
        for &(place, direction) in &self.poses {
            let outline = self.outline(Point::default(), direction);
            put!(
                svg,
                r#"<g transform="translate({place})"><path class="sign {class}"{attributes} d="{outline}"/></g>"#
            );
        }
        svg
    }
}

const fn at(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

pub(super) const ARROW: Shape = &[&[at(14.0, 0.0), at(-11.0, 12.0), at(-11.0, -12.0)]];
pub(super) const CROSS: Shape = &[&[at(-13.0, -13.0), at(13.0, 13.0)], &[at(-13.0, 13.0), at(13.0, -13.0)]];
pub(super) const CRATE: Shape =
    &[&[at(0.0, -12.0), at(12.0, -12.0), at(12.0, 12.0), at(-12.0, 12.0), at(-12.0, -12.0), at(0.0, -12.0)]];
/// A crate for one direction only.
pub(super) const POINTED_CRATE: Shape = &[&[
    at(-14.0, 0.0),
    at(-14.0, -12.0),
    at(6.0, -12.0),
    at(19.0, 0.0),
    at(6.0, 12.0),
    at(-14.0, 12.0),
    at(-14.0, 0.0),
]];
pub(super) const DIAMOND: Shape = &[&[at(15.0, 0.0), at(0.0, 15.0), at(-15.0, 0.0), at(0.0, -15.0), at(15.0, 0.0)]];
/// A bar across the way, just beyond a cell.
pub(super) const BUFFER_STOP: Shape = &[&[at(12.0, 0.0), at(23.0, 0.0)], &[at(23.0, -16.0), at(23.0, 16.0)]];
pub(super) const RING_STOP: Shape = &[&[at(60.0, -30.0), at(60.0, 30.0)]];
