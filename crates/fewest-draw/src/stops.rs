//! The stops of a scene: where they lie, which hops make them, and their marks on the board.

use std::collections::BTreeMap;

use fewest_model::puzzle::{Finite, Step};
use rustc_hash::FxHashMap;

use super::geometry::Geometry;
use super::legend::Legend;
use super::markup::{put, text};
use super::scene::Scene;
use super::staging::place_of;

/// With more marks than these they would hide the board. The player still shows those of a chosen piece.
const MOST_MARKS: usize = 100;
/// Where the marks on one place stand. A piece there leaves the first four in sight.
const CORNERS: [[i64; 2]; 8] = [[32, -32], [-32, -32], [32, 32], [-32, 32], [0, -64], [0, 64], [64, 0], [-64, 0]];
const MARK_RADIUS: i64 = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    /// One for each place of each stop.
    marks: Vec<Mark>,
    /// By hop, if it makes stops: the number that its piece has then made.
    pub(super) made: BTreeMap<usize, u32>,
    /// By piece, if it has stops to make: the frame in which it makes the last, if it does.
    last_made_in: FxHashMap<usize, Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    label: u32,
    /// From 1.
    number: u32,
    place: u32,
}

impl Stops {
    /// Each step has a frame of its own.
    pub(super) fn new(puzzle: &Finite, steps: &[Step], movers: &[u32]) -> Stops {
        let mut stops = Stops::default();
        if !puzzle.setting.has_stops() {
            return stops;
        }
        let mut counts: Vec<u32> = (0..puzzle.pieces.len()).map(|piece| puzzle.stops_on_start(piece)).collect();
        for (label, stated) in (0..).zip(&puzzle.setting.labels) {
            for (number, stop) in (1..).zip(stated.stops()) {
                stops.marks.extend(stop.cells.iter().map(|&cell| Mark {
                    label,
                    number,
                    place: place_of(&puzzle.board, cell),
                }));
            }
            if (counts[stated.pieces.start] as usize) < stated.stops().len() {
                stops.last_made_in.insert(stated.pieces.start, None);
            }
        }
        for (hop, (step, &piece)) in steps.iter().zip(movers).enumerate() {
            let piece = piece as usize;
            let label = puzzle.label_of(piece);
            let count = label.stops_made(counts[piece], step.to);
            if count == counts[piece] {
                continue;
            }
            counts[piece] = count;
            stops.made.insert(hop, count);
            if count as usize == label.stops().len() {
                stops.last_made_in.insert(piece, Some(hop as u32 + 1));
            }
        }
        stops
    }

    /// Whether a piece has no stop left to make after this frame.
    pub(super) fn are_made(&self, piece: usize, frame: u32) -> bool {
        self.last_made_in.get(&piece).is_none_or(|last| last.is_some_and(|last| last <= frame))
    }
}

/// A diamond with each stop's number, in its piece's colour.
pub(super) fn marks(scene: &Scene, geometry: &Geometry, legend: &mut Legend) -> String {
    let marks = &scene.stops.marks;
    let mut svg = String::new();
    if marks.is_empty() || marks.len() > MOST_MARKS {
        return svg;
    }
    legend.add(&format!(r#"<path class="stop" fill="gray" d="{}"/>"#, diamond([0, 0])), "Stop, with its number");
    let mut drawn = FxHashMap::<u32, usize>::default();
    for &Mark { label, number, place } in marks {
        let earlier = drawn.entry(place).or_default();
        let Some([dx, dy]) = CORNERS.get(*earlier) else { continue };
        *earlier += 1;
        let [x, y] = geometry.mark_centre(place);
        let centre = [x + dx, y + dy];
        let colour = scene.looks[label as usize].colour;
        let size = if number < 10 { 28 } else { 20 };
        put!(svg, r#"<path class="stop" fill="{colour}" d="{}"/>"#, diamond(centre));
        svg += &text(centre, size, &format!(r#"class="label" fill="{}""#, colour.ink()), &number.to_string());
    }
    svg
}

fn diamond([x, y]: [i64; 2]) -> String {
    format!("M{x} {}l{r} {r}-{r} {r}-{r}-{r}z", y - MARK_RADIUS, r = MARK_RADIUS)
}
