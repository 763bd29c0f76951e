//! The library's imports follow the table in `docs/architecture.md`, which keeps the checker apart from the solvers.

use std::fs;
use std::path::{Path, PathBuf};

use crate::root;

/// Each module with the number of its row.
fn modules() -> Vec<(String, usize)> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split_once("| Module |").unwrap().1.lines().skip(2).take_while(|line| line.starts_with('|'));
    let names = |line: &str| line.split('|').nth(1).unwrap().replace(['`', ' '], "");
    table
        .enumerate()
        .flat_map(|(row, line)| names(line).split(',').map(|name| (name.into(), row)).collect::<Vec<_>>())
        .collect()
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        _ if path.file_stem().is_some_and(|name| name == "tests" || name == "soak") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![if path.exists() { path.into() } else { path.with_extension("rs") }],
    }
}

#[test]
fn each_module_imports_only_from_rows_above_it() {
    let (modules, mut imports) = (modules(), 0);
    for (module, row) in &modules {
        for file in sources(&root().join("crates/fewest/src").join(module)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            for line in code.filter(|line| !line.trim_start().starts_with("//")) {
                for (other, other_row) in modules.iter().filter(|other| line.contains(&format!("crate::{}::", other.0)))
                {
                    assert!(other == module || other_row < row, "{}: {line}", file.display());
                    imports += 1;
                }
            }
        }
    }
    assert!(modules.len() >= 16 && imports > 400, "{imports} imports in {modules:?}");
}
