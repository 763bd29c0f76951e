//! `cargo install --git URL` searches the whole repository, and needs exactly one package with a program in it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::root;

fn packages_with_a_program(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let ignored = fs::read_to_string(folder.join(".gitignore")).unwrap_or_default();
    let is_committed = !ignored.lines().any(|line| line == "/Cargo.toml");
    if is_committed && let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) {
        let has_main = folder.join("src/main.rs").exists() || folder.join("src/bin").exists();
        if manifest.contains("[[bin]]") || (has_main && !manifest.contains("autobins = false")) {
            found.push(folder.to_owned());
        }
    }
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_searched = !name.starts_with('.') && name != "target" && name != "node_modules";
        if is_searched && entry.file_type().unwrap().is_dir() {
            found.extend(packages_with_a_program(&entry.path()));
        }
    }
    found
}

#[test]
fn the_repository_has_one_program() {
    assert_eq!(packages_with_a_program(&root()), [root().join("crates/fewest-cli")]);
}
