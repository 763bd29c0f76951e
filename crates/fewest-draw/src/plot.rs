//! An inspected board as characters, for a terminal. A graph's lanes are drawn in Braille's dots.

use anstyle::{AnsiColor, Style};
use fewest_base::error::Error;
use fewest_model::puzzle::Network;
use unicode_width::UnicodeWidthStr;

use super::findings::{Cutoff, Findings};
use super::graph::{Bounds, Chart, Point, along, tracks};
use super::markup::clipped;
use super::stage::Lattice;

/// More cells than these leave no room for their names.
const MOST_CELLS: usize = 200;
const MOST_ROWS: usize = 64;
/// The lines that one level of a graph may take.
const TALLEST_LEVEL: f64 = 44.0;
/// The columns on each side that are kept for names.
const MARGIN: usize = 4;
const LONGEST_NAME: usize = 18;
const DIM: Style = Style::new().dimmed();
/// A character's dots, by their column and row.
const BRAILLE: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
/// The first character of Braille, to which those are added.
const NO_DOTS: u32 = 0x2800;
/// Clockwise from the right.
const ARROWS: [&str; 8] = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];

/// Lines of text, each in stretches of one style.
pub(super) type Plot = Vec<Vec<(String, Style)>>;

/// What a cell is drawn as. Where several apply, the first does.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    CutOff(Cutoff),
    Tight,
    Station,
    ChangesLevel,
    DeadEnd,
    Meeting,
    Plain,
}

impl Mark {
    fn glyph(self) -> (String, Style) {
        let (glyph, colour) = match self {
            Mark::CutOff(Cutoff::Unreached) => ("○", Some(AnsiColor::Blue)),
            Mark::CutOff(Cutoff::Trap) => ("◉", Some(AnsiColor::Red)),
            Mark::CutOff(Cutoff::Island) => ("⊘", Some(AnsiColor::Magenta)),
            Mark::Tight => ("◆", Some(AnsiColor::Yellow)),
            Mark::Station => ("■", Some(AnsiColor::Green)),
            Mark::ChangesLevel => ("↕", Some(AnsiColor::Cyan)),
            Mark::DeadEnd => ("▲", None),
            Mark::Meeting => ("╳", Some(AnsiColor::Yellow)),
            Mark::Plain => ("•", None),
        };
        (glyph.to_owned(), Style::new().bold().fg_color(colour.map(Into::into)))
    }

    fn meaning(self, findings: &Findings) -> String {
        match self {
            Mark::CutOff(cutoff) => findings.meaning(cutoff),
            Mark::Tight => format!("Too near a {} or a lane", findings.noun),
            Mark::Station => "Station".to_owned(),
            Mark::ChangesLevel => "Change of level".to_owned(),
            Mark::DeadEnd => "Dead end".to_owned(),
            Mark::Meeting => "Lanes cross or pass too near".to_owned(),
            Mark::Plain => String::new(),
        }
    }

    fn of(findings: &Findings, place: u32) -> Option<Mark> {
        let cutoff = findings.cutoffs.get(&place).copied().map(Mark::CutOff);
        cutoff.or(findings.tight.contains(&place).then_some(Mark::Tight))
    }
}

fn legend(marks: &[Mark], findings: &Findings) -> Plot {
    let mut explained = vec![Mark::Plain];
    let mut lines = Vec::new();
    for &mark in marks {
        if !explained.contains(&mark) {
            explained.push(mark);
            lines.push(vec![mark.glyph(), (format!(" {}", mark.meaning(findings)), Style::new())]);
        }
    }
    lines
}

fn too_large(holds: &str) -> Error {
    Error::new(format!("the board is too large to draw as text, which holds {holds}; give `-o` a .html or .svg file"))
}

pub(super) fn of_grid(lattice: &Lattice, findings: &Findings, columns: usize) -> Result<Plot, Error> {
    let width = lattice.width();
    let height = lattice.height();
    if width as usize > columns || height as usize > MOST_ROWS {
        return Err(too_large(&format!("{columns}x{MOST_ROWS} cells here")));
    }
    let is_roomy = 2 * width as usize <= columns;
    let mut marks = Vec::new();
    let mut plot = Plot::new();
    for y in 0..height {
        let mut line = Vec::new();
        for x in 0..width {
            let place = y * width + x;
            let dead_end = findings.dead_ends.binary_search(&place).ok().map(|_| Mark::DeadEnd);
            let mark = Mark::of(findings, place).or(dead_end);
            let wall = if lattice.is_hex { " " } else { "▒" };
            let (glyph, filler) = if lattice.is_wall(x, y) { (wall, wall) } else { ("·", " ") };
            line.push(mark.map_or((glyph.to_owned(), DIM), Mark::glyph));
            if is_roomy {
                line.push((filler.to_owned(), DIM));
            }
            if let Some(mark) = mark {
                marks.push(mark);
            }
        }
        plot.push(line);
    }
    plot.extend(legend(&marks, findings));
    Ok(plot)
}

/// The levels stand one below the other, at one scale.
pub(super) fn of_graph(network: &Network, findings: &Findings, columns: usize) -> Result<Plot, Error> {
    if network.names.len() > MOST_CELLS {
        return Err(too_large(&format!("a graph of {MOST_CELLS} cells")));
    }
    let chart = Chart::new(network, 0.0, true);
    let level_count = network.level_names.len().max(1) as u32;
    let levels: Vec<Level> = (0..level_count).map(|number| Level::new(network, &chart, number)).collect();
    let largest = Bounds::around(levels.iter().map(|level| level.extent.size())).high;
    let width = columns.max(4 * MARGIN);
    // A character is two dots wide and four high. The last term keeps a small graph small.
    let scale = (2.0 * (width - 2 * MARGIN) as f64 / largest.x).min(4.0 * TALLEST_LEVEL / largest.y).min(0.2);

    let cells = 0..network.names.len() as u32;
    let mut marks: Vec<Mark> = cells.map(|cell| mark_of_cell(network, findings, cell)).collect();
    let mut plot = Plot::new();
    for level in &levels {
        if let Some(name) = network.level_names.get(level.number as usize) {
            plot.push(vec![(format!("Level {}", clipped(name, width - 6)), Style::new().bold())]);
        }
        // What is written first keeps its room.
        let in_dots = |point: Point| (point - level.extent.low) * scale + Point::new(2.0 * MARGIN as f64 + 0.5, 5.5);
        let character = |point: Point| Sheet::character(in_dots(point));
        let mut sheet = Sheet::new(width, in_dots(level.extent.high).y as usize / 4 + 2);
        for pair in level.lines.iter().flat_map(|line| line.points.windows(2)) {
            sheet.stroke(in_dots(pair[0]), in_dots(pair[1]));
        }
        let mut by_urgency = level.cells.clone();
        by_urgency.sort_by_key(|&cell| marks[cell as usize] == Mark::Plain);
        for &cell in &by_urgency {
            sheet.write(character(chart.spot(cell)), marks[cell as usize].glyph());
        }
        let meetings = findings.meetings.iter().filter(|meeting| meeting.0 == level.number);
        for point in meetings.filter_map(|&(level, place)| chart.project(level, place)) {
            let is_shown = sheet.write(character(point), Mark::Meeting.glyph());
            if is_shown {
                marks.push(Mark::Meeting);
            }
        }
        for &cell in &level.cells {
            sheet.name(character(chart.spot(cell)), &full_name(network, cell));
        }
        for line in level.lines.iter().filter(|line| line.is_one_way) {
            let (middle, direction) = along(&line.points, 0.0);
            let eighth = (direction.angle() / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0);
            sheet.write(character(middle), (ARROWS[eighth as usize].to_owned(), Style::new()));
        }
        plot.extend(sheet.lines());
    }
    plot.extend(legend(&marks, findings));
    Ok(plot)
}

/// What lies on one level of a chart.
struct Level {
    number: u32,
    cells: Vec<u32>,
    lines: Vec<Line>,
    extent: Bounds,
}

struct Line {
    points: Vec<Point>,
    is_one_way: bool,
}

impl Level {
    fn new(network: &Network, chart: &Chart, number: u32) -> Level {
        let is_here = |cell: &u32| network.level(*cell) == number;
        let cells: Vec<u32> = (0..network.names.len() as u32).filter(is_here).collect();
        let lines: Vec<Line> = tracks(network)
            .filter(|track| track.first().ends().iter().all(is_here))
            .map(|track| Line { points: chart.line(network, track.first()), is_one_way: track.back.is_empty() })
            .collect();
        let spots = cells.iter().map(|&cell| chart.spot(cell));
        let extent = Bounds::around(spots.chain(lines.iter().flat_map(|line| line.points.iter().copied())));
        Level { number, cells, lines, extent }
    }
}

fn mark_of_cell(network: &Network, findings: &Findings, cell: u32) -> Mark {
    if let Some(mark) = Mark::of(findings, cell) {
        mark
    } else if network.stations.values().any(|cells| cells.contains(&cell)) {
        Mark::Station
    } else if network.graph.adjacent(cell).iter().any(|&next| network.level(next) != network.level(cell)) {
        Mark::ChangesLevel
    } else if findings.dead_ends.contains(&cell) {
        Mark::DeadEnd
    } else {
        Mark::Plain
    }
}

/// With the name of its first station, if that is another.
fn full_name(network: &Network, cell: u32) -> String {
    let name = &network.names[cell as usize];
    match network.stations.iter().find(|(station, cells)| *station != name && cells.contains(&cell)) {
        Some((station, _)) => format!("{} ({})", clipped(station, LONGEST_NAME), clipped(name, LONGEST_NAME)),
        None => clipped(name, LONGEST_NAME),
    }
}

/// Rows of characters, in which text hides dots.
struct Sheet {
    dots: Vec<Vec<u32>>,
    /// The columns that a text covers beyond its first are empty texts.
    texts: Vec<Vec<Option<(String, Style)>>>,
}

impl Sheet {
    fn new(columns: usize, rows: usize) -> Sheet {
        Sheet { dots: vec![vec![0; columns]; rows], texts: vec![vec![None; columns]; rows] }
    }

    /// The column and the row that hold a dot.
    fn character(dot: Point) -> [isize; 2] {
        [dot.x as isize / 2, dot.y as isize / 4]
    }

    fn stroke(&mut self, from: Point, to: Point) {
        let steps = (to.x - from.x).abs().max((to.y - from.y).abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let dot = from + (to - from) * (step as f64 / steps);
            let x = dot.x as usize;
            let y = dot.y as usize;
            if let Some(dots) = self.dots.get_mut(y / 4).and_then(|row| row.get_mut(x / 2)) {
                *dots |= BRAILLE[x % 2][y % 4];
            }
        }
    }

    /// The row and the columns of a text, if they are on the sheet and hold no other.
    fn room(&self, [x, y]: [isize; 2], width: usize) -> Option<(usize, std::ops::Range<usize>)> {
        let first = usize::try_from(x).ok()?;
        let row = usize::try_from(y).ok()?;
        let is_free = self.texts.get(row)?.get(first..first + width)?.iter().all(Option::is_none);
        (is_free && width > 0).then_some((row, first..first + width))
    }

    /// Says whether there was room.
    fn write(&mut self, start: [isize; 2], (text, style): (String, Style)) -> bool {
        let Some((row, columns)) = self.room(start, text.width()) else { return false };
        self.texts[row][columns.clone()].fill(Some((String::new(), style)));
        self.texts[row][columns.start] = Some((text, style));
        true
    }

    /// Writes a name beside a character, where it hides the fewest dots and touches no other name.
    fn name(&mut self, [x, y]: [isize; 2], name: &str) {
        let width = name.width() as isize;
        let sides =
            [[1, 0], [-width, 0], [-width / 2, -1], [-width / 2, 1], [1, -1], [1, 1], [-width, -1], [-width, 1]];
        let hidden_dots = |start: [isize; 2]| {
            let (row, columns) = self.room(start, name.width())?;
            let mut flanks =
                [start[0] - 1, start[0] + width].into_iter().filter(|&column| [column, start[1]] != [x, y]);
            let touches = flanks.any(|column| self.texts[row].get(column as usize).is_some_and(Option::is_some));
            (!touches).then(|| self.dots[row][columns].iter().filter(|&&dots| dots != 0).count())
        };
        let starts = sides.into_iter().map(|[dx, dy]| [x + dx, y + dy]);
        let best = starts.filter_map(|start| Some((hidden_dots(start)?, start))).min_by_key(|(hidden, _)| *hidden);
        if let Some((_, start)) = best {
            self.write(start, (name.to_owned(), Style::new()));
        }
    }

    fn lines(self) -> Plot {
        let character = |(text, dots): (Option<(String, Style)>, u32)| {
            let braille = if dots == 0 { ' ' } else { char::from_u32(NO_DOTS + dots).unwrap_or(' ') };
            text.unwrap_or((braille.to_string(), DIM))
        };
        let rows = self.texts.into_iter().zip(self.dots);
        rows.map(|(texts, dots)| texts.into_iter().zip(dots).map(character).collect()).collect()
    }
}
