//! Puzzles and answers from the files that the command line names.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use fewest::{Answer, BoardFile, Budget, Error, InspectOptions, Puzzle, Reader, Stop};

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

pub fn open(path: &Path) -> Result<Box<dyn io::Read + Send>, Error> {
    Ok(match is_stdin(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| Error::from(error).in_file(&name(path)))?),
    })
}

pub fn reader(flags: &Common) -> Reader {
    let mut reader = Reader::default();
    (reader.agents, reader.map, reader.interchangeable) = (flags.agents, flags.map.clone(), flags.interchangeable);
    reader
}

/// Whether the file is read, or refused, too quickly to matter to a limit.
pub fn is_small(path: &Path) -> bool {
    !is_stdin(path) && fs::metadata(path).map_or(true, |file| file.is_file() && file.len() <= SMALL_FILE)
}

/// The one puzzle in a file.
pub fn puzzle(path: &Path, reader: &Reader, budget: &Budget) -> Result<Puzzle, Error> {
    let (reader, own_path) = (reader.clone(), path.to_owned());
    within(path, budget, move |budget| {
        let source = match is_stdin(&own_path) {
            true => reader.read(io::stdin().lock(), STDIN_NAME, budget),
            false => reader.open(&own_path, budget),
        };
        source?.only_puzzle(budget)
    })
}

/// The one puzzle in a file, or its bare board.
pub fn board_file(path: &Path, reader: &Reader, options: &InspectOptions, budget: &Budget) -> Result<BoardFile, Error> {
    let file = path.to_owned();
    let reader = reader.clone();
    let keys = options.board_keys();
    let named = if is_stdin(path) { Path::new(STDIN_NAME) } else { path }.to_owned();
    within(path, budget, move |budget| reader.board_file(open(&file)?, &named, &keys, budget))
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
    let (name, input, puzzle) = (name(path), open(path)?, puzzle.clone());
    within(path, budget, move |budget| Answer::read(input, &puzzle, budget)).map_err(|error| error.in_file(&name))
}

/// Neither a read from a pipe nor the TOML parser can be interrupted. So unless the file is a small one, `work`
/// runs on a thread of its own, which is left behind if it overruns the budget.
fn within<T: Send + 'static>(
    path: &Path,
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    if is_small(path) {
        return work(budget);
    }
    let ((sender, receiver), own_budget) = (mpsc::channel(), budget.clone());
    let worker = spawn(move || _ = sender.send(work(&own_budget)))?;
    receive(&receiver, budget)?
        .unwrap_or_else(|| std::panic::resume_unwind(worker.join().expect_err("it sent nothing")))
}
