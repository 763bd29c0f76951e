//! An inspection for people: a few lines on each topic, with long lists cut short.

use std::io::{self, Write};

use fewest_base::decimal;
use fewest_base::words::{brief, counted, listed, printable, quoted};
use fewest_model::format::read::BoardSource;
use fewest_model::puzzle::{Cell, DECIMALS};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Inspection;
use super::findings::{BlockedLane, NearLanes, Reach, Track};
use super::names::ranges;

/// The most lines under one topic.
const MOST_LINES: usize = 8;
/// Stations get more, since goals are written with their names.
const MOST_STATIONS: usize = 24;

/// One topic of the report. All its text is printable.
#[derive(Clone, Debug)]
pub struct Section {
    pub topic: String,
    pub summary: String,
    pub lines: Vec<String>,
}

impl Section {
    fn new(topic: &str, summary: impl Into<String>) -> Section {
        Section { topic: topic.to_owned(), summary: summary.into(), lines: Vec::new() }
    }

    fn with_lines(self, lines: impl ExactSizeIterator<Item = String>) -> Section {
        self.with_at_most(MOST_LINES, lines)
    }

    fn with_at_most(mut self, most: usize, mut lines: impl ExactSizeIterator<Item = String>) -> Section {
        // The note on the rest takes a line itself.
        let shown = if lines.len() > most + 1 { most } else { lines.len() };
        self.lines.extend(lines.by_ref().take(shown));
        if lines.len() > 0 {
            self.lines.push(format!("and {} more", lines.len()));
        }
        self
    }
}

/// The report below its headline.
pub fn sections(inspection: &Inspection) -> Vec<Section> {
    let mut sections = inspection.graph_sections();
    sections.push(inspection.dead_end_section());
    sections.extend(inspection.reach_sections());
    if inspection.puzzle.board.network().is_some() {
        sections.push(inspection.zone_section());
        sections.extend(inspection.tight_sections());
    }
    sections
}

/// What the board's users call a cell.
pub fn noun(inspection: &Inspection) -> &'static str {
    if inspection.is_site() { "node" } else { "cell" }
}

/// The blocked lanes of each cell, but for those that only follow from a pair
/// of near cells.
pub fn blockers(inspection: &Inspection) -> Vec<Vec<&BlockedLane>> {
    let both_orders = inspection.near_cells.iter().map(|pair| &pair.cells).flat_map(|[a, b]| [(a, b), (b, a)]);
    let near: FxHashSet<(&Cell, &Cell)> = both_orders.collect();
    let mut blockers: Vec<Vec<&BlockedLane>> = Vec::new();
    let mut numbers = FxHashMap::default();
    for blocked in &inspection.blocked_lanes {
        if [&blocked.lane.from, &blocked.lane.to].into_iter().any(|end| near.contains(&(&blocked.cell, end))) {
            continue;
        }
        let number = *numbers.entry(&blocked.cell).or_insert(blockers.len());
        if number == blockers.len() {
            blockers.push(Vec::new());
        }
        blockers[number].push(blocked);
    }
    blockers
}

/// The pairs of near lanes of which neither has an end that blocks the other.
pub fn meetings(inspection: &Inspection) -> Vec<&NearLanes> {
    let blocks: FxHashSet<(&Cell, u32)> =
        inspection.blocked_lanes.iter().map(|blocked| (&blocked.cell, blocked.lane.number)).collect();
    let has_blocking_end =
        |one: &Track, other: &Track| [&one.from, &one.to].into_iter().any(|end| blocks.contains(&(end, other.number)));
    let is_apart = |pair: &&NearLanes| {
        let [one, other] = &pair.lanes;
        !has_blocking_end(one, other) && !has_blocking_end(other, one)
    };
    inspection.near_lanes.iter().filter(is_apart).collect()
}

impl Inspection {
    /// What the board is, and how large, in one line.
    pub fn headline(&self) -> String {
        let source = match self.source {
            BoardSource::Site => "Site",
            BoardSource::Map => "Map",
            BoardSource::EdgeList => "Edge list",
            _ => "Board",
        };
        let size = &self.size;
        let cells = counted(size.cells, noun(self));
        if let Some(grid) = self.puzzle.board.grid() {
            return format!(
                "{source}: {cells} in {} and {}",
                counted(grid.width(), "column"),
                counted(grid.height(), "row")
            );
        }
        let ways = match size.one_way {
            _ if size.lanes == 0 => String::new(),
            0 => ", all two-way".to_owned(),
            all if all == size.lanes => ", all one-way".to_owned(),
            some => format!(", {some} of them one-way"),
        };
        format!("{source}: {cells} and {}{ways}", counted(size.lanes, "lane"))
    }

    /// Writes a short report, with `file` as the name of the board's file.
    pub fn write_text(&self, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.headline())?;
        match (self.title().map(printable), file.map(printable)) {
            (Some(title), Some(file)) => writeln!(out, "File: {file} ({title})")?,
            (None, Some(file)) => writeln!(out, "File: {file}")?,
            (Some(title), None) => writeln!(out, "Title: {title}")?,
            (None, None) => {}
        }
        for Section { topic, summary, lines } in sections(self) {
            writeln!(out, "{topic}: {summary}")?;
            lines.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        }
        Ok(())
    }

    fn is_site(&self) -> bool {
        self.puzzle.board.network().is_some_and(|network| network.is_site)
    }

    fn unit(&self) -> &'static str {
        if self.is_site() { " m" } else { "" }
    }

    fn distance(&self, thousandths: impl Into<u128>) -> String {
        decimal::written(&thousandths.into().into(), DECIMALS) + self.unit()
    }

    fn graph_sections(&self) -> Vec<Section> {
        let Some(network) = self.puzzle.board.network() else { return Vec::new() };
        let mut sections = Vec::new();
        let unit = self.unit();
        let long_unit = if self.is_site() { "m" } else { "units" };
        let extent = self.size.extent.map(|sides| sides.map(rough)).map(|[x, y]| format!("{x}{unit} by {y}{unit}"));
        let length = self.size.length.map(|length| format!("{} {long_unit} of lanes", rough(length as f64 / 1000.0)));
        let measures: Vec<String> = extent.into_iter().chain(length).collect();
        if !measures.is_empty() {
            sections.push(Section::new("Size", measures.join(", with ")));
        }
        sections.push(Section::new("Names", ranges(network.names.iter().map(|name| &**name))));
        if !network.level_names.is_empty() {
            sections.push(Section::new("Levels", listed(network.level_names.iter().map(|name| brief(name)))));
        }
        if let Some(table) = &network.table {
            if !table.vehicle_types.is_empty() {
                sections
                    .push(Section::new("Vehicle types", listed(table.vehicle_types.iter().map(|name| brief(name)))));
            }
            let rules = [
                (!table.turns().is_empty(), counted(table.turns().len(), "forbidden turn")),
                (table.has_lane_only_for(true), "lanes only for loaded vehicles".to_owned()),
                (table.has_lane_only_for(false), "lanes only for empty vehicles".to_owned()),
                (table.all().iter().any(|lane| !lane.load_sets.is_empty()), "lanes only for some loads".to_owned()),
                (table.all().iter().any(|lane| lane.has_speed_limit()), "speed limits".to_owned()),
                (table.all().iter().any(|lane| lane.wait > 0), "waits".to_owned()),
                (table.has_costs, "costs in place of lengths".to_owned()),
            ];
            let rules = listed(rules.into_iter().filter(|(holds, _)| *holds).map(|(_, rule)| rule));
            if !rules.is_empty() {
                sections.push(Section::new("Rules", rules));
            }
        }
        sections.push(self.station_section());
        sections
    }

    fn station_section(&self) -> Section {
        let (unserved, served): (Vec<_>, Vec<_>) = self.stations.iter().partition(|(_, cells)| cells.is_empty());
        let lines = served.into_iter().map(|(name, cells)| format!("{} at {}", brief(name), cell_list(cells)));
        let mut section = Section::new("Stations", how_many(self.stations.len())).with_at_most(MOST_STATIONS, lines);
        if !unserved.is_empty() {
            let names = listed(unserved.into_iter().map(|(name, _)| brief(name)));
            section.lines.push(format!("With no {} that is open to the vehicles: {names}", noun(self)));
        }
        section
    }

    fn dead_end_section(&self) -> Section {
        let section = Section::new("Dead ends", how_many(self.dead_ends.len()));
        let mut by_depth = std::collections::BTreeMap::<usize, Vec<&Cell>>::new();
        self.dead_ends.iter().for_each(|end| by_depth.entry(end.depth).or_default().push(&end.cell));
        let line =
            |(depth, cells): (usize, Vec<&Cell>)| format!("{} deep: {}", counted(depth, noun(self)), cell_list(cells));
        section.with_lines(by_depth.into_iter().rev().map(line))
    }

    fn reach_sections(&self) -> Vec<Section> {
        let is_alike = |pair: &[Reach]| {
            pair[0].parts == pair[1].parts && pair[0].no_return == pair[1].no_return && pair[0].closed == pair[1].closed
        };
        if self.reach.len() > 1 && self.reach.windows(2).all(is_alike) {
            return vec![Section {
                topic: "Reach of every kind of vehicle".to_owned(),
                ..self.reach_section(&self.reach[0])
            }];
        }
        let mut sections: Vec<Section> =
            self.reach.iter().take(MOST_LINES).map(|reach| self.reach_section(reach)).collect();
        if self.reach.len() > MOST_LINES {
            let others = &self.reach[MOST_LINES..];
            let troubled = others.iter().filter(|reach| !reach.parts.is_empty() || !reach.no_return.is_empty()).count();
            let topic = format!("Reach of {}", counted(others.len(), "more kind"));
            sections.push(Section::new(&topic, format!("{} cannot reach or leave some part", how_many(troubled))));
        }
        sections
    }

    fn reach_section(&self, reach: &Reach) -> Section {
        let noun = noun(self);
        let open = if reach.closed.is_empty() { "" } else { "open " };
        let summary = match reach.main {
            0 => format!("no {noun} is open"),
            _ if reach.parts.is_empty() => format!("every {open}{noun} can be reached from every other"),
            1 => format!("no way leads back to any {noun}, so this is seen from the first"),
            main => format!("the main part has {main} of the {}", counted(self.size.cells, noun)),
        };
        let mut section = Section::new(&format!("Reach{}", self.whose(reach)), summary);
        let kinds = [
            ("Cannot be reached", false, true),
            ("Cannot be left", true, false),
            ("Cannot be reached or left", false, false),
        ];
        for (words, can_be_reached, can_be_left) in kinds {
            let parts = || {
                reach
                    .parts
                    .iter()
                    .filter(|part| (part.can_be_reached, part.can_be_left) == (can_be_reached, can_be_left))
            };
            let in_parts = match parts().count() {
                0 => continue,
                1 => String::new(),
                count => format!(", in {count} parts"),
            };
            section.lines.push(format!("{words}{in_parts}: {}", cell_list(parts().flat_map(|part| &part.cells))));
        }
        if !reach.no_return.is_empty() {
            let lanes = reach.no_return.iter().map(|[from, to]| format!("{} -> {}", name(from), name(to)));
            section.lines.push(format!("No way back after: {}", listed(lanes)));
        }
        if !reach.closed.is_empty() {
            section.lines.push(format!("Closed: {}", cell_list(&reach.closed)));
        }
        section
    }

    /// Tells this kind of vehicle from the others, in words that follow "Reach".
    fn whose(&self, reach: &Reach) -> String {
        if self.source == BoardSource::Puzzle {
            return match &reach.labels[..] {
                [] => " by single steps".to_owned(),
                _ if self.reach.len() == 1 => String::new(),
                [first, second, _, _, ..] => {
                    format!(" of {}, {} and {} more", quoted(first), quoted(second), reach.labels.len() - 2)
                }
                labels => format!(" of {}", listed(labels.iter().map(|label| quoted(label)))),
            };
        }
        let has_several_types = self.puzzle.board.table().is_some_and(|table| table.vehicle_types.len() > 1);
        let vehicle = reach.vehicle.as_ref().filter(|_| has_several_types).map(|name| format!(" of {}", quoted(name)));
        let load = reach.loaded.map_or("", |is_loaded| if is_loaded { " with a load" } else { " without a load" });
        vehicle.unwrap_or_default() + load
    }

    fn zone_section(&self) -> Section {
        let summary = match self.zones.len() {
            0 => "none".to_owned(),
            count => format!("{count}, for one vehicle at a time"),
        };
        Section::new("Zones", summary).with_lines(self.zones.iter().map(|zone| {
            let lanes = zone.lanes.iter().map(|[one, other]| format!("{} - {}", name(one), name(other)));
            let plural = if zone.lanes.len() == 1 { "" } else { "s" };
            match (zone.cells.is_empty(), zone.lanes.is_empty()) {
                (_, true) => cell_list(&zone.cells),
                (true, _) => format!("the lane{plural} {}", listed(lanes)),
                _ => format!("{}, with the lane{plural} {}", cell_list(&zone.cells), listed(lanes)),
            }
        }))
    }

    fn tight_sections(&self) -> Vec<Section> {
        if self.clearance == 0 {
            let held = if self.zones.is_empty() { "" } else { " and zones" };
            return vec![Section::new("Clearance", format!("0, so only {}s{held} are held", noun(self)))];
        }
        let hint = if self.is_default_clearance { ", the default on a site; --clearance sets another" } else { "" };
        let clearance = format!("{} between vehicles' centres{hint}", self.distance(self.clearance));

        let pairs = self.near_cells.iter().map(|pair| {
            let [one, other] = pair.cells.each_ref().map(name);
            match pair.distance {
                0 => format!("{one} and {other} have one place"),
                distance => format!("{one} and {other} are {} apart", self.distance(distance)),
            }
        });
        let cells = if self.is_site() { "Nodes" } else { "Cells" };
        let pair_count =
            if self.near_cells.is_empty() { "none".to_owned() } else { counted(self.near_cells.len(), "pair") };
        let near_cells = Section::new(&format!("{cells} too near each other"), pair_count).with_lines(pairs);

        let blockers = blockers(self);
        let blocker = |blocked: &Vec<&BlockedLane>| {
            let lane = |blocked: &&BlockedLane| match blocked.distance {
                0 => format!("on {}", track_name(&blocked.lane)),
                distance => format!("{} from {}", self.distance(distance), track_name(&blocked.lane)),
            };
            format!("{} lies {}", name(&blocked[0].cell), listed(blocked.iter().map(lane)))
        };
        let topic = format!("{cells} where a vehicle blocks a passing lane");
        let blocked_lanes = Section::new(&topic, how_many(blockers.len())).with_lines(blockers.iter().map(blocker));

        let meetings = meetings(self);
        let meeting = |pair: &&NearLanes| {
            let [one, other] = pair.lanes.each_ref().map(track_name);
            match pair.distance {
                0 => format!("{one} crosses {other}"),
                distance => format!("{one} passes {other} at {}", self.distance(distance)),
            }
        };
        let topic = format!("Lanes that meet away from any {}", noun(self));
        let pair_count = if meetings.is_empty() { "none".to_owned() } else { counted(meetings.len(), "pair") };
        let near_lanes = Section::new(&topic, pair_count).with_lines(meetings.iter().map(meeting));
        vec![Section::new("Clearance", clearance), near_cells, blocked_lanes, near_lanes]
    }
}

fn how_many(count: usize) -> String {
    if count == 0 { "none".to_owned() } else { count.to_string() }
}

/// A measure with no more digits than a reader takes in.
fn rough(number: f64) -> String {
    match number {
        1e12.. => format!("{number:.2e}"),
        100.0.. => format!("{number:.0}"),
        1.0.. => ((number * 10.0).round() / 10.0).to_string(),
        _ => number.to_string(),
    }
}

fn name(cell: &Cell) -> String {
    brief(&cell.to_string())
}

fn track_name(track: &Track) -> String {
    format!("{} {} {}", name(&track.from), if track.two_way { "<->" } else { "->" }, name(&track.to))
}

fn cell_list<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> String {
    let mut cells = cells.into_iter().peekable();
    match cells.peek() {
        Some(Cell::Name(_)) => ranges(cells.filter_map(|cell| match cell {
            Cell::Name(name) => Some(&**name),
            _ => None,
        })),
        _ => listed(cells),
    }
}
