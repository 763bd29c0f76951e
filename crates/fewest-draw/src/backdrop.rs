//! The parts of a picture that stand still, as SVG: the board, the goals, the marks and each label's piece.
//!
//! The player lays its moving pieces over the same markup. Colours come from `board.css`.

use std::collections::BTreeMap;

use fewest_base::error::Error;
use unicode_width::UnicodeWidthStr;

use super::figures::FOOT;
use super::fittings::chevron;
use super::furniture;
use super::geometry::{Geometry, MOST_SQUARES, text_width};
use super::goals::Shown;
use super::ground::{self, MOST_NAMED};
use super::legend::Legend;
use super::looks::{Body, Colour, Look};
use super::markup::{clipped, cross, empty_sign, put, ring, square, text};
use super::roles::Role;
use super::scene::{Scene, Wanted};
use super::skins::Layer;
use super::stage::Stage;
use super::stops;
use super::survivors;
use super::task::noun;

/// The style sheet of a board and its pieces.
pub const STYLE: &str = include_str!("board.css");

/// Goals get their rings up to this number.
const MOST_RINGS: usize = 20_000;
/// The smallest text that is read on a site, in ink.
const SMALLEST_TEXT: f64 = 19.0;
/// The radius of a goal's ring.
const GOAL_RADIUS: i64 = 33;
/// The radius of the ring round a marked piece, on a board that is seen from near.
const HALO_RADIUS: i64 = 48;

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
        let marks = barred(scene, &geometry) + &parked(scene, &geometry) + &marked_places(scene, &geometry);
        let marks = marks + &stops::marks(scene, &geometry, &mut legend);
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
        let colour = look.colour;
        let radius = chart.piece_radius();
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
            let left = -width / 2;
            let top = middle - 18;
            put!(aids, r#"<rect x="{left}" y="{top}" width="{width}" height="36" rx="18" fill="{colour}"/>"#);
            aids += &text([0, middle], 26, &format!(r#"class="label" fill="{}""#, colour.ink()), &name);
        }
        if !aids.is_empty() {
            put!(svg, r#"<g transform="scale({:.3})">{aids}</g>"#, chart.ink);
        }
        svg
    }

    /// The radius of the ring round a piece that waits. It is seen on a large board too.
    pub(super) fn wait_radius(&self) -> i64 {
        let [.., width, height] = self.geometry.view;
        let least = if self.geometry.site().is_some() { (34.0 * self.geometry.mark_scale) as i64 } else { 0 };
        (width.min(height) / 90).max(least).max(HALO_RADIUS)
    }

    /// Whether the board is roomy enough for the rings to show the goal while a plan plays.
    pub(super) fn is_sparse(&self) -> bool {
        /// Boards of up to so many cells are small enough to be drawn twice.
        const SMALL_GRAPH_OR_ROW: usize = 16;
        const SMALL_GRID: usize = 64;
        let scene = self.scene;
        let cells = scene.stage.cell_count();
        let is_map = scene.setting.map_name.is_some();
        let is_placed_graph = scene.stage.network().is_some_and(|network| !network.xy.is_empty());
        let is_long = (is_placed_graph || self.geometry.has_arcs) && cells > SMALL_GRAPH_OR_ROW;
        let is_mostly_empty = cells > SMALL_GRID && cells > 3 * scene.pieces().len();
        let has_simple_goal = !scene.setting.blocks && scene.goals.total == 1;
        // Crates do not hide their targets.
        let shows_all = |&(_, wanted): &(u32, Wanted)| matches!(wanted, Wanted::Piece(label) if furniture::has_targets(scene, label));
        let has_only_targets = scene.has(Role::Crate) && scene.wanted(&scene.goals.shown[0]).iter().all(shows_all);
        is_map || is_long || ((is_mostly_empty || has_only_targets) && has_simple_goal)
    }

    /// A ring for each goal, in its label's colour; dashed where a piece may end but need not. Then a plan's trail.
    pub(super) fn goal_rings(&self) -> String {
        let goal = self.scene.wanted(&self.scene.goals.shown[0]);
        let marks = if goal.len() <= MOST_RINGS { self.goal_marks(&goal) } else { String::new() };
        self.geometry.enlarged(marks) + &ground::trail(self.scene, &self.geometry)
    }

    fn goal_marks(&self, goal: &[(u32, Wanted)]) -> String {
        let has_names = goal.len() <= MOST_NAMED;
        // Among tiles that nearly all have goals, a ring in the hole would look like one more tile.
        let is_packed = 3 * goal.len() >= 2 * self.scene.stage.cell_count() && has_names;
        // One path for each colour and kind of line.
        let mut rings = BTreeMap::<(Colour, bool), String>::new();
        let mut on_top = String::new();
        for &(place, wanted) in goal {
            let (Wanted::Piece(label) | Wanted::Perhaps(Some(label))) = wanted else { continue };
            let look = &self.scene.looks[label as usize];
            let colour = look.colour;
            let [x, y] = self.geometry.mark_centre(place);
            let is_fixed = wanted == Wanted::Piece(label);
            if is_fixed && furniture::has_targets(self.scene, label) {
                continue;
            }
            if is_fixed
                && look.body != Body::Role(Role::Peg)
                && let Some(skin) = &look.skin
            {
                let outline = &skin.outline;
                put!(
                    on_top,
                    r#"<path class="goal home" transform="translate({x} {y})" fill="{colour}" stroke="{colour}" d="{outline}"/>"#
                );
                continue;
            }
            let shape = if matches!(look.body, Body::Tile | Body::Block | Body::Car) { square } else { ring };
            // A peg does not hide the ring round its hole.
            let radius = if look.body == Body::Role(Role::Peg) { 43 } else { GOAL_RADIUS };
            if look.body == Body::Disc && self.geometry.has_tray && is_fixed {
                put!(on_top, r#"<path class="target" fill="{colour}" d="{}"/>"#, square([x, y], 46));
            }
            if !(is_packed && is_fixed && look.body == Body::Tile) {
                *rings.entry((colour, is_fixed)).or_default() += &shape([x, y], radius);
            }
            if is_fixed && has_names && !look.text.is_empty() {
                on_top += &self.goal_name(look, [x, y]);
            }
        }
        let mut svg = String::new();
        for ((colour, is_fixed), path) in rings {
            let class = if is_fixed { "goal" } else { "goal loose" };
            // White and black would each vanish on one of the two themes.
            if colour.is_white_or_black() {
                put!(svg, r#"<path class="{class} edge" d="{path}"/>"#);
            }
            put!(svg, r#"<path class="{class}" stroke="{colour}" d="{path}"/>"#);
        }
        svg + &on_top
    }

    /// A label's text, within the ring of its goal.
    fn goal_name(&self, look: &Look, centre: [i64; 2]) -> String {
        let size = Look { body: Body::Disc, ..look.clone() }.font_size() * 3 / 4;
        let name = text(centre, size, r#"class="goal-name""#, &look.text);
        let Some(chart) = self.geometry.site() else { return name };
        // On a site the name needs the cell's dot covered, which only a name that can be read is worth.
        let size_in_ink = size as f64 * self.geometry.mark_scale / chart.ink;
        if size_in_ink < SMALLEST_TEXT {
            return String::new();
        }
        format!(r#"<path class="goal-disc" d="{}"/>{name}"#, ring(centre, 30))
    }

    /// The goals' boards in rows, and their `viewBox`.
    pub(super) fn goal_boards(&self) -> (String, [i64; 4]) {
        let goals = &self.scene.goals.shown;
        let count = goals.len() as i64;
        let [left, top, width, height] = self.geometry.view;
        let columns = if self.geometry.is_flat() { 1 + count / 4 } else { (count - 1).isqrt() + 1 };
        let gap = width.min(height) / 12;
        let mut svg = String::new();
        for (goal, index) in goals.iter().zip(0..) {
            let x = index % columns * (width + gap);
            let y = index / columns * (height + gap);
            put!(svg, r#"<g transform="translate({x} {y})">{}</g>"#, self.goal_board(goal));
        }
        let rows = (count + columns - 1) / columns;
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
                        put!(svg, r#"<path class="goal loose" stroke="{colour}" d="{}"/>"#, ring([x, y], GOAL_RADIUS));
                    }
                    svg += &text([x, y], 40, r#"class="goal-name""#, "?");
                }
                Wanted::Empty => put!(svg, r#"<path class="way" d="{}"/>"#, empty_sign([x, y])),
            }
        }
        svg + &self.quota_sign(goal) + &self.halos(&self.scene.marked_goals(goal))
    }

    /// How many pieces the goal wants left. It stands in the middle of a board that shows none, and else at its foot.
    fn quota_sign(&self, goal: &Shown<u32>) -> String {
        let setting = &self.scene.setting;
        let Some(amounts) = survivors::amounts(setting, goal, noun(setting)) else { return String::new() };
        let words = format!("{} left", amounts.replace('`', ""));
        let [left, top, width, height] = self.geometry.view;
        let size = (width / 9).min(height / 4).min(150 * width / (100 * words.width() as i64));
        let is_blank = goal.pieces.iter().all(|piece| piece.goal.cells().is_none());
        let y = top + if is_blank { height / 2 } else { height - size };
        text([left + width / 2, y], size as usize, r#"class="quota""#, &words)
    }

    /// Rings round pieces, each given as its label and its place. On a large board they are large, or nobody would find them.
    pub(super) fn halos(&self, pieces: &[(u32, u32)]) -> String {
        let is_site = self.geometry.site().is_some();
        let least = if is_site { (50.0 * self.geometry.mark_scale) as i64 } else { HALO_RADIUS };
        let [.., width, height] = self.geometry.view;
        let radius = (width.min(height) / 50).max(least);
        let thickness = radius / 6;
        let is_tiled = radius == HALO_RADIUS && self.scene.looks.iter().all(|look| look.body == Body::Tile);
        let shape = if is_tiled { square } else { ring };
        let mut svg = String::new();
        for &(label, place) in pieces {
            let [x, y] = self.geometry.centre(place);
            let path = match &self.scene.looks[label as usize].skin {
                Some(skin) => skin.outline.clone(),
                None => shape([0, 0], radius),
            };
            put!(
                svg,
                r#"<path class="marked-piece" transform="translate({x} {y})" stroke-width="{thickness}" d="{path}"/>"#
            );
        }
        svg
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
    if scene.animation.together.as_ref().is_some_and(|together| !together.waits.is_empty()) {
        legend.add(r#"<path class="wait" stroke-width="7" d="M0-16A16 16 0 1 1-16 0"/>"#, "Time left to wait");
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
        legend.add(&format!(r#"<path class="way" d="{}"/>"#, empty_sign([0, 0])), "Must end empty");
    }
    legend
}

/// A cross on each place that some pieces keep out of, in the colour of the first. Several stand side by side.
fn barred(scene: &Scene, geometry: &Geometry) -> String {
    const MOST_ON_A_PLACE: i64 = 3;
    const HALF_PITCH: i64 = 14;
    let mut totals = BTreeMap::<u32, i64>::new();
    for &place in scene.barred.iter().flat_map(|(places, _)| places) {
        *totals.entry(place).or_default() += 1;
    }
    if totals.len() > MOST_RINGS {
        return String::new();
    }
    let mut drawn = BTreeMap::<u32, i64>::new();
    let mut svg = String::new();
    for (places, labels) in &scene.barred {
        let mut path = String::new();
        for &place in places {
            let total = totals[&place].min(MOST_ON_A_PLACE);
            let number = drawn.entry(place).or_default();
            *number += 1;
            if *number <= total {
                let [x, y] = geometry.mark_centre(place);
                let aside = (2 * *number - total - 1) * HALF_PITCH;
                let size = if total == 1 { 18 } else { 9 };
                path += &cross([x + aside, y], size);
            }
        }
        put!(svg, r#"<path class="barred" stroke="{}" d="{path}"/>"#, scene.looks[labels[0] as usize].colour);
    }
    svg
}

/// A square under each piece that never moves.
fn parked(scene: &Scene, geometry: &Geometry) -> String {
    if scene.parked.is_empty() {
        return String::new();
    }
    let half = (48.0 / geometry.mark_scale).max(28.0) as i64;
    let path: String = scene.parked.iter().map(|&place| geometry.pad(place, half)).collect();
    format!(r#"<path class="parked" d="{path}"/>"#)
}

/// An outline round each cell that the evidence names.
fn marked_places(scene: &Scene, geometry: &Geometry) -> String {
    if scene.marked_places.is_empty() {
        return String::new();
    }
    let is_graph = matches!(scene.stage, Stage::Graph(_));
    let shape = |&place: &u32| if is_graph { ring(geometry.mark_centre(place), 56) } else { geometry.pad(place, 49) };
    let path: String = scene.marked_places.iter().map(shape).collect();
    format!(r#"<path class="marked-cell" d="{path}"/>"#)
}

/// A piece around the origin. `pieces.js` paints the same.
fn piece(look: &Look) -> String {
    let colour = look.colour;
    let ink = colour.ink();
    let label = |at| text(at, look.font_size(), &format!(r#"class="label" fill="{ink}""#), &look.text);
    match look.body {
        Body::Disc => format!(r#"<circle class="piece" r="41" fill="{colour}"/>{}"#, label([0, 0])),
        Body::Tile => format!(
            r#"<rect class="piece" x="-45" y="-45" width="90" height="90" rx="12" fill="{colour}"/>{}"#,
            label([0, 0])
        ),
        Body::Block | Body::Car | Body::Role(_) => {
            let mut svg = String::new();
            let Some(skin) = &look.skin else { return svg };
            for Layer(path, paint, opacity) in &skin.layers {
                let fill = paint.map_or_else(|| colour.to_string(), str::to_owned);
                put!(svg, r#"<path fill="{fill}" fill-opacity="{opacity}" d="{path}"/>"#);
            }
            for &middle in &skin.texts {
                svg += &label(middle);
            }
            svg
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
