//! Imports run one way: between the library's modules as `docs/architecture.md` lists them, and between any crate's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

use crate::root;

type Module = Vec<String>;

/// The paths that one file names, in `use` or in its code. Tests are left out.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn leaves(&mut self, tree: &UseTree, prefix: &[String]) {
        let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.leaves(&path.tree, &with(&path.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|item| self.leaves(item, prefix)),
            UseTree::Name(leaf) => self.0.push(with(&leaf.ident)),
            UseTree::Rename(leaf) => self.0.push(with(&leaf.ident)),
            UseTree::Glob(_) => self.0.push(prefix.to_vec()),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.leaves(&item.tree, &[]);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.extend(
            (path.segments.len() > 1).then(|| path.segments.iter().map(|part| part.ident.to_string()).collect()),
        );
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }
}

fn sources(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[name.to_owned()]].concat();
        match name {
            "tests" | "testing" | "soak" => {}
            _ if path.is_dir() => sources(&path, &inner, found),
            _ if path.extension().is_none_or(|ending| ending != "rs") => {}
            "mod" | "lib" | "main" => _ = found.insert(module.clone(), fs::read_to_string(path).unwrap()),
            _ => _ = found.insert(inner, fs::read_to_string(path).unwrap()),
        }
    }
}

fn files_of(name: &str) -> BTreeMap<Module, String> {
    let mut files = BTreeMap::new();
    sources(&root().join("crates").join(name).join("src"), &Vec::new(), &mut files);
    files
}

/// Each pair of files of which the first names something in the second.
fn imports(files: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut pairs = BTreeSet::new();
    for (module, text) in files {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        for path in paths.0 {
            let mut target = module.clone();
            for part in &path {
                match part.as_str() {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    "self" => {}
                    _ if files.contains_key(&[&target[..], std::slice::from_ref(part)].concat()) => {
                        target.push(part.clone())
                    }
                    _ => break,
                }
            }
            pairs.insert((module.clone(), target));
        }
    }
    pairs
}

/// Imports between the children of one module that go round in a circle.
fn circles(imports: &BTreeSet<(Module, Module)>) -> BTreeSet<(Module, Module)> {
    let siblings = |(from, to): &(Module, Module)| {
        let depth = from.iter().zip(to).position(|(one, other)| one != other)?;
        Some((from[..=depth].to_vec(), to[..=depth].to_vec()))
    };
    let mut left: BTreeSet<_> = imports.iter().filter_map(siblings).collect();
    loop {
        let (importing, imported): (BTreeSet<_>, BTreeSet<_>) = left.iter().cloned().unzip();
        if left.extract_if(.., |(from, to)| !imported.contains(from) || !importing.contains(to)).count() == 0 {
            return left;
        }
    }
}

#[test]
fn each_module_imports_only_from_rows_above_it() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split_once("| Module |").unwrap().1.lines().skip(2).take_while(|line| line.starts_with('|'));
    let rows: Vec<&str> = table.map(|line| line.split('|').nth(1).unwrap()).collect();
    let row = |name: &String| rows.iter().position(|names| names.contains(&format!("`{name}`"))).expect(name);
    let imports = imports(&files_of("fewest"));
    for (from, to) in imports.iter().filter(|(from, _)| !from.is_empty()) {
        let top = to.first().unwrap_or_else(|| panic!("{from:?} imports through the crate's root"));
        assert!(*top == from[0] || row(top) < row(&from[0]), "{from:?} imports {to:?}");
        let is_view = to.starts_with(&["puzzle".to_owned(), "views".to_owned()]);
        assert!(!(from[0] == "check" && is_view), "{from:?} imports {to:?}");
    }
    assert!(imports.len() > 1000, "{}", imports.len());
}

#[test]
fn no_files_of_any_crate_import_each_other_in_a_circle() {
    let crates: Vec<_> = fs::read_dir(root().join("crates")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    for name in &crates {
        assert_eq!(circles(&imports(&files_of(name.to_str().unwrap()))), BTreeSet::new(), "{name:?}");
    }
    assert!(crates.len() >= 4);
}

#[test]
fn a_circle_is_seen_through_groups_and_super() {
    let files = [("a", "use crate::{b::B, c::{self, C}};"), ("b", "fn f() { super::a::g() }"), ("c", "")];
    let files = files.into_iter().map(|(name, text)| (vec![name.to_owned()], text.to_owned())).collect();
    assert_eq!(circles(&imports(&files)).len(), 2);
}

#[test]
fn gaits_and_counts_are_matched_and_the_checker_asks_no_view() {
    let (files, mut lines) = (files_of("fewest"), 0);
    for (module, text) in &files {
        for line in text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines() {
            let compares = |name: &str| {
                ["== ", "!= "].iter().any(|sign| line.contains(&format!("{sign}{name}")))
                    || (line.contains("matches!") && line.contains(name))
            };
            assert!(!compares("Gait::") && !compares("Count::"), "{module:?}: {line}");
            let asks_view =
                ["Pebbles", ".pebbles()", ".stepwise()", ".pooled()"].iter().any(|view| line.contains(view));
            assert!(!(asks_view && module.first().is_some_and(|top| top == "check")), "{module:?}: {line}");
            lines += 1;
        }
    }
    assert!(lines > 20_000);
}
