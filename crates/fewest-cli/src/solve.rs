//! `fewest solve`.

use std::io::{self, Write};
use std::path::Path;

use fewest::{Answer, Budget, Error, Puzzle, Solver, Timed};

use crate::args::{Format, Solve};
use crate::exit::{Exit, Failure, note, print};
use crate::input;
use crate::limits::Limits;

struct Run {
    format: Format,
    steps: bool,
    limits: Limits,
    solver: Solver,
    /// The exit so far; `None` before the first puzzle.
    exit: Option<Exit>,
}

pub fn run(arguments: &Solve) -> Result<Exit, Failure> {
    let format = if arguments.json { Format::Json } else { arguments.format };
    if arguments.no_plan && matches!(format, Format::Visualizer | Format::Tracker) {
        return Err(Failure::Usage("a timed format is the plan, so it cannot go with --no-plan".to_owned()));
    }
    if arguments.steps && format != Format::Text {
        return Err(Failure::Usage("--steps draws positions as text, so it needs --format text".to_owned()));
    }
    let limits = Limits::new(&arguments.common);
    let mut options = limits.options();
    (options.seed, options.plan) = (arguments.seed, !arguments.no_plan);
    let mut run = Run { format, steps: arguments.steps, limits, solver: Solver::new(options), exit: None };
    let reader = input::reader(&arguments.common);

    'files: for path in &arguments.files {
        let mut budget = run.limits.budget();
        let opened = input::open(path, &reader, &budget, |mut source, budget| Ok((source.next_puzzle(budget), source)));
        let (mut next, mut source) =
            opened.map_or_else(|error| (Some(Err(error)), None), |(first, rest)| (first, Some(rest)));
        while let Some(puzzle) = next {
            if !run.answer(path, puzzle, &budget)? {
                break 'files;
            }
            budget = run.limits.budget();
            next = source.as_mut().and_then(|source| source.next_puzzle(&budget));
        }
    }
    Ok(run.exit.unwrap_or(Exit::Success))
}

impl Run {
    /// Answers one puzzle, and says whether anybody still reads the answers.
    fn answer(&mut self, path: &Path, puzzle: Result<Puzzle, Error>, budget: &Budget) -> Result<bool, Failure> {
        let file = path.to_string_lossy();
        let is_timed = matches!(self.format, Format::Visualizer | Format::Tracker);
        let puzzle = puzzle.and_then(|puzzle| match is_timed {
            true => Timed::applies_to(&puzzle).map(|()| puzzle).map_err(|error| error.in_file(&file)),
            false => Ok(puzzle),
        });
        let (answer, puzzle) = match puzzle {
            Ok(puzzle) => (self.solver.solve(&puzzle, budget), Some(puzzle)),
            Err(error) => match error.stopped() {
                Some(stop) => (Answer::unread(stop), None),
                None => return self.refuse(&file, error),
            },
        };
        self.limits.progress.clear();
        let is_first = self.exit.is_none();
        self.exit = self.exit.max(Some(answer.status.into()));
        if is_timed {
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
        let timed = Timed::new(puzzle, plan)?;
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
