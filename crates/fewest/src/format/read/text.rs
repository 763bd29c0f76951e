//! Bytes, as people's editors save them, to text with `\n` line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::budget::{Budget, Stop};
use crate::error::Error;

/// The largest input that is read.
const MOST_BYTES: u64 = 1 << 30;

/// The text that is being read.
pub(super) struct Context<'a> {
    /// The whole text, which offsets point into.
    pub(super) source: &'a str,
    /// Where the files that the puzzle names are looked for.
    pub(super) folder: &'a Path,
    pub(super) budget: &'a Budget,
}

pub(crate) fn read_file(path: &Path, budget: &Budget) -> Result<String, Error> {
    let named = |error: Error| error.in_file(&path.to_string_lossy());
    let file = File::open(path).map_err(Error::from).map_err(named)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read(file, size, budget).map_err(named)
}

/// Reads to the end. `size` is what the input is known to hold at least.
pub(crate) fn read(mut input: impl Read, size: u64, budget: &Budget) -> Result<String, Error> {
    const CHUNK: u64 = 1 << 22;
    let mut bytes = Vec::new();
    loop {
        let size = size.max(bytes.len() as u64);
        if size > MOST_BYTES {
            return Err(Error::new("the input is larger than 1 GiB, which is the most that is read"));
        }
        if size > budget.memory_left() as u64 {
            return Err(Stop::Memory.into());
        }
        bytes.reserve((size as usize - bytes.len()).max(1 << 12));
        if (&mut input).take(CHUNK).read_to_end(&mut bytes)? < CHUNK as usize {
            return decode(bytes);
        }
        budget.check()?;
    }
}

/// Takes UTF-8 or UTF-16, with or without a byte-order mark, and any line ends.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => from_utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => from_utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
            Error::at(valid.len(), "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8").locate(&valid)
        })?,
    };
    Ok(normalised(text))
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let mut chars = char::decode_utf16(pairs.iter().copied().map(unit));
    let whole = chars.try_for_each(|c| c.map(|c| text.push(c))).is_ok() && odd.is_empty();
    if whole { Ok(text) } else { Err(Error::at(text.len(), "the UTF-16 text is broken here").locate(&text)) }
}

/// Without byte-order marks at the start of lines, which joined files have, and with `\n` alone ending lines.
pub(crate) fn normalised(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if memchr::memchr(0xef, text.as_bytes()).is_some() {
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    text
}

/// Where `part`, which is a slice of `whole`, begins in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// The lines that are not blank, trimmed.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}
