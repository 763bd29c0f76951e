//! `fewest check`, of one answer or of one on each line.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use fewest::{Answer, Budget, CheckOptions, Error, Puzzle, Reader, Report, Ruling, Source, Stop};

use crate::args::Check;
use crate::exit::{Exit, Failure, print};
use crate::feed::{Arrival, Feed};
use crate::limits::{Grace, Limits};
use crate::{input, system};

struct Referee<'a> {
    arguments: &'a Check,
    limits: Limits,
    /// The exit so far; `None` before the first pair.
    exit: Option<Exit>,
}

pub fn run(arguments: &Check) -> Result<Exit, Failure> {
    if input::is_stdin(&arguments.file) && input::is_stdin(&arguments.answer) {
        return Err(Failure::Usage("only one of the puzzle and the answer can be standard input".to_owned()));
    }
    let limits = Limits::new(&arguments.common);
    let budget = limits.budget();
    let mut feed = Feed::new(&arguments.file, &input::reader(&arguments.file, &arguments.common), &limits);
    let mut head: Vec<Arrival> = std::iter::from_fn(|| feed.wait()).take(2).collect();
    let mut referee = Referee { arguments, limits, exit: None };
    if head.len() == 1 && !(has_lines(&arguments.file) && has_lines(&arguments.answer)) {
        referee.rule(head.remove(0).0, &budget, |puzzle| input::answer(&arguments.answer, puzzle, &budget))?;
    } else {
        referee.rule_on_lines(head.into_iter().chain(std::iter::from_fn(|| feed.wait())))?;
    }
    Ok(referee.exit.unwrap_or(Exit::Unsettled))
}

fn has_lines(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl") || ending.eq_ignore_ascii_case("ndjson"))
}

/// The lines are read on a thread, since a read from a pipe cannot be interrupted.
fn lines(path: &Path, limits: &Limits) -> Result<Receiver<Result<Source, Error>>, Error> {
    let ((sender, receiver), limits) = (mpsc::sync_channel(1), limits.clone());
    if !input::is_stdin(path) {
        // A file that is missing is one error, and not one for each puzzle.
        fs::metadata(path).map_err(|error| Error::from(error).in_file(&input::name(path)))?;
    }
    let path = path.to_owned();
    input::spawn(move || match input::stream(&path, &Reader::default()) {
        Ok(mut stream) => {
            while stream.next_line(&limits.budget_aside()).and_then(|line| sender.send(line).ok()).is_some() {}
        }
        Err(error) => _ = sender.send(Err(error)),
    })?;
    Ok(receiver)
}

impl Referee<'_> {
    /// Ends early once nobody reads the reports.
    fn rule_on_lines(&mut self, mut puzzles: impl Iterator<Item = Arrival>) -> Result<(), Failure> {
        let Check { file, answer, .. } = self.arguments;
        let lines = match lines(answer, &self.limits) {
            Ok(lines) => lines,
            Err(error) => return self.refuse(error.into()).map(drop),
        };
        // No limit runs while a pipe is idle.
        let idle = Budget::unlimited().stop_when(|| system::is_interrupted().then_some(Stop::Interrupt));
        let alone = |kind: &str, number: u64, longer: &Path, other: &Path| {
            let [longer, other] = [longer, other].map(|path| input::name(path).escape_debug().to_string());
            Failure::Usage(format!("{longer}: {kind} {number} has no partner, since {other} has ended"))
        };
        let mut grace = Grace::default();
        for number in 1.. {
            let is_read = match (puzzles.next(), input::receive(&lines, &idle)) {
                (Some(_), _) if grace.has_run_out() => {
                    self.keep(Exit::Unsettled);
                    false
                }
                (_, Err(stop)) => return self.write(&Report::unread(stop)).map(drop),
                (None, Ok(Some(_))) if system::is_interrupted() => {
                    return self.write(&Report::unread(Stop::Interrupt)).map(drop);
                }
                (None, Ok(None)) => false,
                (None, Ok(Some(_))) => self.refuse(alone("answer", number, answer, file))?,
                (Some((Err(error), _)), Ok(None)) if error.stopped().is_none() => self.refuse(error.into())?,
                (Some(_), Ok(None)) => self.refuse(alone("puzzle", number, file, answer))?,
                (Some((puzzle, spent)), Ok(Some(line))) => {
                    let budget = self.limits.budget_after(spent);
                    self.rule(puzzle, &budget, |puzzle| line?.answer(puzzle, &budget))?
                }
            };
            if !is_read {
                break;
            }
        }
        Ok(())
    }

    /// Reports on one pair, and says whether anybody still reads.
    fn rule(
        &mut self,
        puzzle: Result<Puzzle, Error>,
        budget: &Budget,
        answer: impl FnOnce(&Puzzle) -> Result<Answer, Error>,
    ) -> Result<bool, Failure> {
        let mut options = CheckOptions::default();
        options.optimal = self.arguments.optimal;
        options.plan = !self.arguments.no_plan;
        options.threads = self.limits.threads();
        let report = puzzle.and_then(|puzzle| match answer(&puzzle) {
            Ok(answer) => Ok(fewest::check_with(&puzzle, &answer, &options, budget)),
            Err(error) if options.optimal && error.stopped().is_none() => Ok(Report::unreadable(&error)),
            Err(error) => Err(error),
        });
        match report.or_else(|error| error.stopped().map(Report::unread).ok_or(error)) {
            Ok(report) => self.write(&report),
            Err(error) => self.refuse(error.into()),
        }
    }

    fn write(&mut self, report: &Report) -> Result<bool, Failure> {
        let gap = if self.exit.is_some() { "\n" } else { "" };
        self.keep(match report.ruling() {
            Ruling::Verified => Exit::Success,
            Ruling::False => Exit::Refuted,
            _ => Exit::Unsettled,
        });
        print(|out| if self.arguments.json { report.write_json(out) } else { writeln!(out, "{gap}{report}") })
    }

    fn refuse(&mut self, failure: Failure) -> Result<bool, Failure> {
        self.keep(Exit::BadInput);
        if self.arguments.json {
            return Failure::refuse_as_json(&self.arguments.file.to_string_lossy(), failure);
        }
        failure.report();
        Ok(true)
    }

    /// Here a false claim comes before one that is not checked.
    fn keep(&mut self, exit: Exit) {
        self.limits.progress.clear();
        let order = [Exit::BadInput, Exit::Refuted, Exit::Unsettled, Exit::Success];
        self.exit = order.into_iter().find(|&known| known == exit || Some(known) == self.exit);
    }
}
