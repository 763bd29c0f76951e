//! The one way to the files that a puzzle names. It finds them, refuses those that it may not read, and notes the rest.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::kept_maps::KeptMaps;
use super::reader::Reader;
use super::{map, privacy, text};
use crate::puzzle::Grid;

/// Contents by name, without folders.
pub(super) type Attachments = BTreeMap<String, Vec<u8>>;

pub(super) struct Files<'a> {
    reader: &'a Reader,
    /// That of the puzzle's own file.
    folder: &'a Path,
    maps: &'a KeptMaps,
    opened: RefCell<Vec<PathBuf>>,
}

/// A file that may be read.
pub(super) struct Found {
    path: PathBuf,
    /// What messages call it.
    pub(super) name: String,
    /// Whether they must not quote it.
    is_private: bool,
}

/// A file with its text.
pub(super) struct NamedFile {
    found: Found,
    pub(super) text: String,
}

impl<'a> Files<'a> {
    pub(super) fn new(reader: &'a Reader, folder: &'a Path, maps: &'a KeptMaps) -> Files<'a> {
        Files { reader, folder, maps, opened: RefCell::default() }
    }

    /// Whether messages must not quote the files that were opened.
    pub(super) fn are_private(&self) -> bool {
        self.reader.files.is_some() && !self.opened.borrow().is_empty()
    }

    pub(super) fn into_opened(self) -> Vec<PathBuf> {
        self.opened.into_inner()
    }

    /// The file of this name, as it is written on any system. `at` is where the name stands.
    pub(super) fn find(&self, name: &str, at: usize) -> Result<Found, Error> {
        let found = self.find_any(&[name, &name.replace('\\', "/")]).map_err(|error| error.or_at(at))?;
        found.ok_or_else(|| match self.bounds() {
            Some(bounds) => Error::at(at, format!("there is no file `{name}` {bounds}")),
            None => Error::at(at, format!("there is no file `{}`", self.folder.join(name).display())),
        })
    }

    /// Says where files must lie, if anywhere. A message is the same for a file that is missing and one that lies outside.
    pub(super) fn bounds(&self) -> Option<&'static str> {
        let bounds = "below the folder that this puzzle may read, which --files sets (files= in Python)";
        self.reader.files.is_some().then_some(bounds)
    }

    /// The first of these names that is an ordinary file's. To open a pipe or a device might take for ever.
    pub(super) fn find_any(&self, names: &[&str]) -> Result<Option<Found>, Error> {
        let mut refusal = None;
        for name in names {
            for found in self.candidates(name)? {
                if self.attached(&found.path).is_some() {
                    return Ok(Some(found));
                }
                let Ok(metadata) = fs::metadata(&found.path) else { continue };
                if metadata.is_file() {
                    return Ok(Some(found));
                }
                let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
                refusal
                    .get_or_insert(Error::new(format!("`{}` is {kind}, and an ordinary file is needed", found.name)));
            }
        }
        refusal.map_or(Ok(None), Err)
    }

    /// What a name may stand for, within the bounds.
    fn candidates(&self, name: &str) -> Result<Vec<Found>, Error> {
        let beside = self.folder.join(name);
        let Some(bound) = &self.reader.files else { return Ok(vec![Found::trusted(&beside)]) };
        let bound = fs::canonicalize(bound).ok().filter(|bound| bound.is_dir());
        let bound = bound.ok_or_else(|| Error::new("the folder whose files this puzzle may read does not exist"))?;
        let real = |path: &PathBuf| fs::canonicalize(without_detours(&std::path::absolute(path).ok()?)).ok();
        let paths = [beside, bound.join(name)];
        let within = paths.iter().filter_map(real).filter(|path| path.starts_with(&bound));
        Ok(within.map(|path| Found { path, name: name.to_owned(), is_private: true }).collect())
    }

    fn attached(&self, path: &Path) -> Option<&[u8]> {
        self.reader.attachments.as_ref()?.get(path.file_name()?.to_str()?).map(Vec::as_slice)
    }

    /// The size of the file of this name, or 0 if there is none.
    pub(super) fn size_of(&self, name: &str) -> u64 {
        let metadata = self.find(name, 0).ok().and_then(|found| fs::metadata(found.path).ok());
        metadata.map_or(0, |metadata| metadata.len())
    }

    pub(super) fn read(&self, found: Found, budget: &Budget) -> Result<NamedFile, Error> {
        self.opened.borrow_mut().push(found.path.clone());
        let text = match self.attached(&found.path) {
            Some(bytes) => text::read(bytes, 0, budget),
            None => fs::File::open(&found.path).map_err(Error::from).and_then(|file| text::read_all(file, budget)),
        };
        // An error that has no place is not about what the file holds.
        let named =
            |error: Error| if error.place().is_some() { found.named(error) } else { error.in_file(&found.name) };
        Ok(NamedFile { text: text.map_err(named)?, found })
    }

    pub(super) fn read_map(&self, found: Found, budget: &Budget) -> Result<Grid, Error> {
        let path = found.path.clone();
        self.opened.borrow_mut().push(path.clone());
        self.maps.get_or_read(&path, || {
            let file = self.read(found, budget)?;
            map::read(&file.text, budget).map_err(|error| file.placed(error.with_gist("this is no MovingAI map")))
        })
    }
}

/// Takes `folder/..` out of an absolute path unseen, or a puzzle could find out whether any folder exists.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = direct.pop(),
            part => direct.push(part),
        }
    }
    direct
}

impl Found {
    /// A file that no bounds apply to.
    pub(super) fn trusted(path: &Path) -> Found {
        Found { path: path.to_owned(), name: path.to_string_lossy().into_owned(), is_private: false }
    }

    /// For an error about what this file holds.
    fn named(&self, error: Error) -> Error {
        let error = if self.is_private { privacy::only_gist(&error) } else { error };
        error.in_file(&self.name)
    }
}

impl NamedFile {
    pub(super) fn is_private(&self) -> bool {
        self.found.is_private
    }

    /// For an error whose origin is in this file.
    pub(super) fn placed(&self, error: Error) -> Error {
        self.found.named(error.locate(&self.text))
    }
}
