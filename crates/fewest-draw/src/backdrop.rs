//! The parts of a picture that stand still, as SVG: the board, the goals, the marks and each label's piece.
//!
//! The player lays its moving pieces over the same markup. Colours come from `board.css`.

use std::collections::BTreeMap;

use fewest_base::error::Error;
use unicode_width::UnicodeWidthStr;

use super::figures::FOOT;
use super::fittings::chevron;
use super::geometry::{Geometry, MOST_SQUARES, text_width};
use super::goals::Shown;
use super::ground::{self, MOST_NAMED};
use super::legend::Legend;
use super::looks::{Body, Colour, Look};
use super::markup::{clipped, cross, nought, put, ring, square, text};
use super::scene::{Scene, Wanted};
use super::skins::Layer;
use super::stage::Stage;

pub(super) const STYLE: &str = include_str!("board.css");

/// Goals get their rings up to this number.
const MOST_RINGS: usize = 20_000;
/// The smallest text that is read on a site, in ink.
const SMALLEST_TEXT: f64 = 19.0;

pub(super) struct Backdrop<'a> {
    scene: &'a Scene,
    pub(super) geometry: Geometry,
    pub(super) board: String,
    pub(super) legend: Legend,
}

impl<'a> Backdrop<'a> {
    pub(super) fn new(scene: &'a Scene) -> Result<Backdrop<'a>, Error> {
        let geometry = Geometry::new(scene)?;
        let mut legend = legend(scene, &geometry);
        let board = ground::board(scene, &geometry, &mut legend)?;
        let mut marks = barred(scene, &geometry);
        if !scene.parked.is_empty() {
            let half = (48.0 / geometry.mark_scale).max(28.0) as i64;
            let path: String = scene.parked.iter().map(|&place| square(geometry.mark_centre(place), half)).collect();
            put!(marks, r#"<path class="parked" d="{path}"/>"#);
        }
        if !scene.marked_places.is_empty() {
            let is_graph = matches!(scene.stage, Stage::Graph(_));
            let shape = |centre| if is_graph { ring(centre, 56) } else { square(centre, 49) };
            let path: String = scene.marked_places.iter().map(|&place| shape(geometry.mark_centre(place))).collect();
            put!(marks, r#"<path class="marked-cell" d="{path}"/>"#);
        }
        Ok(Backdrop { scene, board: board + &geometry.enlarged(marks), geometry, legend })
    }

    /// Whether the goal is best shown on a second board, since pieces would hide its marks on the first.
    ///
    /// A site needs the whole page, and has room for the marks of one goal.
    pub(super) fn has_goal_board(&self) -> bool {
        let has_room_for_marks = self.geometry.site().is_some() && self.scene.goals.total == 1;
        self.scene.setting.has_goal && self.scene.stage.cell_count() <= MOST_SQUARES && !has_room_for_marks
    }

    /// A label's piece around the origin. On a site, one that is too small to read or to find gets a tag or a ring.
    pub(super) fn piece(&self, label: u32) -> String {
        /// In ink.
        const SMALLEST_RADIUS: f64 = 12.0;
        const LONGEST_TAG: usize = 12;
        let look = &self.scene.looks[label as usize];
        let Some(chart) = self.geometry.site() else { return piece(look) };
        let (colour, radius) = (look.colour, chart.piece_radius());
        let name = clipped(self.scene.setting.name(label), LONGEST_TAG);
        let is_readable = look.font_size() as f64 / chart.ink >= SMALLEST_TEXT && !look.text.ends_with('…');
        let has_tag = self.geometry.has_tags && !is_readable;
        let mut svg = if has_tag { piece(&Look { text: String::new(), ..look.clone() }) } else { piece(look) };
        let mut aids = String::new();
        if radius < SMALLEST_RADIUS {
            put!(aids, r#"<circle class="locator" r="{SMALLEST_RADIUS}" stroke="{colour}"/>"#);
        }
        if has_tag {
            let width = text_width(name.width(), 26) + 20;
            let middle = -(radius.max(SMALLEST_RADIUS) as i64) - 22;
            let (left, top) = (-width / 2, middle - 18);
            put!(aids, r#"<rect x="{left}" y="{top}" width="{width}" height="36" rx="18" fill="{colour}"/>"#);
            aids += &text([0, middle], 26, &format!(r#"class="label" fill="{}""#, colour.ink()), &name);
        }
        if !aids.is_empty() {
            put!(svg, r#"<g transform="scale({:.3})">{aids}</g>"#, chart.ink);
        }
        svg
    }

    /// Whether the board is roomy enough for the rings to show the goal while a plan plays.
    pub(super) fn is_sparse(&self) -> bool {
        let cells = self.scene.stage.cell_count();
        self.scene.setting.map_name.is_some()
            || matches!(&self.scene.stage, Stage::Graph(network) if !network.xy.is_empty() && cells > 16)
            || (cells > 64
                && cells > 3 * self.scene.pieces().len()
                && !self.scene.setting.blocks
                && self.scene.goals.total == 1)
            || self.geometry.has_arcs && cells > 16
    }

    /// A ring for each goal, in its label's colour; dashed where a piece may end but need not. Then a plan's trail.
    pub(super) fn goal_rings(&self) -> String {
        let goal = self.scene.wanted(&self.scene.goals.shown[0]);
        // Among tiles that nearly all have goals, a ring in the hole would look like one more tile.
        let is_packed = 3 * goal.len() >= 2 * self.scene.stage.cell_count() && goal.len() <= MOST_NAMED;
        let (mut rings, mut names) = (BTreeMap::<_, String>::new(), String::new());
        for &(place, wanted) in goal.iter().filter(|_| goal.len() <= MOST_RINGS) {
            let (Wanted::Piece(label) | Wanted::Perhaps(Some(label))) = wanted else { continue };
            let (look, [x, y]) = (&self.scene.looks[label as usize], self.geometry.mark_centre(place));
            let is_fixed = wanted == Wanted::Piece(label);
            if let Some(skin) = look.skin.as_ref().filter(|_| is_fixed) {
                let (colour, outline) = (look.colour, &skin.outline);
                put!(
                    names,
                    r#"<path class="goal home" transform="translate({x} {y})" fill="{colour}" stroke="{colour}" d="{outline}"/>"#
                );
                continue;
            }
            let shape = if matches!(look.body, Body::Tile | Body::Block | Body::Car) { square } else { ring };
            if look.body == Body::Disc && self.geometry.has_tray && is_fixed {
                put!(names, r#"<path class="target" fill="{}" d="{}"/>"#, look.colour, square([x, y], 46));
            }
            if !(is_packed && is_fixed && look.body == Body::Tile) {
                *rings.entry((look.colour, is_fixed)).or_default() += &shape([x, y], 33);
            }
            if is_fixed && goal.len() <= MOST_NAMED && !look.text.is_empty() {
                let size = Look { body: Body::Disc, ..look.clone() }.font_size() * 3 / 4;
                let size_in_ink = self.geometry.site().map(|chart| size as f64 * self.geometry.mark_scale / chart.ink);
                // On a site the name needs the cell's dot covered, which only a name that can be read is worth.
                if size_in_ink.is_some_and(|size| size < SMALLEST_TEXT) {
                    continue;
                } else if size_in_ink.is_some() {
                    put!(names, r#"<path class="goal-disc" d="{}"/>"#, ring([x, y], 30));
                }
                put!(names, "{}", text([x, y], size, r#"class="goal-name""#, &look.text));
            }
        }
        let path = |((colour, is_fixed), path): (&(Colour, bool), &String)| {
            let class = if *is_fixed { "goal" } else { "goal loose" };
            // White and black would each vanish on one of the two themes.
            let edge =
                if colour.is_plain() { format!(r#"<path class="{class} edge" d="{path}"/>"#) } else { String::new() };
            format!(r#"{edge}<path class="{class}" stroke="{colour}" d="{path}"/>"#)
        };
        self.geometry.enlarged(rings.iter().map(path).collect::<String>() + &names)
            + &ground::trail(self.scene, &self.geometry)
    }

    /// The goals' boards in rows, and their `viewBox`.
    pub(super) fn goal_boards(&self) -> (String, [i64; 4]) {
        let (goals, [left, top, width, height]) = (&self.scene.goals.shown, self.geometry.view);
        let columns =
            if width > 2 * height { 1 + goals.len() as i64 / 4 } else { (goals.len() as i64 - 1).isqrt() + 1 };
        let (gap, mut svg) = (width.min(height) / 12, String::new());
        for (goal, index) in goals.iter().zip(0..) {
            let [x, y] = [index % columns * (width + gap), index / columns * (height + gap)];
            put!(svg, r#"<g transform="translate({x} {y})">{}</g>"#, self.goal_board(goal));
        }
        let rows = (goals.len() as i64 + columns - 1) / columns;
        (svg, [left, top, columns * (width + gap) - gap, rows * (height + gap) - gap])
    }

    /// What stands above them.
    pub(super) fn goal_heading(&self) -> String {
        self.scene.goals.heading(self.scene.goals.shown.len())
    }

    /// The board with its pieces where the goal wants them, and `?` where it leaves a choice.
    fn goal_board(&self, goal: &Shown<u32>) -> String {
        let mut svg = self.board.clone();
        for (place, wanted) in self.scene.wanted(goal) {
            let [x, y] = self.geometry.centre(place);
            match wanted {
                Wanted::Piece(label) => {
                    put!(svg, r#"<g transform="translate({x} {y})">{}</g>"#, self.piece(label));
                }
                Wanted::Perhaps(label) => {
                    if let Some(colour) = label.map(|label| self.scene.looks[label as usize].colour) {
                        put!(svg, r#"<path class="goal loose" stroke="{colour}" d="{}"/>"#, ring([x, y], 33));
                    }
                    svg += &text([x, y], 40, r#"class="goal-name""#, "?");
                }
                Wanted::Empty => put!(svg, r#"<path class="way" d="{}"/>"#, nought([x, y])),
            }
        }
        svg + &self.halos(&self.scene.marked_goals(goal))
    }

    /// Rings round pieces, each given as its label and its place. On a large board they are large, or nobody would find them.
    pub(super) fn halos(&self, pieces: &[(u32, u32)]) -> String {
        let least = if self.geometry.site().is_some() { (50.0 * self.geometry.mark_scale) as i64 } else { 48 };
        let radius = (self.geometry.view[2].min(self.geometry.view[3]) / 50).max(least);
        let is_tiled = radius == 48 && self.scene.looks.iter().all(|look| look.body == Body::Tile);
        let shape = if is_tiled { square } else { ring };
        let halo = |&(label, place): &(u32, u32)| {
            let ([x, y], skin) = (self.geometry.centre(place), &self.scene.looks[label as usize].skin);
            let path = skin.as_ref().map_or_else(|| shape([0, 0], radius), |skin| skin.outline.clone());
            format!(
                r#"<path class="marked-piece" transform="translate({x} {y})" stroke-width="{}" d="{path}"/>"#,
                radius / 6
            )
        };
        pieces.iter().map(halo).collect()
    }
}

/// The keys for the marks that any board may have.
fn legend(scene: &Scene, geometry: &Geometry) -> Legend {
    let mut legend = Legend::default();
    if !scene.marked_pieces.is_empty() {
        legend.add(r#"<circle class="marked-piece" r="15" stroke-width="6"/>"#, "Pieces in the reason");
    }
    if !scene.marked_places.is_empty() {
        legend.add(r#"<circle class="marked-cell" r="15" stroke-width="6"/>"#, "Cells in the reason");
    }
    if geometry.site().is_some_and(|chart| chart.is_true_size) {
        legend.add(r##"<circle class="piece" r="18" fill="#b4b9c2"/>"##, "Vehicle, at its true size");
    }
    if geometry.site().is_some() && scene.setting.has_goal {
        legend.add(r#"<circle class="goal" r="15" stroke="gray"/>"#, "Goal");
    }
    if !scene.parked.is_empty() {
        legend.add(&format!(r#"<path class="parked" d="{}"/>"#, square([0, 0], 18)), "Never moves");
    }
    if !scene.barred.is_empty() {
        legend.add_barred();
    }
    if !scene.exits.is_empty() {
        let arrows = [-6, 12].map(|ahead| chevron([0, 0], (1, 0), ahead, 13)).concat();
        legend.add(&format!(r#"<path class="way" d="{arrows}"/>"#), "Exit for that colour");
    }
    if scene.goals.shown.iter().any(|goal| !goal.empty.is_empty()) {
        legend.add(&format!(r#"<path class="way" d="{}"/>"#, nought([0, 0])), "Must end empty");
    }
    legend
}

/// A cross on each place that some pieces keep out of, in the colour of the first. Several stand side by side.
fn barred(scene: &Scene, geometry: &Geometry) -> String {
    const MOST_ON_A_PLACE: i64 = 3;
    let (mut totals, mut drawn) = (BTreeMap::<u32, i64>::new(), BTreeMap::<u32, i64>::new());
    scene.barred.iter().flat_map(|(places, _)| places).for_each(|&place| *totals.entry(place).or_default() += 1);
    let mut svg = String::new();
    for (places, labels) in scene.barred.iter().filter(|_| totals.len() <= MOST_RINGS) {
        let mark = |place: &u32| {
            let (total, before, [x, y]) =
                (totals[place].min(MOST_ON_A_PLACE), drawn.entry(*place).or_default(), geometry.mark_centre(*place));
            *before += 1;
            (*before <= total).then(|| cross([x + (2 * *before - total - 1) * 14, y], if total == 1 { 18 } else { 9 }))
        };
        let path: String = places.iter().filter_map(mark).collect();
        put!(svg, r#"<path class="barred" stroke="{}" d="{path}"/>"#, scene.looks[labels[0] as usize].colour);
    }
    svg
}

/// A piece around the origin. `pieces.js` paints the same.
fn piece(look: &Look) -> String {
    let (colour, ink) = (look.colour, look.colour.ink());
    let label = |at| text(at, look.font_size(), &format!(r#"class="label" fill="{ink}""#), &look.text);
    match look.body {
        Body::Disc => format!(r#"<circle class="piece" r="41" fill="{colour}"/>{}"#, label([0, 0])),
        Body::Tile => format!(
            r#"<rect class="piece" x="-45" y="-45" width="90" height="90" rx="12" fill="{colour}"/>{}"#,
            label([0, 0])
        ),
        Body::Block | Body::Car => {
            let layer = |Layer(path, paint, opacity): &Layer| {
                let fill = paint.map_or_else(|| colour.to_string(), str::to_owned);
                format!(r#"<path fill="{fill}" fill-opacity="{opacity}" d="{path}"/>"#)
            };
            look.skin
                .iter()
                .flat_map(|skin| skin.layers.iter().map(layer).chain(skin.texts.iter().copied().map(label)))
                .collect()
        }
        Body::Figure(figure) => {
            let mut svg = format!(
                r#"<g transform="translate(-50 -50)"><path class="figure" fill="{colour}" d="{}{FOOT}"/>"#,
                figure.body
            );
            put!(svg, r#"<path class="figure-lines" stroke="{ink}" d="{}"/></g>"#, figure.lines);
            if !look.text.is_empty() {
                put!(svg, r#"<circle class="figure" cx="26" cy="26" r="19" fill="{colour}"/>{}"#, label([26, 26]));
            }
            svg
        }
    }
}
