//! Input through one small buffer, with the line and the column of the next byte.

use std::io::{self, Read};

use fewest_base::error::Error;

use crate::format::read::text;
use crate::puzzle::GridWriter;

/// Bytes asked for at a time: few enough to stay in the cache, and enough to make system calls rare.
const CAPACITY: usize = 1 << 16;
/// Bytes classified at a time. The buffer has this much to spare, so a block can start at any byte.
const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: usize,
    column: usize,
}

impl Place {
    pub(super) fn error(self, cause: impl Into<String>) -> Error {
        Error::on_line(self.line, self.column, cause)
    }
}

pub(super) struct Stream<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    ended: bool,
    place: Place,
}

impl<'a> Stream<'a> {
    /// Drops a byte-order mark, and turns UTF-16 into UTF-8.
    pub(super) fn new(input: &'a mut dyn Read) -> Stream<'a> {
        Stream {
            input: Box::new(text::as_utf8(input)),
            buffer: vec![0; CAPACITY + BLOCK],
            start: 0,
            end: 0,
            ended: false,
            place: Place { line: 1, column: 1 },
        }
    }

    pub(super) fn place(&self) -> Place {
        self.place
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Result<Option<u8>, Error> {
        while self.start == self.end && !self.ended {
            match self.input.read(&mut self.buffer[..CAPACITY]) {
                Ok(length) => (self.start, self.end, self.ended) = (0, length, length == 0),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok((!self.ended).then(|| self.buffer[self.start]))
    }

    /// Returns the byte that follows the white space.
    pub(super) fn skip_white_space(&mut self) -> Result<Option<u8>, Error> {
        loop {
            match self.peek()? {
                Some(b'\n') => {
                    (self.start, self.place) = (self.start + 1, Place { line: self.place.line + 1, column: 1 })
                }
                Some(byte) if byte.is_ascii_whitespace() => self.advance(1),
                next => return Ok(next),
            }
        }
    }

    /// Skips trailing spaces, and tells whether the line ends there.
    pub(super) fn ends_line(&mut self) -> Result<bool, Error> {
        while let Some(b' ' | b'\t') = self.peek()? {
            self.advance(1);
        }
        Ok(matches!(self.peek()?, None | Some(b'\n' | b'\r')))
    }

    /// Takes what stands before the next white space, or the beginning of it if it is long.
    pub(super) fn word(&mut self) -> Result<String, Error> {
        let mut word = Vec::new();
        while let Some(byte) = self.peek()?.filter(|byte| !byte.is_ascii_whitespace() && word.len() < 40) {
            word.push(byte);
            self.advance(1);
        }
        Ok(String::from_utf8_lossy(&word).into_owned())
    }

    /// Moves `#` and `.` into the grid until there are `most` or something else comes. Returns how many.
    pub(super) fn cells(&mut self, most: usize, grid: &mut GridWriter) -> Result<usize, Error> {
        let mut left = most;
        while left > 0 && matches!(self.peek()?, Some(b'#' | b'.')) {
            let ready = left.min(self.end - self.start);
            let mut taken = 0;
            for block in self.buffer[self.start..].as_chunks::<BLOCK>().0 {
                let (cells, known) = classify(block);
                if known == u64::MAX && ready - taken >= BLOCK {
                    grid.push(cells, BLOCK as u32);
                    taken += BLOCK;
                    continue;
                }
                let count = (known.trailing_ones() as usize).min(ready - taken);
                grid.push(cells & !(u64::MAX << count), count as u32);
                taken += count;
                break;
            }
            self.advance(taken);
            left -= taken;
        }
        Ok(most - left)
    }

    fn advance(&mut self, bytes: usize) {
        self.start += bytes;
        self.place.column += bytes;
    }
}

/// A bit for each byte that is `.`, and a bit for each that is `.` or `#`.
#[cfg(target_feature = "sse2")]
#[inline]
pub(super) fn classify(block: &[u8; BLOCK]) -> (u64, u64) {
    use safe_arch::{cmp_eq_mask_i8_m128i, load_unaligned_m128i, move_mask_i8_m128i, set_splat_i8_m128i};
    let mut cells = 0;
    let mut known = 0;
    for (part, bytes) in block.as_chunks().0.iter().enumerate() {
        let equal = |mark: u8| cmp_eq_mask_i8_m128i(load_unaligned_m128i(bytes), set_splat_i8_m128i(mark as i8));
        cells |= (move_mask_i8_m128i(equal(b'.')) as u64) << (16 * part);
        known |= (move_mask_i8_m128i(equal(b'.') | equal(b'#')) as u64) << (16 * part);
    }
    (cells, known)
}

#[cfg(not(target_feature = "sse2"))]
pub(super) use classify_portably as classify;

/// [`classify`] for any processor, eight bytes at a time.
#[cfg(any(test, not(target_feature = "sse2")))]
#[inline]
pub(super) fn classify_portably(block: &[u8; BLOCK]) -> (u64, u64) {
    let equal = |mark: u8| {
        let flags = block.map(|byte| u8::from(byte == mark));
        // The product gathers the low bit of each byte in its top byte.
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gather(flags))
    };
    (equal(b'.'), equal(b'.') | equal(b'#'))
}
