//! What a puzzle is read with: its text, its limits, and the files that it names.

use std::path::{Path, PathBuf};

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::kept_maps::KeptMaps;
use super::text;

/// Contents by name, without folders.
pub(super) type Files = std::collections::BTreeMap<String, Vec<u8>>;

/// The text that is being read.
pub(super) struct Context<'a> {
    /// The whole text, which offsets point into.
    pub(super) source: &'a str,
    /// Where the files that the puzzle names are looked for.
    pub(super) folder: &'a Path,
    pub(super) maps: &'a KeptMaps,
    /// They stand in for the file system, where there is none.
    pub(super) files: Option<&'a Files>,
    pub(super) budget: &'a Budget,
}

/// A file that a puzzle names.
pub(super) struct NamedFile {
    path: PathBuf,
    pub(super) text: String,
}

impl Context<'_> {
    /// `at` is where the name stands.
    pub(super) fn open(&self, name: &str, at: usize) -> Result<NamedFile, Error> {
        let paths = [name.to_owned(), name.replace('\\', "/")].map(|name| self.folder.join(Path::new(&name)));
        let missing = || Error::at(at, format!("there is no file `{}`", paths[0].display()));
        let path = paths.iter().find(|path| self.given(path).is_some() || path.exists()).ok_or_else(missing)?.clone();
        Ok(NamedFile { text: self.read(&path)?, path })
    }

    pub(super) fn given(&self, path: &Path) -> Option<&[u8]> {
        self.files?.get(path.file_name()?.to_str()?).map(Vec::as_slice)
    }

    pub(super) fn read(&self, path: &Path) -> Result<String, Error> {
        match self.given(path) {
            Some(bytes) => text::read(bytes, 0, self.budget).map_err(|error| error.in_file(&path.to_string_lossy())),
            None => text::read_file(path, self.budget),
        }
    }
}

impl NamedFile {
    /// For an error whose origin is in this file.
    pub(super) fn placed(&self, error: Error) -> Error {
        error.locate(&self.text).in_file(&self.path.to_string_lossy())
    }
}
