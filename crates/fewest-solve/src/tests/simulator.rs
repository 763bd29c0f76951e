//! Drives the schedule of an answer's JSON, and watches for pieces that meet. It shares no code with the planner.

use fastrand::Rng;
use fewest_model::puzzle::{Goal, Puzzle};
use serde_json::{Value, json};

use super::site::{Site, items, thousandths};

pub(crate) struct Simulator {
    site: Site,
    /// By piece. Those that start on their exits are left out.
    starts: Vec<Value>,
    /// By piece.
    outsets: Vec<Outset>,
    moves: Vec<Drive>,
    schedule: Value,
}

/// What a piece does on its start. Times are in thousandths.
struct Outset {
    ready: u64,
    wait: u64,
    speed: f64,
}

/// One move of the plan. Times are in thousandths.
struct Drive {
    piece: usize,
    lane: Value,
    leaves: bool,
    /// At the stops that it makes.
    wait: u64,
    start: u64,
    end: u64,
    after: Vec<usize>,
}

/// How far along its lane each move has come, from 0 to 1, once it has begun.
type Progress = [Option<f64>];

fn time(value: &Value) -> u64 {
    thousandths(value.as_f64().unwrap())
}

/// Takes the stops that are made on this cell off the list, and returns their waits.
fn make_stops(stops: &mut &[Value], cell: &Value) -> u64 {
    let mut wait = 0;
    while let [stop, later @ ..] = stops
        && (stop == cell || stop["at"] == *cell || items(&stop["any_of"]).contains(cell))
    {
        wait += thousandths(stop["wait"].as_f64().unwrap_or(0.0));
        *stops = later;
    }
    wait
}

/// A grid has no lanes of its own, so each move there is one.
fn lane_of(site: &Site, entry: &Value) -> Value {
    let is_taken =
        |lane: &&Value| ["from", "to"].iter().all(|end| lane[end] == entry[end]) && lane["id"] == entry["lane"];
    match site.lanes.iter().find(is_taken) {
        Some(lane) => lane.clone(),
        None if site.file["board"].is_object() => panic!("no lane is that of {entry}"),
        None => json!({ "from": entry["from"], "to": entry["to"] }),
    }
}

impl Simulator {
    pub(crate) fn new(puzzle: &Puzzle, answer: &Value) -> Simulator {
        let site = Site::new(serde_json::from_str(&puzzle.to_json().unwrap()).unwrap());
        let goal = puzzle.goals().remove(0);
        let is_exit = |label: &str, cell: &Value| {
            let mut parts = goal.iter().filter(|(name, _)| **name == *label);
            parts.any(|(_, part)| matches!(part, Goal::Exit(cells) if items(&json!(cells)).contains(cell)))
        };
        let mut starts = Vec::new();
        let mut outsets = Vec::new();
        let mut stops_ahead = Vec::new();
        for (label, cells) in puzzle.start() {
            for cell in cells.iter().map(|cell| json!(cell)) {
                let mut stops = items(&site.file["stops"][&*label]);
                let wait = make_stops(&mut stops, &cell);
                if stops.is_empty() && is_exit(&label, &cell) {
                    continue;
                }
                let ready = thousandths(site.file["ready"][&*label].as_f64().unwrap_or(0.0));
                outsets.push(Outset { ready, wait, speed: site.file["speed"][&*label].as_f64().unwrap_or(1.0) });
                starts.push(cell);
                stops_ahead.push(stops);
            }
        }
        let mut cells = starts.clone();
        let mut moves = Vec::new();
        for entry in items(&answer["plan"]) {
            let piece = cells.iter().position(|cell| *cell == entry["from"]).expect("a move has its piece");
            let wait = make_stops(&mut stops_ahead[piece], &entry["to"]);
            let leaves = stops_ahead[piece].is_empty() && is_exit(entry["piece"].as_str().unwrap(), &entry["to"]);
            cells[piece] = if leaves { Value::Null } else { entry["to"].clone() };
            let waits = items(&entry["after"]).iter().chain([&entry["after"]]);
            let after = waits.filter_map(Value::as_u64).map(|index| index as usize).collect();
            let [start, end] = ["start", "end"].map(|key| time(&entry[key]));
            moves.push(Drive { piece, lane: lane_of(&site, entry), leaves, wait, start, end, after });
        }
        Simulator { site, starts, outsets, moves, schedule: answer["schedule"].clone() }
    }

    /// Each move waits only for its `after` and for its piece's last move, and goes at a random pace.
    pub(crate) fn drive_with_delays(&self, rng: &mut Rng) -> Result<(), String> {
        let mut progress: Vec<Option<f64>> = vec![None; self.moves.len()];
        let paces: Vec<f64> = self.starts.iter().map(|_| 0.02 + rng.f64().powi(3)).collect();
        while progress.iter().any(|share| *share != Some(1.0)) {
            let is_over = |index: usize| progress[index] == Some(1.0);
            let next = |piece: usize| self.moves_of(piece).find(|&index| !is_over(index));
            let may_go = |&index: &usize| self.moves[index].after.iter().all(|&earlier| is_over(earlier));
            let ready: Vec<usize> = (0..self.starts.len()).filter_map(next).filter(may_go).collect();
            let index = rng.choice(ready).ok_or("deadlock")?;
            let share = progress[index].unwrap_or(0.0) + rng.f64() * paces[self.moves[index].piece] / 2.0;
            progress[index] = Some(share.min(0.999));
            self.watch(index, &progress, false, |_| true)?;
            progress[index] = Some(share.min(1.0));
        }
        Ok(())
    }

    /// Each move starts and ends when the schedule says.
    pub(crate) fn drive_on_time(&self) -> Result<(), String> {
        self.check_times()?;
        let may_follow = self.schedule["no_follow"] != true && !self.site.has_spacing();
        let mut events: Vec<u64> =
            self.moves.iter().flat_map(|drive| [drive.start, drive.end, drive.end + drive.wait]).collect();
        events.sort_unstable();
        events.dedup();
        for span in events.windows(2) {
            for part in [0.1, 0.5, 0.9] {
                let now = span[0] as f64 + part * (span[1] - span[0]) as f64;
                let share = |drive: &Drive| (now - drive.start as f64) / (drive.end - drive.start) as f64;
                let progress: Vec<Option<f64>> =
                    self.moves.iter().map(share).map(|share| (share > 0.0).then_some(share.min(1.0))).collect();
                for index in (0..self.moves.len()).filter(|&index| progress[index].is_some_and(|share| share < 1.0)) {
                    self.watch(index, &progress, may_follow, |drive| now > (drive.end + drive.wait) as f64)?;
                }
            }
        }
        Ok(())
    }

    fn moves_of(&self, piece: usize) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.moves.len()).filter(move |&index| self.moves[index].piece == piece)
    }

    /// Each move lasts as long as its lane takes, no piece sets out too soon, and the totals are those of the moves.
    fn check_times(&self) -> Result<(), String> {
        let mut departures: Vec<u64> = self.outsets.iter().map(|outset| outset.ready + outset.wait).collect();
        let in_place = |outset: &Outset| if outset.wait > 0 { outset.ready + outset.wait } else { 0 };
        let mut arrivals: Vec<u64> = self.outsets.iter().map(in_place).collect();
        for (index, drive) in self.moves.iter().enumerate() {
            let top_speed = self.outsets[drive.piece].speed;
            let share = drive.lane["speed_percent"].as_f64().map(|part| top_speed * part / 100.0);
            let speed = [drive.lane["speed"].as_f64(), share].into_iter().flatten().fold(top_speed, f64::min);
            let length = thousandths(drive.lane["length"].as_f64().unwrap_or(1.0));
            let wait = thousandths(drive.lane["wait"].as_f64().unwrap_or(0.0));
            if drive.end != drive.start + wait + (1000 * length).div_ceil(thousandths(speed)) {
                return Err(format!("move {index} does not last as long as its lane takes"));
            } else if drive.start < departures[drive.piece] {
                return Err(format!("move {index} starts before its piece may"));
            }
            arrivals[drive.piece] = drive.end + drive.wait;
            departures[drive.piece] = drive.end + drive.wait;
        }
        let totals = [arrivals.iter().copied().max().unwrap_or(0), arrivals.iter().sum()];
        if totals != ["makespan", "arrivals"].map(|key| time(&self.schedule[key])) {
            return Err(format!("the totals are {totals:?}"));
        }
        Ok(())
    }

    /// Fails if the piece of a move that is under way meets another. One that leaves does so once it `has_waited`.
    fn watch(
        &self,
        index: usize,
        progress: &Progress,
        may_follow: bool,
        has_waited: impl Fn(&Drive) -> bool,
    ) -> Result<(), String> {
        let Drive { piece, lane, .. } = &self.moves[index];
        for other in (0..self.starts.len()).filter(|other| other != piece) {
            let latest = self.moves_of(other).rev().find_map(|made| Some((&self.moves[made], progress[made]?)));
            let meets = match latest {
                None => self.site.shuts(&self.starts[other], lane),
                Some((drive, 1.0)) => !(drive.leaves && has_waited(drive)) && self.site.shuts(&drive.lane["to"], lane),
                Some((drive, _)) if may_follow => {
                    let is_head_on = drive.lane["to"] == lane["from"] && drive.lane["from"] == lane["to"];
                    is_head_on || drive.lane["to"] == lane["to"]
                }
                Some((drive, share)) => self.site.collide((lane, progress[index].unwrap()), (&drive.lane, share)),
            };
            if meets {
                return Err(format!("move {index} meets the piece that started on {}", self.starts[other]));
            }
        }
        Ok(())
    }
}
