//! How a command ends: its exit code, and what is said of a failure.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use fewest::Status;

/// In rising order of precedence: with several puzzles, the exit is the greatest of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success,
    /// Proved impossible, or a claim is false.
    Refuted,
    /// A limit came first, or a claim is unchecked.
    Unsettled,
    BadInput,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Exit {
        match status {
            Status::Optimal | Status::Feasible => Exit::Success,
            Status::Impossible => Exit::Refuted,
            _ => Exit::Unsettled,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(match exit {
            Exit::Success => 0,
            Exit::Refuted => 1,
            Exit::BadInput => 2,
            Exit::Unsettled => 3,
        })
    }
}

/// What ends a command without its result.
#[derive(Debug)]
pub enum Failure {
    Input(fewest::Error),
    Usage(String),
    Output(io::Error),
}

impl From<fewest::Error> for Failure {
    fn from(error: fewest::Error) -> Failure {
        Failure::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

impl Failure {
    /// Reports bad input to the person, and to the program that reads JSON. Says whether that still reads.
    pub fn refuse_as_json(file: &str, failure: impl Into<Failure>) -> Result<bool, Failure> {
        let failure = failure.into();
        failure.report();
        let message = match failure {
            Failure::Input(error) => error.to_string(),
            Failure::Usage(message) => message,
            Failure::Output(error) => return Err(error.into()),
        };
        let file = serde_json::Value::from(file);
        let message = serde_json::Value::from(message);
        print(|out| writeln!(out, r#"{{"format":1,"file":{file},"status":"error","error":{message}}}"#))
    }

    pub fn report(&self) -> Exit {
        match self {
            Failure::Input(error) if error.stopped().is_some() => {
                note(&error.to_string());
                return Exit::Unsettled;
            }
            Failure::Input(error) => {
                let excerpt = error.excerpt().into_iter().flat_map(str::lines).map(|line| format!("\n  | {line}"));
                note(&format!("error: {error}{}", excerpt.collect::<String>()));
            }
            Failure::Usage(message) => note(&format!("error: {message}")),
            Failure::Output(error) => note(&format!("error: the result cannot be written: {error}")),
        }
        Exit::BadInput
    }
}

/// Writes a line to standard error. If that fails too, there is nobody left to tell.
pub fn note(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes to standard output, and says whether it is still being read.
///
/// A reader that has left, as `head` does, is no failure: the command keeps the exit of its result.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool, Failure> {
    let mut out = io::BufWriter::new(raw_stdout());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        result => Ok(result.map(|()| true)?),
    }
}

/// `Stdout` scans all that it is given for line ends, which is a tenth of the time that a long plan takes to write.
fn raw_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    {
        use std::fs::File;
        use std::os::fd::AsFd;
        use std::sync::LazyLock;

        static RAW: LazyLock<Option<File>> =
            LazyLock::new(|| io::stdout().as_fd().try_clone_to_owned().ok().map(File::from));
        if let Some(file) = &*RAW {
            return Box::new(file);
        }
    }
    Box::new(io::stdout().lock())
}
