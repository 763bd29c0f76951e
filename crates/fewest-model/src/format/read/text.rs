//! Bytes, as people's editors save them, to text with `\n` line ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;

/// The largest input that is read.
pub(super) const MOST_BYTES: u64 = 1 << 30;

pub fn read_file(path: &Path, budget: &Budget) -> Result<String, Error> {
    let named = |error: Error| error.in_file(&path.to_string_lossy());
    let file = File::open(path).map_err(Error::from).map_err(named)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read(file, size, budget).map_err(named)
}

/// Reads to the end. `size` is what the input is known to hold at least.
pub fn read(input: impl Read, size: u64, budget: &Budget) -> Result<String, Error> {
    let (input, is_transcoded) = as_utf8(input)?;
    decode(read_bytes(input, Vec::new(), size, budget)?, is_transcoded)
}

pub(super) fn too_large() -> Error {
    Error::new("the input is larger than 1 GiB, which is the most that is read")
}

/// Adds the rest of the input to `bytes`.
pub(super) fn read_bytes(
    mut input: impl Read,
    mut bytes: Vec<u8>,
    size: u64,
    budget: &Budget,
) -> Result<Vec<u8>, Error> {
    const CHUNK: u64 = 1 << 22;
    loop {
        let size = size.max(bytes.len() as u64);
        if size > MOST_BYTES {
            return Err(too_large());
        }
        if size > budget.memory_left() as u64 {
            return Err(Stop::Memory.into());
        }
        bytes.reserve((size as usize - bytes.len()).max(1 << 12));
        if (&mut input).take(CHUNK).read_to_end(&mut bytes)? < CHUNK as usize {
            return Ok(bytes);
        }
        budget.check()?;
    }
}

/// UTF-8 or UTF-16 as UTF-8, without a byte-order mark, and whether it was UTF-16.
pub fn as_utf8<R: Read>(mut input: R) -> io::Result<(impl Read + use<R>, bool)> {
    let mut head = Vec::new();
    (&mut input).take(2).read_to_end(&mut head)?;
    // The library knows UTF-16 by its byte-order mark alone, and some programs write none.
    let unmarked = match head[..] {
        [1..=255, 0] => Some(encoding_rs::UTF_16LE),
        [0, 1..=255] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    let is_transcoded = unmarked.is_some() || encoding_rs::Encoding::for_bom(&head).is_some();
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok((
        builder.encoding(unmarked).utf8_passthru(true).strip_bom(true).build(io::Cursor::new(head).chain(input)),
        is_transcoded,
    ))
}

/// Takes what [`as_utf8`] gave, with any line ends.
pub(super) fn decode(bytes: Vec<u8>, is_transcoded: bool) -> Result<String, Error> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Error::at(valid.len(), "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8").locate(&valid)
    })?;
    match is_transcoded.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => Err(Error::at(at, "the UTF-16 text is broken here").locate(&text)),
        None => Ok(normalised(text)),
    }
}

/// Without byte-order marks at the start of lines, which joined files have, and with `\n` alone ending lines.
pub fn normalised(mut text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if memchr::memchr(0xef, text.as_bytes()).is_some() {
        text = text.trim_start_matches('\u{feff}').replace("\n\u{feff}", "\n");
    }
    text
}

/// Where `part`, which is a slice of `whole`, begins in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr() as usize - whole.as_ptr() as usize
}

/// The lines that are not blank, trimmed.
pub fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// Whether this is what a spreadsheet writes for a formula that failed, such as `#N/A` or `#REF!`, in any language.
pub(super) fn is_spreadsheet_error(word: &str) -> bool {
    word.starts_with('#')
        && word.contains(['/', '!', '?'])
        && word.contains(char::is_uppercase)
        && !word.contains(|c: char| c.is_lowercase() || c.is_whitespace())
}
