//! Large tables on disk, between runs.
//!
//! A file holds a header with the table's whole key, the entries, and a checksum of both. It is written under
//! a temporary name and renamed. Whatever goes wrong with a file only means that the table is built again.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fewest_base::budget::Budget;
use fewest_base::machine::zeroed;
use twox_hash::XxHash3_64;

use super::Table;

/// The number rises whenever the meaning of a key or of an entry changes.
const MAGIC: &[u8] = b"fewest patterns 1\n";
/// Smaller tables are built about as fast as they are read.
pub(super) const SMALLEST: usize = 1 << 20;
/// The most bytes that our files take in the folder. Those used longest ago go first.
pub(super) const CAPACITY: u64 = 2 << 30;
/// The budget is polled after each part of this size.
const PART: usize = 1 << 18;

fn header(key: &[u32]) -> Vec<u8> {
    let numbers = std::iter::once(key.len() as u32).chain(key.iter().copied());
    MAGIC.iter().copied().chain(numbers.flat_map(u32::to_le_bytes)).collect()
}

fn path(folder: &Path, header: &[u8]) -> PathBuf {
    folder.join(format!("{:016x}.patterns", XxHash3_64::oneshot(header)))
}

fn poll(budget: &Budget) -> io::Result<()> {
    budget.check().map_err(|_| io::ErrorKind::TimedOut.into())
}

/// Whether a file is there. It may still fail to load.
pub(super) fn holds(folder: &Path, key: &[u32]) -> bool {
    path(folder, &header(key)).is_file()
}

pub(super) fn load(folder: &Path, key: &[u32], len: usize, budget: &Budget) -> io::Result<Box<[u8]>> {
    let header = header(key);
    let mut file = File::open(path(folder, &header))?;
    let mut found = vec![0; header.len()];
    let mut checksum = [0; 8];
    let mut hasher = XxHash3_64::new();
    file.read_exact(&mut found)?;
    if found != header {
        return Err(io::ErrorKind::InvalidData.into());
    }
    hasher.write(&header);
    let mut entries: Box<[u8]> = zeroed(len).map_err(|_| io::ErrorKind::OutOfMemory)?;
    for part in entries.chunks_mut(PART) {
        poll(budget)?;
        file.read_exact(part)?;
        hasher.write(part);
    }
    file.read_exact(&mut checksum)?;
    if checksum != hasher.finish().to_le_bytes() {
        return Err(io::ErrorKind::InvalidData.into());
    }
    // Marks the file as used. A folder that is read-only still serves.
    let _ = file.set_modified(SystemTime::now());
    Ok(entries)
}

pub(super) fn save(folder: &Path, table: &Table, budget: &Budget) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let header = header(&table.key);
    make_room(folder, CAPACITY.saturating_sub((header.len() + table.entries.len() + 8) as u64))?;
    let target = path(folder, &header);
    let partial = target.with_extension(format!("{:016x}.partial", fastrand::u64(..)));
    let mut file = File::create_new(&partial)?;
    let mut hasher = XxHash3_64::new();
    let mut parts = std::iter::once(header.as_slice()).chain(table.entries.chunks(PART));
    let written = parts.try_for_each(|part| {
        hasher.write(part);
        poll(budget).and_then(|()| file.write_all(part))
    });
    let written = written.and_then(|()| file.write_all(&hasher.finish().to_le_bytes()));
    drop(file);
    let saved = written.and_then(|()| fs::rename(&partial, target));
    if saved.is_err() {
        // If this fails too, `make_room` removes the file in the end.
        let _ = fs::remove_file(&partial);
    }
    saved
}

/// Removes our oldest files, those that a killed run left among them, until the rest take `bytes` at most.
fn make_room(folder: &Path, bytes: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "patterns" || extension == "partial")
            && let Ok(file) = entry.metadata()
        {
            files.push((file.modified()?, file.len(), path));
        }
    }
    files.sort_unstable();
    let mut total: u64 = files.iter().map(|&(_, len, _)| len).sum();
    for (_, len, path) in files {
        if total > bytes && fs::remove_file(path).is_ok() {
            total -= len;
        }
    }
    Ok(())
}
