//! Positions as diagrams of text. Every line starts with `│`, so that `check` skips it in an answer.

use anstyle::Style;
use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::brief;
use fewest_check::plan_cost;
use fewest_inspect::Inspection;
use fewest_model::answer::Plan;
use fewest_model::puzzle::{FiniteBoard, Lane, Layout, Puzzle, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_width::UnicodeWidthStr;

use super::furniture;
use super::geometry::{CELL, longest};
use super::line_art::Sheet;
use super::looks::{Body, Colour};
use super::markup::{clipped, put};
use super::plot;
use super::scene::{Hop, NOWHERE, Scene, Wanted};
use super::skins::middles;
use super::stage::{Lattice, Naming, Stage};
use super::staging::piece_count;
use super::survivors;
use super::task::noun;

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
const CAPTURED: &str = "×";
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

/// A line of a diagram.
struct Line {
    text: String,
    /// Without the escapes.
    width: usize,
}

impl Terminal {
    /// The start and the goal, if the board is small and fits the width.
    pub fn start_and_goal(&self, puzzle: &Puzzle) -> Option<String> {
        let scene = fitting(puzzle, None, SMALL).ok()?;
        let mut diagrams = vec![self.diagram(&scene, "Start", &position(&scene, &scene.starts(), 0), false, &[])];
        let goal_count = if scene.setting.has_goal { scene.goals.shown.len().min(MOST_GOALS) } else { 0 };
        let goals = &scene.goals.shown[..goal_count];
        for (index, goal) in goals.iter().enumerate() {
            let is_free = goal.pieces.iter().any(|piece| piece.goal == Target::Anywhere);
            let exit = if scene.exits.is_empty() { String::new() } else { format!(" ({EXIT} is an exit)") };
            let mut heading = if index == 0 { scene.goals.heading(goals.len()) + &exit } else { "or".to_owned() };
            if let Some(amounts) = survivors::amounts(&scene.setting, goal, noun(&scene.setting)) {
                put!(heading, " ({} left)", amounts.replace('`', ""));
            }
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
            let line = self.joined(&line[..end]);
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
        check_frames(scene.animation.frames() as usize)?;
        let mut places = scene.starts();
        let mut diagrams = vec![self.diagram(&scene, "Start", &position(&scene, &places, 0), false, &[])];
        for hops in scene.animation.hops_by_frame() {
            let trace = |hop: &Hop| (places[hop.piece as usize], if hop.to == NOWHERE { CAPTURED } else { "∘" });
            let left: Vec<(u32, &str)> = hops.iter().map(trace).collect();
            for hop in hops {
                places[hop.piece as usize] = hop.to;
            }
            let heading = frame_heading(&scene, hops[0], left[0].0);
            let mut position = position(&scene, &places, hops[0].frame);
            // In the middle of a chain a piece does not leave by its exit.
            if scene.animation.parts.get(hops[0].frame as usize - 1).is_some_and(|part| part.part < part.parts) {
                position.insert(hops[0].to, Wanted::Piece(scene.pieces()[hops[0].piece as usize].label));
            }
            diagrams.push(self.diagram(&scene, &heading, &position, false, &left));
        }
        Ok(self.flow(&diagrams))
    }

    /// `is_free` says that a place without a piece may hold any. `left` has the places that were just left, with their signs.
    fn diagram(
        &self,
        scene: &Scene,
        heading: &str,
        position: &FxHashMap<u32, Wanted>,
        is_free: bool,
        left: &[(u32, &str)],
    ) -> Vec<Line> {
        let label_text = |label: u32| clipped(scene.setting.name(label), LONGEST_LABEL);
        let crates = scene.pieces().iter().filter(|piece| furniture::has_targets(scene, piece.label));
        let targets: FxHashSet<u32> = crates.filter_map(|piece| piece.goal.fixed().copied()).collect();
        let content = |place: u32| match position.get(&place) {
            Some(&Wanted::Piece(label)) => (label_text(label), solid(scene.looks[label as usize].colour)),
            None if scene.exits.iter().any(|(places, _)| places.binary_search(&place).is_ok()) => {
                (EXIT.to_owned(), BOLD)
            }
            None if let Some(&(_, sign)) = left.iter().find(|(known, _)| *known == place) => (sign.to_owned(), BOLD),
            None if !is_free => ("·".to_owned(), DIM),
            Some(Wanted::Empty) => ("·".to_owned(), DIM),
            _ => ("?".to_owned(), DIM),
        };
        let cell = |place: u32, size: usize| {
            let (text, style) = content(place);
            if targets.contains(&place) { self.bracketed(&text, size, style) } else { self.painted(&text, size, style) }
        };
        let size = (0..scene.looks.len() as u32).map(|label| label_text(label).width()).max().unwrap_or(1).max(1);
        let mut lines = vec![Line { text: self.styled(heading, BOLD), width: heading.width() }];
        match &scene.stage {
            Stage::Lattice(lattice) if scene.setting.blocks || lattice.has_thin_walls() => {
                lines.extend(self.line_art(scene, lattice, size, position, &targets, content));
            }
            Stage::Lattice(lattice) if lattice.is_hex => lines.extend(self.hex_rows(lattice, size.min(2), cell)),
            // Long coordinates would make a row too wide, so a line of them is turned upright.
            Stage::Lattice(lattice) if lattice.naming == Naming::Line && longest(&lattice.columns) > 3 => {
                lines.extend(self.upright_line(lattice, size, cell));
            }
            Stage::Lattice(lattice) => lines.extend(self.rows(lattice, size, cell)),
            Stage::Graph(network) => {
                let names: Vec<String> = network.names.iter().map(|name| clipped(name, 2 * LONGEST_LABEL)).collect();
                let room = names.iter().map(|name| name.width()).max().unwrap_or(0);
                for (name, place) in names.iter().zip(0..) {
                    lines.push(self.named_cell(name, room, &cell(place, size), size));
                }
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
        targets: &FxHashSet<u32>,
        content: impl Fn(u32) -> (String, Style),
    ) -> Vec<Line> {
        let mut sheet = Sheet::new(lattice, size, scene.setting.blocks);
        for (x, y) in lattice.squares() {
            let cell = (i64::from(x), i64::from(y));
            if lattice.is_wall(x, y) {
                sheet.fill(cell, '▒', DIM);
                continue;
            }
            let (text, style) = content(y * lattice.width() + x);
            let text = if scene.setting.blocks {
                text
            } else if targets.contains(&(y * lattice.width() + x)) {
                format!("[{text}]")
            } else {
                format!(" {text} ")
            };
            sheet.write([cell.0 * CELL, cell.1 * CELL], &text, style);
        }
        if scene.setting.blocks {
            let cell = |place: u32| (i64::from(place % lattice.width()), i64::from(place / lattice.width()));
            for (&place, wanted) in position {
                let &Wanted::Piece(label) = wanted else { continue };
                let look = &scene.looks[label as usize];
                let offsets = scene.setting.labels[label as usize].offsets();
                sheet.block(&scene.body(label, place).map(cell).collect::<Vec<_>>(), solid(look.colour));
                let lane = match look.body {
                    Body::Car if size > 1 => "",
                    Body::Car if offsets[1].1 == 0 => "↔",
                    Body::Car => "↕",
                    _ => "",
                };
                let (name, _) = content(place);
                let (x, y) = cell(place);
                for [dx, dy] in middles(offsets) {
                    sheet.write([x * CELL + dx, y * CELL + dy], &format!("{name}{lane}"), solid(look.colour));
                }
            }
        }
        self.with_rulers(&sheet, lattice)
    }

    /// The sheet's lines, with the names of the rows before them and those of the columns below.
    fn with_rulers(&self, sheet: &Sheet, lattice: &Lattice) -> Vec<Line> {
        let mut row_names = vec![""; sheet.lines.len() + 1];
        for (name, y) in lattice.rows.iter().flatten().zip(0..) {
            let (_, line) = sheet.spot([0, y * CELL]);
            row_names[line as usize] = name;
        }
        let mut ruler = vec![(" ".to_owned(), DIM); sheet.lines[0].len()];
        for (name, x) in lattice.columns.iter().flatten().zip(0..) {
            let (first, _) = sheet.spot([x * CELL, 0]);
            for ((text, _), character) in ruler[first as usize..].iter_mut().zip(name.chars()) {
                *text = character.into();
            }
        }
        let room = longest(&lattice.rows);
        let line = |(name, columns): (&&str, &Vec<(String, Style)>)| Line {
            text: self.styled(&format!("{name:>room$} "), DIM) + &self.joined(columns),
            width: room + 1 + columns.len(),
        };
        row_names.iter().zip(sheet.lines.iter().chain([&ruler])).map(line).collect()
    }

    /// A line for each cell of the line, and one for each fold.
    fn upright_line(&self, lattice: &Lattice, size: usize, cell: impl Fn(u32, usize) -> String) -> Vec<Line> {
        let room = longest(&lattice.columns);
        let mut columns: Vec<_> = lattice.columns.iter().zip(0..).collect();
        columns.dedup_by(|(one, _), (other, _)| one.is_none() && other.is_none());
        let line = |(name, x): (&Option<String>, u32)| match name {
            Some(name) => self.named_cell(name, room, &cell(x, size), size),
            None => self.named_cell("", room, &self.painted("⋮", size, DIM), size),
        };
        columns.into_iter().map(line).collect()
    }

    /// A name in `room` columns, and a cell's content that was painted in `size`.
    fn named_cell(&self, name: &str, room: usize, content: &str, size: usize) -> Line {
        Line { text: self.painted(name, room, DIM) + content, width: (room + 2) + (size + 2) }
    }

    fn rows(&self, lattice: &Lattice, size: usize, cell: impl Fn(u32, usize) -> String) -> Vec<Line> {
        let ruled = |name: &Option<String>, room: usize| format!("{:>room$} ", name.as_deref().unwrap_or_default());
        let size = size.max(longest(&lattice.columns).saturating_sub(1));
        let margin = if lattice.naming == Naming::Line { 0 } else { longest(&lattice.rows) + 1 };
        let width = margin + lattice.columns.len() * (size + 2);
        let mut lines = Vec::new();
        for (name, y) in lattice.rows.iter().zip(0..) {
            let ruler = if margin == 0 { String::new() } else { ruled(name, margin - 1) };
            let mut text = self.styled(&ruler, DIM);
            for x in 0..lattice.width() {
                text += &if lattice.is_wall(x, y) {
                    self.painted("#", size, DIM)
                } else if lattice.is_fold(x, y) {
                    self.painted("~", size, DIM)
                } else {
                    cell(y * lattice.width() + x, size)
                };
            }
            lines.push(Line { text, width });
        }
        let ruler: String = lattice.columns.iter().map(|name| ruled(name, size + 1)).collect();
        lines.push(Line { text: self.styled(&(" ".repeat(margin) + &ruler), DIM), width });
        lines
    }

    /// A column takes two characters, so a cell has room for a label of `size` 1 or 2.
    fn hex_rows(&self, lattice: &Lattice, size: usize, cell: impl Fn(u32, usize) -> String) -> Vec<Line> {
        let room = longest(&lattice.rows);
        let mut lines = Vec::new();
        for (name, y) in lattice.rows.iter().flatten().zip(0..) {
            let mut text = self.styled(&format!("{name:>room$} "), DIM);
            let mut used = 0;
            for x in (0..lattice.width()).filter(|&x| !lattice.is_wall(x, y)) {
                text += &" ".repeat(2 * x as usize - used);
                text += &cell(y * lattice.width() + x, size);
                used = 2 * x as usize + size + 2;
            }
            let width = room + 1 + used;
            lines.push(Line { text, width });
        }
        let ruler: String = lattice.columns.iter().flatten().step_by(2).map(|name| format!("{name:>2}  ")).collect();
        let ruler = format!("{:room$} {}", "", ruler.trim_end());
        lines.push(Line { text: self.styled(&ruler, DIM), width: ruler.len() });
        lines
    }

    /// The texts one after another. Neighbours of one style share its escapes.
    fn joined(&self, parts: &[(String, Style)]) -> String {
        let mut line = String::new();
        for stretch in parts.chunk_by(|(_, style), (_, next_style)| style == next_style) {
            let (_, style) = stretch[0];
            let text: String = stretch.iter().map(|(text, _)| text.as_str()).collect();
            line += &self.styled(&text, style);
        }
        line
    }

    /// `text` at the right of `size` columns, with a space on each side.
    fn painted(&self, text: &str, size: usize, style: Style) -> String {
        self.styled(&format!(" {}{text} ", " ".repeat(size.saturating_sub(text.width()))), style)
    }

    /// The same in brackets, which mark a crate's target.
    fn bracketed(&self, text: &str, size: usize, style: Style) -> String {
        self.styled(&format!("[{}{text}]", " ".repeat(size.saturating_sub(text.width()))), style)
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
                let padded =
                    |diagram: &Vec<Line>| format!("{}{}", diagram[row].text, " ".repeat(each - diagram[row].width));
                put!(text, "│ {}\n", band.iter().map(padded).collect::<Vec<_>>().join(GAP).trim_end());
            }
        }
        text
    }
}

/// What stands above the position after a frame, whose first hop left `from`.
fn frame_heading(scene: &Scene, hop: Hop, from: u32) -> String {
    let index = hop.frame as usize - 1;
    let part = scene.animation.parts.get(index);
    if let Some(caption) = scene.animation.captions.get(index).filter(|_| part.is_none()) {
        return caption.clone();
    }
    let [from, to] = [from, hop.to].map(|place| brief(&scene.stage.name(place)));
    let is_parallel = |lane: &&Lane| {
        let table = scene.stage.network().and_then(|network| network.table.as_ref());
        table.is_some_and(|table| table.between(lane.from, lane.to).len() > 1)
    };
    let id = scene.lane(index).filter(is_parallel).and_then(|lane| lane.id.as_ref());
    let lane = id.map(|id| format!(" by {}", brief(id))).unwrap_or_default();
    let stop = scene.stops.made.get(&index).map(|number| format!(" (stop {number})")).unwrap_or_default();
    let is_last = part.is_none_or(|part| part.part == part.parts);
    let leaves = if is_last && scene.leaves(hop.piece as usize, hop.to, hop.frame) { " (leaves)" } else { "" };
    let number = match part {
        Some(part) if part.parts > 1 => format!("{}.{}", part.number, part.part),
        Some(part) => format!("{}.", part.number),
        None => format!("{}.", hop.frame),
    };
    format!("{number} {from} → {to}{lane}{stop}{leaves}")
}

/// The pieces that are on the board when they stand on these places after this frame.
fn position(scene: &Scene, places: &[u32], frame: u32) -> FxHashMap<u32, Wanted> {
    let staying = places.iter().enumerate().filter(|&(piece, &place)| !scene.leaves(piece, place, frame));
    staying.map(|(piece, &place)| (place, Wanted::Piece(scene.pieces()[piece].label))).collect()
}

fn solid(colour: Colour) -> Style {
    BOLD.fg_color(indexed(colour.ink())).bg_color(indexed(colour))
}

fn width(diagram: &[Line]) -> usize {
    diagram.iter().map(|line| line.width).max().unwrap_or(0)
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
    let fits = |width: u32, height: u32| {
        if width <= columns && height <= rows {
            return Ok(());
        }
        Err(Error::new(format!(
            "the board is too large to draw as text, which holds {columns}x{rows} cells or a graph of {rows}; \
             use `fewest show` with .html"
        )))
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
