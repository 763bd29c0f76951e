//! `fewest show`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fewest::{BoardSource, Budget, Error, Inspection, Picture, Puzzle, Solver};
use fewest_model::format::read::BoardFile;
use same_file::Handle;

use crate::args::Show;
use crate::exit::{Exit, Failure, print};
use crate::limits::Limits;
use crate::{input, terminal};

type Draw = fn(&Picture) -> Result<String, Error>;

pub fn run(arguments: &Show) -> Result<Exit, Failure> {
    let Show { file, output, board, common, .. } = arguments;
    let target = output.as_deref().map(|output| target(arguments, output)).transpose()?;

    let limits = Limits::new(common);
    // The time limit includes drawing, which takes up to a second for the longest plans.
    let drawing = (common.time_limit() / 10).min(Duration::from_secs(1));
    let budget = limits.budget().time_limit(common.time_limit() - drawing);
    let read = input::board_file(file, &input::reader(file, common), &board.options(), &budget)?;
    let is_bare = read.source != BoardSource::Puzzle;
    let Some((output, draw)) = target else {
        return match is_bare {
            true => draw_as_text(&inspection(arguments, &read, &budget)?),
            false => Err(usage("a puzzle needs --output, a file that ends in .html or .svg")),
        };
    };
    refuse_inputs(&read.named_files, output)?;
    let picture = if is_bare {
        Picture::inspected(&inspection(arguments, &read, &budget)?, &budget)
    } else if board.clearance.is_some() {
        return Err(usage("--clearance is for a bare board; a puzzle has the key `clearance`"));
    } else {
        answered(arguments, &read.puzzle, &limits, &budget)
    };
    limits.progress.clear();
    let picture = match file.file_stem().filter(|_| !input::is_stdin(file)) {
        Some(name) => {
            let agents = common.agents.map(|n| format!(", {n} agent{}", if n == 1 { "" } else { "s" }));
            picture?.or_title(&format!("{}{}", name.display(), agents.unwrap_or_default()))
        }
        None => picture?,
    };
    replace(output, &draw(&picture)?)
        .map_err(|error| refusal(output, &format!("cannot be written: {}", error.kind())))?;
    print(|out| writeln!(out, "{}", picture.headline()))?;
    Ok(picture.status().map_or(Exit::Success, Exit::from))
}

/// The file to write, and what draws its format.
fn target<'a>(arguments: &Show, output: &'a Path) -> Result<(&'a Path, Draw), Failure> {
    let draw = match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Picture::html,
        Some("svg") => Picture::svg,
        _ => return Err(refusal(output, "must end in .html, for a player, or in .svg, for an animated image")),
    };
    check_paths(arguments, output)?;
    Ok((output, draw))
}

/// The picture of the given answer, or else of the solver's.
fn answered(arguments: &Show, puzzle: &Puzzle, limits: &Limits, budget: &Budget) -> Result<Picture, Error> {
    if let Some(path) = &arguments.answer {
        return Picture::checked(puzzle, &input::answer(path, puzzle, budget)?, budget);
    }
    let mut options = limits.options();
    options.seed = arguments.seed;
    options.schedule = true;
    options.schedule_time = arguments.common.time_for_implied_schedule();
    Picture::solved(puzzle, &Solver::new(options).solve(puzzle, budget), budget)
}

fn inspection(arguments: &Show, read: &BoardFile, budget: &Budget) -> Result<Inspection, Error> {
    let found = match arguments.answer {
        Some(_) => {
            Err(Error::new("this is a board without pieces, so it has no answer; name it in a puzzle's `board`"))
        }
        None => fewest_inspect::inspect(read, arguments.board.clearance, budget),
    };
    found.map_err(|error| error.in_file(&input::name(&arguments.file)))
}

fn draw_as_text(found: &Inspection) -> Result<Exit, Failure> {
    let diagram = terminal::of_stdout().inspected(found)?;
    print(|out| write!(out, "{}\n{diagram}", found.headline()))?;
    Ok(Exit::Success)
}

fn usage(message: &str) -> Failure {
    Failure::Usage(message.to_owned())
}

fn refusal(output: &Path, why: &str) -> Failure {
    // The debug form escapes control characters.
    Failure::Usage(format!("the output {output:?} {why}"))
}

/// Finds what is wrong with the paths before any time is spent on solving.
fn check_paths(Show { file, answer, common, .. }: &Show, output: &Path) -> Result<(), Failure> {
    if input::is_stdin(file) && answer.as_deref().is_some_and(input::is_stdin) {
        return Err(Failure::Usage("the puzzle and the answer cannot both be standard input".to_owned()));
    }
    if !folder(output).is_dir() {
        return Err(refusal(output, "cannot be written: its folder does not exist"));
    }
    if output.is_dir() {
        return Err(refusal(output, "is a folder"));
    }
    refuse_inputs([file].into_iter().chain(answer).chain(&common.map), output)
}

/// Refuses an output that is one of these files, under any name or through any link.
fn refuse_inputs<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> Result<(), Failure> {
    // A handle opens its file, and to open a pipe would wait for a writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(target) = handle(output) else { return Ok(()) };
    let mut inputs =
        inputs.into_iter().filter_map(|path| if input::is_stdin(path) { Handle::stdin().ok() } else { handle(path) });
    match inputs.any(|input| input == target) {
        true => Err(refusal(output, "is also an input, and would be overwritten")),
        false => Ok(()),
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes beside `path` and renames, so that `path` always holds either all of the old file or all of the new.
fn replace(path: &Path, content: &str) -> io::Result<()> {
    let create = |name: &Path| fs::File::create_new(name);
    let mut file = tempfile::Builder::new().prefix(".fewest-").make_in(folder(path), create)?;
    file.write_all(content.as_bytes())?;
    if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
