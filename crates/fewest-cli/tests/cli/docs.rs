//! The manual's examples do what it says.
//!
//! A `toml` block is a puzzle that must be settled. In a `console` block, each line after `$ ` is run by the shell
//! and must print the lines below it, where `...` stands for any text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{fewest, root};

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![root().join("README.md")];
    let mut folders = vec![root().join("docs")];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "md") {
                pages.push(path);
            }
        }
    }
    pages
}

fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let bodies = text.split("```").skip(1).step_by(2);
    bodies.filter_map(|body| Some(body.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

#[test]
fn every_puzzle_in_the_manual_is_settled() {
    let puzzles: Vec<_> = pages().iter().flat_map(|page| blocks(page, "toml")).collect();
    for puzzle in &puzzles {
        let run = fewest(&["solve", "-", "--json", "--time-limit", "100"], puzzle);
        assert!(run.exit <= 1 && run.json()["stopped"].is_null(), "{puzzle}\n{run:?}");
    }
    assert!(puzzles.len() >= 6);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    let mut links = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
            links += 1;
        }
    }
    assert!(links >= 20);
}

#[cfg(unix)]
#[test]
fn every_command_in_the_manual_prints_what_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("examples"), folder.path().join("examples")).unwrap();
    let programs = Path::new(crate::PROGRAM).parent().unwrap().display();
    let path = format!("{programs}:{}", std::env::var("PATH").unwrap());
    let mut commands = 0;
    for block in pages().iter().flat_map(|page| blocks(page, "console")) {
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &format!("({line}) 2>&1")]).current_dir(folder.path());
            let output = shell.env("PATH", &path).env("XDG_CACHE_HOME", crate::cache()).output().unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(fits(printed.trim_end(), shown.trim_end()), "$ {line}\n{printed}");
            commands += 1;
        }
    }
    assert!(commands >= 10);
}

#[cfg(unix)]
fn fits(printed: &str, shown: &str) -> bool {
    let Some((head, tail)) = shown.split_once("...") else { return printed == shown };
    let Some(rest) = printed.strip_prefix(head) else { return false };
    (0..=rest.len()).any(|skipped| rest.get(skipped..).is_some_and(|rest| fits(rest, tail)))
}
