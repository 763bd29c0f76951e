//! Bytes, as people's editors save them, to text with `\n` line ends.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;

/// The largest input that is read.
pub(super) const MOST_BYTES: u64 = 1 << 30;

pub(super) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|error| Error::from(error).in_file(&path.to_string_lossy()))
}

/// How many bytes a file is known to hold.
pub(super) fn size_of(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

pub fn read_file(path: &Path, budget: &Budget) -> Result<String, Error> {
    read_all(open(path)?, budget).map_err(|error| error.in_file(&path.to_string_lossy()))
}

pub(super) fn read_all(file: File, budget: &Budget) -> Result<String, Error> {
    read(&file, size_of(&file), budget)
}

/// Reads to the end. `size` is what the input is known to hold, so that too much is refused before any is read.
pub fn read(input: impl Read, size: u64, budget: &Budget) -> Result<String, Error> {
    decode(read_bytes(as_utf8(input), Vec::new(), size, budget)?)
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

/// Drops a byte-order mark, and turns what that marks as UTF-16 into UTF-8.
pub fn as_utf8<R: Read>(input: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Takes what [`as_utf8`] gave, with any line ends. No text has a zero byte.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Error> {
    const NO_TEXT: &str = "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";
    let refusal = |before: &[u8]| {
        let before = String::from_utf8_lossy(before);
        Error::at(before.len(), NO_TEXT).with_gist(NO_TEXT).locate(&before)
    };
    let text =
        String::from_utf8(bytes).map_err(|error| refusal(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
    match memchr::memchr(0, text.as_bytes()) {
        Some(at) => Err(refusal(&text.as_bytes()[..at])),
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
