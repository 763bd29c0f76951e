//! The maps that the last rows of a batch named, so that a large one is not read again for every row.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use fewest_base::error::Error;

use crate::puzzle::Grid;

const MOST_KEPT: usize = 8;

/// A file with its size and the time of its last change, since a pipe may stay open while the file is rewritten.
type Version = (PathBuf, u64, SystemTime);

#[derive(Debug, Default)]
pub(super) struct KeptMaps(Mutex<Vec<(Version, Grid)>>);

impl KeptMaps {
    pub(super) fn get_or_read(&self, path: &Path, read: impl FnOnce() -> Result<Grid, Error>) -> Result<Grid, Error> {
        let file = std::fs::metadata(path).ok().filter(|file| file.is_file());
        let Some(version) = file.and_then(|file| Some((path.to_owned(), file.len(), file.modified().ok()?))) else {
            return read();
        };
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, grid)) = kept.iter().find(|(kept_version, _)| *kept_version == version) {
            return Ok(grid.clone());
        }
        let grid = read()?;
        kept.truncate(MOST_KEPT - 1);
        kept.insert(0, (version, grid.clone()));
        Ok(grid)
    }
}
