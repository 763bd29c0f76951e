//! The answers of `fewest solve` in the format that was asked for, and their exit.

use std::io::{self, Write};
use std::path::Path;

use fewest::{Answer, Error, Puzzle, Schedule, Status};

use crate::args::{Format, Solve};
use crate::exit::{Exit, Failure, note, print};
use crate::input;
use crate::limits::{Grace, Limits};

pub struct Output {
    format: Format,
    steps: bool,
    interchangeable: bool,
    /// Whether a puzzle to which no schedule applies is refused.
    needs_schedule: bool,
    limits: Limits,
    grace: Grace,
    /// The exit so far; `None` before the first puzzle.
    exit: Option<Exit>,
}

impl Output {
    /// Fails if the flags ask for what the format cannot hold.
    pub fn new(arguments: &Solve, limits: &Limits) -> Result<Output, Failure> {
        let format = if arguments.json { Format::Json } else { arguments.format };
        if arguments.no_plan && format.is_timed() {
            return Err(Failure::Usage("a timed format is the plan, so it cannot go with --no-plan".to_owned()));
        }
        if arguments.no_plan && format == Format::Lurd {
            return Err(Failure::Usage("LURD is the plan, so it cannot go with --no-plan".to_owned()));
        }
        if arguments.steps && format != Format::Text {
            return Err(Failure::Usage("--steps draws positions as text, so it needs --format text".to_owned()));
        }
        Ok(Output {
            format,
            steps: arguments.steps,
            interchangeable: arguments.common.interchangeable,
            needs_schedule: arguments.schedule || arguments.no_follow || format == Format::Csv,
            limits: limits.clone(),
            grace: Grace::default(),
            exit: None,
        })
    }

    pub fn exit(&self) -> Exit {
        self.exit.unwrap_or(Exit::Success)
    }

    /// Refuses a puzzle whose plan the format cannot hold, before any time is spent on it.
    pub fn admit(&self, path: &Path, puzzle: Puzzle) -> Result<Puzzle, Error> {
        let fits = match self.format {
            Format::Visualizer | Format::Tracker => Schedule::has_time_steps(&puzzle),
            Format::Lurd => puzzle.has_lurd(),
            Format::Text | Format::Json | Format::Csv => Ok(()),
        };
        let fits = fits.and_then(|()| if self.needs_schedule { Schedule::applies_to(&puzzle) } else { Ok(()) });
        fits.map(|()| puzzle).map_err(|error| error.in_file(&input::name(path)))
    }

    /// Writes one answer, and says whether more are wanted.
    pub fn write(&mut self, path: &Path, solved: Result<(Puzzle, Answer), Error>) -> Result<bool, Failure> {
        if self.grace.has_run_out() {
            self.exit = self.exit.max(Some(Exit::Unsettled));
            return Ok(false);
        }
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
        if self.format.is_timed() {
            return self.print_timed(&file, &answer, puzzle.as_ref());
        }
        if self.format == Format::Lurd {
            return print_lurd(&answer, puzzle.as_ref());
        }
        let is_read = print(|out| match self.format {
            Format::Json => answer.write_json(Some(&file), out),
            _ => write_text(&answer, puzzle.as_ref(), Some(&*file).filter(|_| !input::is_stdin(path)), is_first, out),
        })?;
        let Some(puzzle) = puzzle.filter(|_| is_read && self.format == Format::Text) else { return Ok(is_read) };
        match crate::terminal::diagrams(&puzzle, &answer, self.steps) {
            Ok(diagrams) => print(|out| out.write_all(diagrams.as_bytes())),
            Err(error) => self.refuse(&file, error.in_file(&input::name(path))),
        }
    }

    /// A timed format has no room for the status, so that goes to standard error.
    fn print_timed(&self, file: &str, answer: &Answer, puzzle: Option<&Puzzle>) -> Result<bool, Failure> {
        let Some(puzzle) = puzzle.filter(|_| answer.plan.is_some()) else {
            _ = write_text(answer, puzzle, None, true, &mut io::stderr());
            return Ok(true);
        };
        note(&answer.headline());
        if self.format == Format::Tracker && self.interchangeable {
            note(
                "warning: the tracker rejects this plan, since with --interchangeable agents end on each other's goals",
            );
        }
        print(|out| match self.format {
            Format::Tracker => answer.write_tracker(puzzle, file, out),
            Format::Visualizer => answer.write_visualizer(puzzle, out),
            _ => answer.write_csv(puzzle, out),
        })
    }

    fn refuse(&mut self, file: &str, error: Error) -> Result<bool, Failure> {
        self.exit = self.exit.max(Some(Exit::BadInput));
        if self.format == Format::Json {
            return Failure::refuse_as_json(file, error);
        }
        Failure::Input(error).report();
        if self.format == Format::Lurd { print(write_unknown) } else { Ok(true) }
    }
}

/// LURD has no room to say that a plan may not be the shortest, so that goes to standard error.
fn print_lurd(answer: &Answer, puzzle: Option<&Puzzle>) -> Result<bool, Failure> {
    let Some(puzzle) = puzzle else { return print(write_unknown) };
    if answer.status == Status::Feasible {
        let title = puzzle.title().map(|title| format!("{}: ", title.escape_debug())).unwrap_or_default();
        note(&format!("{title}{}", answer.headline()));
    }
    print(|out| answer.write_lurd(puzzle, out))
}

/// The line of LURD for a level that was not read, so that the later levels keep their lines.
fn write_unknown(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "unknown")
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
