//! The `fewest` program: arguments, limits, progress and exit codes around the library.

mod args;
mod check;
mod exit;
mod explore;
mod feed;
mod generate;
mod input;
mod inspect;
mod judge;
mod limits;
mod manual;
mod output;
mod progress;
mod show;
mod solve;
mod system;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use args::{Arguments, Command};

fn main() -> ExitCode {
    system::heed_resource_limits();
    if let Some(problem) = judge::bare_problem() {
        return judge::run(problem).unwrap_or_else(|failure| failure.report()).into();
    }
    let result = match Arguments::parse().command {
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Explore(arguments) => explore::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Judge { problem } => judge::run(problem),
        Command::Show(arguments) => show::run(&arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
    };
    result.unwrap_or_else(|failure| failure.report()).into()
}
