//! `fewest solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fewest::{Answer, Error, Puzzle, Reader, Schedule, Solver, Timed};

use crate::args::{Format, Solve};
use crate::exit::{Exit, Failure, note, print};
use crate::feed::{AHEAD, Feed};
use crate::input;
use crate::limits::Limits;

/// Writes the answers, and keeps their exit.
struct Output {
    format: Format,
    steps: bool,
    interchangeable: bool,
    /// Whether a puzzle to which no schedule applies is refused.
    needs_schedule: bool,
    limits: Limits,
    /// The exit so far; `None` before the first puzzle.
    exit: Option<Exit>,
}

/// Puzzles that were quick to read, and are solved together.
type Batch<'a> = Vec<(&'a Path, Result<Puzzle, Error>)>;

pub fn run(arguments: &Solve) -> Result<Exit, Failure> {
    let format = if arguments.json { Format::Json } else { arguments.format };
    let is_timed = matches!(format, Format::Visualizer | Format::Tracker | Format::Csv);
    if arguments.no_plan && is_timed {
        return Err(Failure::Usage("a timed format is the plan, so it cannot go with --no-plan".to_owned()));
    }
    if arguments.steps && format != Format::Text {
        return Err(Failure::Usage("--steps draws positions as text, so it needs --format text".to_owned()));
    }
    let limits = Limits::new(&arguments.common);
    let mut options = limits.options();
    (options.seed, options.plan) = (arguments.seed, !arguments.no_plan);
    (options.gap, options.no_follow) = (arguments.gap.unwrap_or_default(), arguments.no_follow);
    options.schedule = arguments.schedule || arguments.no_follow || is_timed;
    options.schedule_time = arguments.common.time_for_implied_schedule().filter(|_| !arguments.schedule);
    let needs_schedule = arguments.schedule || arguments.no_follow || format == Format::Csv;
    let (solver, reader) = (Solver::new(options), input::reader(&arguments.common));
    let (steps, interchangeable) = (arguments.steps, arguments.common.interchangeable);
    let mut output = Output { format, steps, interchangeable, needs_schedule, limits, exit: None };
    answer_all(&arguments.files, &reader, &solver, &mut output)?;
    Ok(output.exit.unwrap_or(Exit::Success))
}

/// Ends early once nobody reads the answers.
fn answer_all(files: &[PathBuf], reader: &Reader, solver: &Solver, output: &mut Output) -> Result<bool, Failure> {
    let (limits, mut batch, mut reading) = (output.limits.clone(), Batch::new(), Duration::ZERO);
    let flush = |batch: &mut Batch<'_>, output: &mut Output| {
        let puzzles: Vec<Puzzle> = batch.iter().filter_map(|(_, puzzle)| puzzle.as_ref().ok().cloned()).collect();
        let mut answers = solver.solve_many(puzzles, || limits.budget());
        for (path, puzzle) in batch.drain(..) {
            if !output.write(path, puzzle.map(|puzzle| (puzzle, answers.next().expect("each puzzle has an answer"))))? {
                return Ok(false);
            }
        }
        Ok::<_, Failure>(true)
    };
    for path in files {
        // A file that may take long to read has the limits to itself.
        if !input::is_small(path) && !flush(&mut batch, output)? {
            return Ok(false);
        }
        let mut feed = Feed::new(path, reader, &limits);
        loop {
            let arrival = match (feed.ready(), &mut feed) {
                (None, Feed::Piped(_)) if !flush(&mut batch, output)? => return Ok(false),
                (None, Feed::Piped(pipe)) => pipe.wait(),
                (arrival, _) => arrival,
            };
            let Some((puzzle, spent)) = arrival else { break };
            let puzzle = puzzle.and_then(|puzzle| output.admit(path, puzzle));
            reading = if batch.is_empty() { spent } else { reading + spent };
            let is_read = if spent > AHEAD {
                // As a batch of one, so that no answer depends on how long the reading took.
                let solved = |puzzle: Puzzle| {
                    let answer = solver.solve_many([puzzle.clone()], || limits.budget_after(spent)).next();
                    (puzzle, answer.expect("each puzzle has an answer"))
                };
                flush(&mut batch, output)? && output.write(path, puzzle.map(solved))?
            } else {
                batch.push((path, puzzle));
                reading <= AHEAD || flush(&mut batch, output)?
            };
            if !is_read {
                return Ok(false);
            }
        }
    }
    flush(&mut batch, output)
}

impl Output {
    /// Refuses a puzzle whose plan the format cannot hold, before any time is spent on it.
    fn admit(&self, path: &Path, puzzle: Puzzle) -> Result<Puzzle, Error> {
        let fits = if matches!(self.format, Format::Visualizer | Format::Tracker) {
            Timed::applies_to(&puzzle)
        } else {
            Ok(())
        };
        let fits = fits.and_then(|()| if self.needs_schedule { Schedule::applies_to(&puzzle) } else { Ok(()) });
        fits.map(|()| puzzle).map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// Writes one answer, and says whether anybody still reads them.
    fn write(&mut self, path: &Path, solved: Result<(Puzzle, Answer), Error>) -> Result<bool, Failure> {
        let file = path.to_string_lossy();
        let (answer, puzzle) = match solved {
            Ok((puzzle, answer)) => (answer, Some(puzzle)),
            Err(error) => match error.stopped() {
                Some(stop) => (Answer::unread(stop), None),
                None => return self.refuse(&file, error),
            },
        };
        self.limits.progress.clear();
        let is_first = self.exit.is_none();
        self.exit = self.exit.max(Some(answer.status.into()));
        if !matches!(self.format, Format::Text | Format::Json) {
            return self.print_timed(&file, &answer, puzzle.as_ref());
        }
        let is_read = print(|out| match self.format {
            Format::Json => answer.write_json(Some(&file), out),
            _ => write_text(&answer, puzzle.as_ref(), Some(&*file).filter(|_| !input::is_stdin(path)), is_first, out),
        })?;
        let Some(puzzle) = puzzle.filter(|_| is_read && self.format == Format::Text) else { return Ok(is_read) };
        match crate::terminal::diagrams(&puzzle, &answer, self.steps) {
            Ok(diagrams) => print(|out| out.write_all(diagrams.as_bytes())),
            Err(error) => self.refuse(&file, error.in_file(&file)),
        }
    }

    /// A timed format has no room for the status, so that goes to standard error.
    fn print_timed(&self, file: &str, answer: &Answer, puzzle: Option<&Puzzle>) -> Result<bool, Failure> {
        note(&answer.headline());
        let Some((puzzle, plan)) = puzzle.zip(answer.plan.as_ref()) else {
            note(&format!("Reason: {}", answer.reason));
            return Ok(true);
        };
        if self.format == Format::Tracker && self.interchangeable {
            note(
                "warning: the tracker rejects this plan, since with --interchangeable agents end on each other's goals",
            );
        }
        if self.format == Format::Csv {
            return print(|out| answer.write_csv(puzzle, out));
        }
        let no_follow = answer.schedule.as_ref().is_some_and(|schedule| schedule.no_follow);
        let timed = if no_follow { Timed::without_following(puzzle, plan) } else { Timed::new(puzzle, plan) }?;
        print(
            |out| {
                if self.format == Format::Tracker {
                    timed.write_tracker(file, out)
                } else {
                    timed.write_visualizer(out)
                }
            },
        )
    }

    fn refuse(&mut self, file: &str, error: Error) -> Result<bool, Failure> {
        self.exit = self.exit.max(Some(Exit::BadInput));
        if self.format == Format::Json {
            return Failure::refuse_as_json(file, error);
        }
        Failure::Input(error).report();
        Ok(true)
    }
}

fn write_text(
    answer: &Answer,
    puzzle: Option<&Puzzle>,
    file: Option<&str>,
    is_first: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if !is_first {
        writeln!(out)?;
    }
    match puzzle {
        Some(puzzle) => answer.write_text(puzzle, file, out),
        None => writeln!(out, "{}\nReason: {}", answer.headline(), answer.reason),
    }
}
