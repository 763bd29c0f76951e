//! Finds room for the words on a graph.
//!
//! Each goes to the first of its sides where it covers nothing. What finds no room is tried again at half the size, in
//! the next *tier*, which the player shows once the board is enlarged that much.

use rstar::primitives::{Line, Rectangle};
use rstar::{RTree, RTreeObject};
use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Style};
use super::point::{Bounds, Point, tenths};
use crate::markup::escaped;

const TIERS: i32 = 5;
/// Words keep within the frames of so many levels.
const MOST_FRAMES: usize = 200;

pub(crate) struct Lettering {
    pub(super) svg: String,
    /// Around the graph and all its words.
    pub(crate) bounds: Bounds,
}

pub(super) struct Word {
    pub(super) text: String,
    pub(super) class: &'static str,
    pub(super) size: f64,
    /// The point that it belongs to.
    pub(super) anchor: Point,
    /// The radius of what stands there and grows with the board, as a vehicle does.
    pub(super) body: f64,
    /// How far from that it stands.
    pub(super) distance: f64,
    /// The directions in which it may stand, the best first.
    pub(super) sides: Vec<Point>,
    pub(super) first_tier: i32,
    /// Whether it is written even where it covers something.
    pub(super) is_forced: bool,
    /// Whether its colour tells what it belongs to, so that it may stand nearer to another cell.
    pub(super) is_distinct: bool,
}

impl Word {
    fn foot(&self, side: Point) -> Point {
        self.anchor + side * self.body
    }

    fn half_size(&self) -> Point {
        Point::new(self.text.width() as f64 * self.size * 0.32, self.size * 0.48)
    }

    /// From its foot to the middle of the text.
    fn offset(&self, side: Point) -> Point {
        let half = self.half_size();
        let beyond = |part: f64, half: f64| (part * 2.0).clamp(-1.0, 1.0) * half;
        side * self.distance + Point::new(beyond(side.x, half.x), beyond(side.y, half.y))
    }

    fn covered(&self, side: Point, zoom: f64) -> Bounds {
        let middle = self.foot(side) + self.offset(side) * zoom;
        Bounds { low: middle - self.half_size() * zoom, high: middle + self.half_size() * zoom }
    }

    /// Its offset is in ems, so it stays beside its foot at any size of the font.
    fn svg(&self, side: Point, tier: i32) -> String {
        let (foot, offset) = (self.foot(side), self.offset(side));
        let [dx, dy] = [offset.x / self.size, offset.y / self.size + 0.35];
        let [x, y] = [foot.x, foot.y].map(tenths);
        let (class, text) = (self.class, escaped(&self.text));
        let tier = if tier == 0 { String::new() } else { format!(" later tier{tier}") };
        format!(r#"<text class="word {class}{tier}" x="{x}" y="{y}" dx="{dx:.2}em" dy="{dy:.2}em">{text}</text>"#)
    }
}

impl Lettering {
    /// The earlier words get the better places. They avoid `lines` if they can. `bounds` are those of the graph.
    pub(super) fn new(mut waiting: Vec<Word>, lines: &[Vec<Point>], chart: &Chart, mut bounds: Bounds) -> Lettering {
        let parts = lines.iter().flat_map(|line| line.windows(2));
        let lines =
            RTree::bulk_load(parts.map(|ends| Line::new([ends[0].x, ends[0].y], [ends[1].x, ends[1].y])).collect());
        let tiers = if chart.style == Style::Dots { TIERS } else { 1 };
        let cells = RTree::bulk_load(chart.spots.iter().map(|spot| [spot.x, spot.y]).collect());
        let cells_within = |bounds: Bounds| cells.locate_in_envelope(rectangle(bounds).envelope());
        let mut svg = String::new();
        let mut placed: Vec<(Word, Point)> = Vec::new();
        for tier in 0..tiers {
            let zoom = 0.5f64.powi(tier);
            let mut taken =
                RTree::bulk_load(placed.iter().map(|(word, side)| rectangle(word.covered(*side, zoom))).collect());
            for word in std::mem::take(&mut waiting) {
                let frame = chart.frames.iter().take(MOST_FRAMES).find(|frame| frame.holds(word.anchor));
                let is_free = |&side: &Point| {
                    let covered = word.covered(side, zoom);
                    cells_within(covered.padded(0.7 * chart.cell_radius() * zoom)).next().is_none()
                        && taken.locate_in_envelope_intersecting(rectangle(covered).envelope()).next().is_none()
                };
                // Beside another cell, or outside its level's frame, a name would be taken for that of something else.
                let is_plain = |&side: &Point| {
                    let covered = word.covered(side, zoom);
                    let near = covered.padded((word.distance + 4.0) * zoom + word.body);
                    cells_within(near).all(|&[x, y]| Point::new(x, y) == word.anchor)
                        && frame.is_none_or(|frame| frame.holds(covered.low) && frame.holds(covered.high))
                };
                // A word that is nearer to another cell than to its anchor misleads, so it waits for a later tier.
                let is_nearest = |&side: &Point| {
                    let covered = word.covered(side, zoom);
                    let gap = covered.distance(word.anchor) - word.body;
                    let is_nearer = |&[x, y]: &[f64; 2]| covered.distance(Point::new(x, y)) < 0.9 * gap;
                    word.is_distinct || tier + 1 == tiers || !cells_within(covered.padded(gap)).any(is_nearer)
                };
                let is_off_lanes = |&side: &Point| {
                    let covered = word.covered(side, zoom);
                    !lines
                        .locate_in_envelope_intersecting(rectangle(covered).envelope())
                        .any(|line| parts_box(line, covered))
                };
                let free = || word.sides.iter().copied().filter(|_| tier >= word.first_tier).filter(is_free);
                let forced = word.is_forced.then(|| word.sides[0]);
                let best = free().filter(is_plain).find(is_off_lanes).or_else(|| free().find(is_plain));
                let Some(side) = best.or_else(|| free().find(is_nearest)).or(forced) else {
                    waiting.push(word);
                    continue;
                };
                taken.insert(rectangle(word.covered(side, zoom)));
                bounds = bounds.with(word.covered(side, zoom));
                svg += &word.svg(side, tier);
                placed.push((word, side));
            }
        }
        Lettering { svg, bounds }
    }
}

/// Whether the box has corners on both sides of the line.
fn parts_box(Line { from, to }: &Line<[f64; 2]>, Bounds { low, high }: Bounds) -> bool {
    let is_left = |[x, y]: [f64; 2]| (to[0] - from[0]) * (y - from[1]) < (to[1] - from[1]) * (x - from[0]);
    let sides = [[low.x, low.y], [low.x, high.y], [high.x, low.y], [high.x, high.y]].map(is_left);
    sides.contains(&true) && sides.contains(&false)
}

fn rectangle(Bounds { low, high }: Bounds) -> Rectangle<[f64; 2]> {
    Rectangle::from_corners([low.x, low.y], [high.x, high.y])
}
