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
        let foot = self.foot(side);
        let offset = self.offset(side);
        let [dx, dy] = [offset.x / self.size, offset.y / self.size + 0.35];
        let [x, y] = [foot.x, foot.y].map(tenths);
        let class = self.class;
        let text = escaped(&self.text);
        let tier = if tier == 0 { String::new() } else { format!(" later tier{tier}") };
        format!(r#"<text class="word {class}{tier}" x="{x}" y="{y}" dx="{dx:.2}em" dy="{dy:.2}em">{text}</text>"#)
    }
}

impl Lettering {
    /// The earlier words get the better places. They avoid `lines` if they can. `bounds` are those of the graph.
    pub(super) fn new(mut waiting: Vec<Word>, lines: &[Vec<Point>], chart: &Chart, mut bounds: Bounds) -> Lettering {
        let segments = lines.iter().flat_map(|line| line.windows(2));
        let segments = segments.map(|ends| Line::new([ends[0].x, ends[0].y], [ends[1].x, ends[1].y]));
        let lanes = RTree::bulk_load(segments.collect());
        let cells = RTree::bulk_load(chart.spots.iter().map(|spot| [spot.x, spot.y]).collect());
        let tiers = if chart.style == Style::Dots { TIERS } else { 1 };
        let mut svg = String::new();
        let mut placed: Vec<(Word, Point)> = Vec::new();
        for number in 0..tiers {
            let zoom = 0.5f64.powi(number);
            let taken = placed.iter().map(|(word, side)| rectangle(word.covered(*side, zoom)));
            let words = RTree::bulk_load(taken.collect());
            let is_last = number + 1 == tiers;
            let mut tier = Tier { chart, lanes: &lanes, cells: &cells, words, number, zoom, is_last };
            for word in std::mem::take(&mut waiting) {
                let Some(side) = tier.best_side(&word) else {
                    waiting.push(word);
                    continue;
                };
                let covered = word.covered(side, zoom);
                tier.words.insert(rectangle(covered));
                bounds = bounds.with(covered);
                svg += &word.svg(side, number);
                placed.push((word, side));
            }
        }
        Lettering { svg, bounds }
    }
}

/// What stands on the page at one size of the words.
struct Tier<'a> {
    chart: &'a Chart,
    lanes: &'a RTree<Line<[f64; 2]>>,
    cells: &'a RTree<[f64; 2]>,
    words: RTree<Rectangle<[f64; 2]>>,
    number: i32,
    zoom: f64,
    is_last: bool,
}

impl Tier<'_> {
    /// `None` if the word has to wait for a later tier.
    fn best_side(&self, word: &Word) -> Option<Point> {
        let frame = self.chart.frames.iter().take(MOST_FRAMES).find(|frame| frame.holds(word.anchor));
        let covered = |side: &Point| word.covered(*side, self.zoom);
        let sides = if self.number >= word.first_tier { &word.sides[..] } else { &[] };
        let free = || sides.iter().copied().filter(|side| self.is_free(covered(side)));
        let unambiguous = || free().filter(|side| self.is_unambiguous(word, covered(side), frame));
        unambiguous()
            .find(|side| self.is_off_lanes(covered(side)))
            .or_else(|| unambiguous().next())
            .or_else(|| free().find(|side| word.is_distinct || self.is_last || self.is_nearest(word, covered(side))))
            .or_else(|| word.is_forced.then(|| word.sides[0]))
    }

    fn cells_within(&self, bounds: Bounds) -> impl Iterator<Item = Point> {
        self.cells.locate_in_envelope(rectangle(bounds).envelope()).map(|&[x, y]| Point::new(x, y))
    }

    /// Whether it covers no cell and no word.
    fn is_free(&self, covered: Bounds) -> bool {
        self.cells_within(covered.padded(0.7 * self.chart.cell_radius() * self.zoom)).next().is_none()
            && self.words.locate_in_envelope_intersecting(rectangle(covered).envelope()).next().is_none()
    }

    /// Beside another cell, or outside its level's frame, a name would be taken for that of something else.
    fn is_unambiguous(&self, word: &Word, covered: Bounds, frame: Option<&Bounds>) -> bool {
        let near = covered.padded((word.distance + 4.0) * self.zoom + word.body);
        self.cells_within(near).all(|cell| cell == word.anchor)
            && frame.is_none_or(|frame| frame.holds(covered.low) && frame.holds(covered.high))
    }

    /// A word that is nearer to another cell than to its anchor misleads.
    fn is_nearest(&self, word: &Word, covered: Bounds) -> bool {
        let gap = covered.distance(word.anchor) - word.body;
        !self.cells_within(covered.padded(gap)).any(|cell| covered.distance(cell) < 0.9 * gap)
    }

    fn is_off_lanes(&self, covered: Bounds) -> bool {
        let mut near = self.lanes.locate_in_envelope_intersecting(rectangle(covered).envelope());
        !near.any(|line| parts_box(line, covered))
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
