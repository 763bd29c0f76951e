//! Positions as diagrams of text. Every line starts with `│`, so that `check` skips it in an answer.

use anstyle::Style;
use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::brief;
use fewest_check::plan_cost;
use fewest_inspect::Inspection;
use fewest_model::answer::Plan;
use fewest_model::puzzle::{FiniteBoard, Lane, Layout, Puzzle, Target};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::geometry::CELL;
use super::line_art::Sheet;
use super::looks::{Body, Colour};
use super::markup::{clipped, put};
use super::plot;
use super::scene::{Scene, Wanted};
use super::skins::middles;
use super::stage::{Lattice, Naming, Stage};
use super::staging::piece_count;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// The most columns and rows of a board whose start and goal are drawn unasked, and of any board.
const SMALL: (u32, u32) = (40, 16);
const LARGE: (u32, u32) = (100, 64);
const WIDEST_PLOT: usize = 400;
const MOST_FRAMES: usize = 1000;
const LONGEST_LABEL: usize = 8;
const MOST_GOALS: usize = 3;
const EXIT: &str = "»";
const GAP: &str = "    ";

/// Draws positions as text. Start from the default and set what you need.
///
/// ```
/// let puzzle: fewest::Puzzle = r#"{"start": "AB.", "goal": ".AB"}"#.parse()?;
/// let text = fewest::Terminal::default().start_and_goal(&puzzle).expect("the board is small");
/// assert!(text.contains("A  B  ·"));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terminal {
    /// Whether to use ANSI colours. Default false.
    pub colour: bool,
    /// The width within which diagrams are set side by side. Default 80.
    pub columns: usize,
}

impl Default for Terminal {
    fn default() -> Terminal {
        Terminal { colour: false, columns: 80 }
    }
}

/// A line of a diagram, and its width without the escapes.
type Line = (String, usize);

impl Terminal {
    /// The start and the goal, if the board is small and fits the width.
    pub fn start_and_goal(&self, puzzle: &Puzzle) -> Option<String> {
        let scene = fitting(puzzle, None, SMALL).ok()?;
        let starts: Vec<u32> = scene.pieces().iter().map(|piece| piece.start).collect();
        let mut diagrams = vec![self.diagram(&scene, "Start", &position(&scene, &starts), false, &[])];
        let goals = &scene.goals.shown[..scene.goals.shown.len().min(MOST_GOALS)];
        for (index, goal) in goals.iter().enumerate().filter(|_| scene.setting.has_goal) {
            let is_free = goal.pieces.iter().any(|piece| piece.goal == Target::Anywhere);
            let exit = if scene.exits.is_empty() { String::new() } else { format!(" ({EXIT} is an exit)") };
            let heading = if index == 0 { scene.goals.heading(goals.len()) + &exit } else { "or".to_owned() };
            diagrams.push(self.diagram(&scene, &heading, &scene.wanted(goal).into_iter().collect(), is_free, &[]));
        }
        (width(&diagrams[0]) + 2 <= self.columns).then(|| self.flow(&diagrams))
    }

    /// An inspected board with its marks and their legend. A graph is drawn to scale where its cells have places.
    ///
    /// Fails, naming HTML, if the board is too large.
    pub fn inspected(&self, inspection: &Inspection) -> Result<String, Error> {
        let scene = Scene::inspected(inspection, &Budget::unlimited())?;
        let findings = scene.findings.as_ref().expect("an inspected scene has findings");
        let columns = self.columns.saturating_sub(2).min(WIDEST_PLOT);
        let plot = match &scene.stage {
            Stage::Lattice(lattice) => plot::of_grid(lattice, findings, columns)?,
            Stage::Graph(network) => plot::of_graph(network, findings, columns)?,
        };
        let mut text = String::new();
        for line in plot {
            let end = line.iter().rposition(|(text, _)| text != " ").map_or(0, |last| last + 1);
            let stretch = |parts: &[(String, Style)]| {
                self.styled(&parts.iter().map(|part| &*part.0).collect::<String>(), parts[0].1)
            };
            let line: String = line[..end].chunk_by(|one, next| one.1 == next.1).map(stretch).collect();
            put!(text, "{}\n", format!("│ {line}").trim_end());
        }
        Ok(text)
    }

    /// The start and the position after each move; of a long repeat, only the first two rounds and the last.
    ///
    /// Fails, naming HTML, if the board is too large or the plan too long. Fails too if the plan is not legal.
    pub fn steps(&self, puzzle: &Puzzle, plan: &Plan) -> Result<String, Error> {
        check_frames(plan.entries().len())?;
        plan_cost(puzzle, plan).map_err(|why| Error::new(format!("the plan is not legal: {why}")))?;
        let scene = fitting(puzzle, Some(plan), LARGE)?;
        check_frames(scene.film.frames() as usize)?;
        let mut places: Vec<u32> = scene.pieces().iter().map(|piece| piece.start).collect();
        let mut diagrams = vec![self.diagram(&scene, "Start", &position(&scene, &places), false, &[])];
        for hops in scene.film.hops.chunk_by(|a, b| a.frame == b.frame) {
            let left: Vec<u32> =
                hops.iter().map(|hop| std::mem::replace(&mut places[hop.piece as usize], hop.to)).collect();
            let (hop, name) = (hops[0], |place| brief(&scene.stage.name(place)));
            let heading = match scene.film.captions.get(hop.frame as usize - 1) {
                Some(caption) => caption.clone(),
                None => {
                    let leaves = if scene.leaves(hop.piece as usize, hop.to) { " (leaves)" } else { "" };
                    let has_rivals = |lane: &&Lane| {
                        let table = scene.stage.network().and_then(|network| network.table.as_ref());
                        table.is_some_and(|table| table.between(lane.from, lane.to).len() > 1)
                    };
                    let id = scene.lane(hop.frame as usize - 1).filter(has_rivals).and_then(|lane| lane.id.as_ref());
                    let lane = id.map(|id| format!(" by {}", brief(id))).unwrap_or_default();
                    format!("{}. {} → {}{lane}{leaves}", hop.frame, name(left[0]), name(hop.to))
                }
            };
            diagrams.push(self.diagram(&scene, &heading, &position(&scene, &places), false, &left));
        }
        Ok(self.flow(&diagrams))
    }

    /// `is_free` says that a place without a piece may hold any. `left` are the places that were just left.
    fn diagram(
        &self,
        scene: &Scene,
        heading: &str,
        position: &FxHashMap<u32, Wanted>,
        is_free: bool,
        left: &[u32],
    ) -> Vec<Line> {
        let label = |label: u32| clipped(scene.setting.name(label), LONGEST_LABEL);
        let content = |place: u32| match position.get(&place) {
            Some(&Wanted::Piece(own)) => (label(own), solid(scene.looks[own as usize].colour)),
            None if scene.exits.iter().any(|(places, _)| places.binary_search(&place).is_ok()) => {
                (EXIT.to_owned(), BOLD)
            }
            None if left.contains(&place) => ("∘".to_owned(), BOLD),
            None if !is_free => ("·".to_owned(), DIM),
            Some(Wanted::Empty) => ("·".to_owned(), DIM),
            _ => ("?".to_owned(), DIM),
        };
        let cell = |place: u32, size: usize| {
            let (text, style) = content(place);
            self.painted(&text, size, style)
        };
        let size = (0..scene.looks.len() as u32).map(|own| label(own).width()).max().unwrap_or(1).max(1);
        let mut lines = vec![(self.styled(heading, BOLD), heading.width())];
        match &scene.stage {
            Stage::Lattice(lattice) if scene.setting.blocks || lattice.has_thin_walls() => {
                lines.extend(self.line_art(scene, lattice, size, position, content));
            }
            Stage::Lattice(lattice) => lines.extend(self.rows(lattice, size, cell)),
            Stage::Graph(network) => {
                let names: Vec<String> = network.names.iter().map(|name| clipped(name, 2 * LONGEST_LABEL)).collect();
                let room = names.iter().map(|name| name.width()).max().unwrap_or(0);
                lines.extend(
                    names
                        .iter()
                        .zip(0..)
                        .map(|(name, place)| (self.painted(name, room, DIM) + &cell(place, size), room + size + 4)),
                );
            }
        }
        lines
    }

    fn line_art(
        &self,
        scene: &Scene,
        lattice: &Lattice,
        size: usize,
        position: &FxHashMap<u32, Wanted>,
        content: impl Fn(u32) -> (String, Style),
    ) -> Vec<Line> {
        let (mut sheet, width) = (Sheet::new(lattice, size, scene.setting.blocks), lattice.width());
        let cell = |place: u32| (i64::from(place % width), i64::from(place / width));
        let point = |place: u32| [cell(place).0 * CELL, cell(place).1 * CELL];
        for place in 0..width * lattice.height() {
            match (lattice.is_wall(place % width, place / width), content(place)) {
                (true, _) => sheet.fill(cell(place), '▒', DIM),
                (_, (text, style)) if scene.setting.blocks => sheet.write(point(place), &text, style),
                (_, (text, style)) => sheet.write(point(place), &format!(" {text} "), style),
            }
        }
        for (&place, wanted) in position.iter().filter(|_| scene.setting.blocks) {
            let &Wanted::Piece(label) = wanted else { continue };
            let (look, offsets) = (&scene.looks[label as usize], scene.setting.labels[label as usize].offsets());
            sheet.block(&scene.body(label, place).map(cell).collect::<Vec<_>>(), solid(look.colour));
            let lane = match look.body {
                Body::Car if size > 1 => "",
                Body::Car if offsets[1].1 == 0 => "↔",
                Body::Car => "↕",
                _ => "",
            };
            for [x, y] in middles(offsets) {
                sheet.write([point(place)[0] + x, point(place)[1] + y], &(content(place).0 + lane), solid(look.colour));
            }
        }

        let room = lattice.rows.iter().flatten().map(|name| name.width()).max().unwrap_or(0);
        let mut names = vec![""; sheet.lines.len() + 1];
        for (name, y) in lattice.rows.iter().flatten().zip(0..) {
            names[sheet.spot([0, y * CELL]).1 as usize] = name;
        }
        let mut ruler = vec![(" ".to_owned(), DIM); sheet.lines[0].len()];
        for (name, x) in lattice.columns.iter().flatten().zip(0..) {
            let columns = &mut ruler[sheet.spot([x * CELL, 0]).0 as usize..];
            columns.iter_mut().zip(name.chars()).for_each(|(column, character)| column.0 = character.into());
        }
        let line = |(name, columns): (&&str, &Vec<(String, Style)>)| {
            let stretch = |own: &[(String, Style)]| {
                self.styled(&own.iter().map(|column| &*column.0).collect::<String>(), own[0].1)
            };
            let text: String = columns.chunk_by(|a, b| a.1 == b.1).map(stretch).collect();
            (self.styled(&format!("{name:>room$} "), DIM) + &text, room + 1 + columns.len())
        };
        names.iter().zip(sheet.lines.iter().chain([&ruler])).map(line).collect()
    }

    fn rows(&self, lattice: &Lattice, size: usize, cell: impl Fn(u32, usize) -> String) -> Vec<Line> {
        let name = |name: &Option<String>| name.clone().unwrap_or_default();
        let longest = |names: &[Option<String>]| names.iter().map(|own| name(own).width()).max().unwrap_or(0);
        // Long coordinates would make a row too wide, so a line of them is turned upright.
        if lattice.naming == Naming::Line && longest(&lattice.columns) > 3 {
            let room = longest(&lattice.columns);
            let mut columns: Vec<_> = lattice.columns.iter().zip(0..).collect();
            columns.dedup_by(|a, b| a.0.is_none() && b.0.is_none());
            let line = |(own, x): (&Option<String>, u32)| {
                let content = if own.is_some() { cell(x, size) } else { self.painted("⋮", size, DIM) };
                (self.painted(&name(own), room, DIM) + &content, room + size + 4)
            };
            return columns.into_iter().map(line).collect();
        }
        let size = size.max(longest(&lattice.columns).saturating_sub(1));
        let room = if lattice.naming == Naming::Line { 0 } else { longest(&lattice.rows) + 1 };
        let width = room + lattice.columns.len() * (size + 2);
        let row = |(own, y): (&Option<String>, u32)| {
            let content = |x: u32| match (lattice.is_wall(x, y), lattice.is_fold(x, y)) {
                (true, _) => self.painted("#", size, DIM),
                (_, true) => self.painted("~", size, DIM),
                _ => cell(y * lattice.width() + x, size),
            };
            let ruler = if room == 0 { String::new() } else { format!("{:>1$} ", name(own), room - 1) };
            (self.styled(&ruler, DIM) + &(0..lattice.width()).map(content).collect::<String>(), width)
        };
        let ruler: String = lattice.columns.iter().map(|own| format!("{:>1$} ", name(own), size + 1)).collect();
        let ruler = (self.styled(&(" ".repeat(room) + &ruler), DIM), width);
        lattice.rows.iter().zip(0..).map(row).chain([ruler]).collect()
    }

    /// `text` at the right of `size` columns, with a space on each side.
    fn painted(&self, text: &str, size: usize, style: Style) -> String {
        self.styled(&format!(" {}{text} ", " ".repeat(size.saturating_sub(text.width()))), style)
    }

    fn styled(&self, text: &str, style: Style) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// Sets as many diagrams side by side as fit. They all have the same height.
    fn flow(&self, diagrams: &[Vec<Line>]) -> String {
        let each = diagrams.iter().map(|diagram| width(diagram)).max().unwrap_or(0);
        let across = ((self.columns.saturating_sub(2) + GAP.len()) / (each + GAP.len())).max(1);
        let mut text = String::new();
        for band in diagrams.chunks(across) {
            text += "│\n";
            for row in 0..band[0].len() {
                let padded = |diagram: &Vec<Line>| format!("{}{}", diagram[row].0, " ".repeat(each - diagram[row].1));
                put!(text, "│ {}\n", band.iter().map(padded).collect::<Vec<_>>().join(GAP).trim_end());
            }
        }
        text
    }
}

/// The pieces that are on the board when they stand on these places.
fn position(scene: &Scene, places: &[u32]) -> FxHashMap<u32, Wanted> {
    let staying = places.iter().enumerate().filter(|&(piece, &place)| !scene.leaves(piece, place));
    staying.map(|(piece, &place)| (place, Wanted::Piece(scene.pieces()[piece].label))).collect()
}

fn solid(colour: Colour) -> Style {
    BOLD.fg_color(indexed(colour.ink())).bg_color(indexed(colour))
}

fn width(diagram: &[Line]) -> usize {
    diagram.iter().map(|line| line.1).max().unwrap_or(0)
}

fn check_frames(frames: usize) -> Result<(), Error> {
    if frames <= MOST_FRAMES {
        return Ok(());
    }
    Err(Error::new(format!(
        "the plan is too long to draw as text, which holds {MOST_FRAMES} positions; use `fewest show` with .html"
    )))
}

/// The scene, if its stage has at most this many columns and rows. A large puzzle is refused before any work.
fn fitting(puzzle: &Puzzle, plan: Option<&Plan>, (columns, rows): (u32, u32)) -> Result<Scene, Error> {
    let fits = |width: u32, height: u32| match width <= columns && height <= rows {
        true => Ok(()),
        false => Err(Error::new(format!(
            "the board is too large to draw as text, which holds {columns}x{rows} cells or a graph of {rows}; \
             use `fewest show` with .html"
        ))),
    };
    match &puzzle.0 {
        Layout::Finite(finite) => match &finite.board {
            FiniteBoard::Grid(grid) => fits(grid.width(), grid.height()),
            FiniteBoard::Network(network) => fits(1, network.names.len() as u32),
        },
        Layout::Open(_) => fits(1, piece_count(puzzle).div_ceil(columns as usize) as u32),
    }?;
    let scene = Scene::new(puzzle, plan, &Budget::unlimited())?;
    if let Stage::Lattice(lattice) = &scene.stage {
        fits(lattice.width(), lattice.height())?;
    }
    Ok(scene)
}

/// The nearest of the 256 colours that nearly every terminal has.
fn indexed(Colour([red, green, blue]): Colour) -> Option<anstyle::Color> {
    Some(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue)).into())
}
