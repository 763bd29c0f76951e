//! Puzzles and answers from the files that the command line names.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use fewest::{Answer, Budget, Error, InspectOptions, Puzzle, Reader, Stop, Stream};
use fewest_model::format::read::{BoardFile, BoardKeys};

use crate::args::Common;

/// What messages call standard input.
pub const STDIN_NAME: &str = "<stdin>";

const SMALL_FILE: u64 = 1 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub fn name(path: &Path) -> std::borrow::Cow<'_, str> {
    if is_stdin(path) { STDIN_NAME.into() } else { path.to_string_lossy() }
}

/// Reads a file, or standard input, only as far as it is asked for.
pub fn stream(path: &Path, reader: &Reader) -> Result<Stream<'static>, Error> {
    if is_stdin(path) { reader.stream(io::stdin(), STDIN_NAME) } else { reader.open_stream(path) }
}

/// The reader for the puzzles at `path`. Anybody may have written those that come from standard input.
pub fn reader(path: &Path, flags: &Common) -> Reader {
    let is_piped = ["-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"].into_iter().any(|name| path == Path::new(name));
    Reader {
        agents: flags.agents,
        map: flags.map.clone(),
        interchangeable: flags.interchangeable,
        level: flags.level,
        count: flags.by,
        files: flags.files.clone().or_else(|| is_piped.then(|| ".".into())),
        ..Reader::default()
    }
}

/// Whether the file is read, or refused, too quickly to matter to a limit.
fn is_small(path: &Path) -> bool {
    !is_stdin(path) && fs::metadata(path).map_or(true, |file| file.is_file() && file.len() <= SMALL_FILE)
}

/// The same for a puzzle's file together with the map that a flag names.
pub fn is_quick(path: &Path, reader: &Reader) -> bool {
    is_small(path) && reader.map.as_deref().is_none_or(is_small)
}

/// The one puzzle in a file.
pub fn puzzle(path: &Path, reader: &Reader, budget: &Budget) -> Result<Puzzle, Error> {
    let is_quick = is_quick(path, reader);
    let reader = reader.clone();
    let path = path.to_owned();
    within(is_quick, budget, move |budget| {
        let source = match is_stdin(&path) {
            true => reader.read(io::stdin().lock(), STDIN_NAME, budget),
            false => reader.open(&path, budget),
        };
        source?.only_puzzle(budget)
    })
}

/// The one puzzle in a file, or its bare board.
pub fn board_file(path: &Path, reader: &Reader, options: &InspectOptions, budget: &Budget) -> Result<BoardFile, Error> {
    let is_quick = is_quick(path, reader);
    let reader = reader.clone();
    let path = path.to_owned();
    let keys = BoardKeys::from(options);
    within(is_quick, budget, move |budget| match is_stdin(&path) {
        true => BoardFile::read(&reader, io::stdin().lock(), Path::new(STDIN_NAME), &keys, budget),
        false => BoardFile::open(&reader, &path, &keys, budget),
    })
}

/// Starts a thread to read on. Without one, no limit could be kept.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, Error> {
    let refusal = |error| io::Error::other(format!("the system has no thread to read it on: {error}"));
    Ok(std::thread::Builder::new().spawn(work).map_err(refusal)?)
}

/// What the thread sends next, unless the budget runs out first. `None` once it has ended.
pub fn receive<T>(receiver: &Receiver<T>, budget: &Budget) -> Result<Option<T>, Stop> {
    const POLL: Duration = Duration::from_millis(10);
    const GRACE: Duration = Duration::from_millis(150);
    loop {
        match (receiver.recv_timeout(POLL), budget.check()) {
            (Ok(sent), _) => return Ok(Some(sent)),
            (Err(RecvTimeoutError::Disconnected), _) => return Ok(None),
            (_, Err(stop)) => return receiver.recv_timeout(GRACE).map(Some).map_err(|_| stop),
            (_, Ok(())) => {}
        }
    }
}

pub fn answer(path: &Path, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
    let file = path.to_owned();
    let puzzle = puzzle.clone();
    let answer = within(is_small(path), budget, move |budget| match is_stdin(&file) {
        true => Answer::read(io::stdin().lock(), &puzzle, budget),
        false => Answer::load(&file, &puzzle, budget),
    });
    answer.map_err(|error| error.in_file(&name(path)))
}

/// A read from a pipe cannot be interrupted. So unless it `is_quick`, `work` runs on a thread of its own, which is left
/// behind if it overruns the budget.
fn within<T: Send + 'static>(
    is_quick: bool,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    if is_quick {
        return work(budget);
    }
    let ((sender, receiver), own_budget) = (mpsc::channel(), budget.clone());
    let worker = spawn(move || _ = sender.send(work(&own_budget)))?;
    receive(&receiver, budget)?
        .unwrap_or_else(|| std::panic::resume_unwind(worker.join().expect_err("it sent nothing")))
}
