//! The puzzles of one file as they arrive. Unless it is small they are read on a thread, a little ahead of the solver.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use fewest::{Budget, Error, Puzzle, Reader, Source, Stop};

use crate::input;
use crate::limits::Limits;
use crate::system;

/// How much reading may wait to be solved. What a puzzle holds grows with the time that it takes to read.
pub const AHEAD: Duration = Duration::from_millis(4);

/// Waking a thread costs about as much as reading a small puzzle, so in a flood of them each is woken only so often.
const STRIDE: Duration = Duration::from_micros(500);

/// A puzzle, or why there is none, and the time that reading it took.
pub type Arrival = (Result<Puzzle, Error>, Duration);

pub enum Feed {
    Small(Result<Source, Option<Error>>, Limits),
    Piped(Pipe),
}

pub struct Pipe {
    /// `None` says that the first puzzle has begun to arrive.
    arrivals: Receiver<Option<Arrival>>,
    taken: Sender<Duration>,
    thread: Option<JoinHandle<()>>,
    limits: Limits,
    is_file: bool,
    has_begun: bool,
    /// Whether a puzzle has come that nobody waited for, since the last wait. One that follows an answer never does.
    is_flooded: bool,
    /// The time that the last puzzles took to read, until the thread is told.
    owed: Duration,
}

impl Feed {
    pub fn new(path: &Path, reader: &Reader, limits: &Limits) -> Feed {
        let limits = limits.clone();
        if input::is_quick(path, reader) {
            return Feed::Small(reader.open(path, &limits.budget()).map_err(Some), limits);
        }
        let (send, arrivals) = mpsc::channel();
        let (taken, credit) = mpsc::channel();
        let owned_path = path.to_owned();
        let owned_reader = reader.clone();
        let owned_limits = limits.clone();
        let read = move || {
            if let Err(error) = read_all(&owned_path, &owned_reader, &owned_limits, &send, &credit) {
                _ = send.send(Some((Err(error), Duration::ZERO)));
            }
        };
        let is_file = !input::is_stdin(path) && path.is_file();
        let owed = Duration::ZERO;
        match input::spawn(read) {
            Ok(thread) => Feed::Piped(Pipe {
                arrivals,
                taken,
                thread: Some(thread),
                limits,
                is_file,
                has_begun: false,
                is_flooded: false,
                owed,
            }),
            Err(error) => Feed::Small(Err(Some(error.in_file(&path.to_string_lossy()))), limits),
        }
    }

    /// The next puzzle, whenever it comes.
    pub fn wait(&mut self) -> Option<Arrival> {
        match (self.ready(), self) {
            (None, Feed::Piped(pipe)) => pipe.wait(),
            (arrival, _) => arrival,
        }
    }

    /// The next puzzle, if it is there already.
    pub fn ready(&mut self) -> Option<Arrival> {
        match self {
            Feed::Small(Err(error), _) => Some((Err(error.take()?), Duration::ZERO)),
            Feed::Small(Ok(source), limits) => {
                let started = Instant::now();
                Some((source.next_puzzle(&limits.budget())?, started.elapsed()))
            }
            Feed::Piped(pipe) => {
                let arrival = pipe.has_begun.then(|| pipe.arrivals.try_recv().ok()?).flatten();
                if arrival.is_none() || pipe.owed >= STRIDE {
                    _ = pipe.taken.send(std::mem::take(&mut pipe.owed));
                }
                arrival.inspect(|arrival| (pipe.owed, pipe.is_flooded) = (pipe.owed + arrival.1, true))
            }
        }
    }
}

impl Pipe {
    /// Waits for the next puzzle. No limit runs between two, so a program may keep the pipe open.
    pub fn wait(&mut self) -> Option<Arrival> {
        self.thread.as_ref()?;
        if std::mem::take(&mut self.is_flooded) {
            std::thread::sleep(STRIDE);
        }
        let is_file = self.is_file;
        let idle =
            Budget::unlimited().stop_when(move || (system::is_interrupted() && !is_file).then_some(Stop::Interrupt));
        let mut received = input::receive(&self.arrivals, &idle);
        if let Ok(Some(None)) = received {
            // A read from a pipe cannot be interrupted, so the thread may be left behind.
            received = input::receive(&self.arrivals, &self.limits.budget());
        }
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        match received {
            Ok(Some(arrival)) => arrival.inspect(|arrival| self.owed = arrival.1),
            Ok(None) => self.thread.take()?.join().map_or_else(|panic| std::panic::resume_unwind(panic), |()| None),
            Err(stop) => {
                self.thread = None;
                self.has_begun = false;
                is_first.then(|| (Err(stop.into()), Duration::ZERO))
            }
        }
    }
}

/// Sends each puzzle, and waits for `credit` while too many are not yet taken.
fn read_all(
    path: &Path,
    reader: &Reader,
    limits: &Limits,
    send: &Sender<Option<Arrival>>,
    credit: &Receiver<Duration>,
) -> Result<(), Error> {
    let mut stream = input::stream(path, reader)?;
    let mut ahead = Duration::ZERO;
    _ = send.send(None);
    let restart = || (Instant::now(), limits.budget_aside());
    let mut started = Instant::now();
    let mut budget = limits.budget();
    let mut is_first = true;
    while let Some(source) = stream.next_source(&budget) {
        // The wait for a later row is no part of its time.
        if !std::mem::take(&mut is_first) {
            (started, budget) = restart();
        }
        let mut source = source.map_err(Some);
        while let Some(puzzle) =
            source.as_mut().map_or_else(|error| error.take().map(Err), |source| source.next_puzzle(&budget))
        {
            let spent = started.elapsed();
            _ = send.send(Some((puzzle, spent)));
            ahead = (ahead + spent).saturating_sub(credit.try_iter().sum());
            while ahead > AHEAD {
                let Ok(taken) = credit.recv() else { return Ok(()) };
                ahead = ahead.saturating_sub(taken);
            }
            // A list of Rush Hour boards is one source, and each board has limits of its own.
            (started, budget) = restart();
        }
        // After Ctrl-C a file's rows are still answered, as unknown. A pipe might never end.
        if system::is_interrupted() && !path.is_file() {
            break;
        }
    }
    Ok(())
}
