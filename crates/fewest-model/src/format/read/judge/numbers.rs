//! Integers separated by white space.

use fewest_base::error::Error;
use fewest_base::int::Int;

pub(super) struct Numbers<'a> {
    text: &'a str,
    /// The offset of the number that was read last.
    pub(super) at: usize,
    end: usize,
}

impl<'a> Numbers<'a> {
    pub(super) fn new(text: &'a str) -> Numbers<'a> {
        Numbers { text, at: 0, end: 0 }
    }

    #[inline]
    fn word(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        self.at = self.end + bytes[self.end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        self.end = bytes[self.at..].iter().position(u8::is_ascii_whitespace).map_or(bytes.len(), |len| self.at + len);
        Some(&self.text[self.at..self.end])
    }

    /// `missing` says what the input should still have held.
    #[inline]
    pub(super) fn next(&mut self, missing: impl FnOnce() -> String) -> Result<Int, Error> {
        match self.word() {
            Some(word) if let [digit @ b'0'..=b'9'] = word.as_bytes() => Ok(i64::from(digit - b'0').into()),
            Some(word) => word.parse().map_err(|error: Error| error.or_at(self.at)),
            None => Err(Error::at(self.end, format!("the input ends early: {}", missing()))),
        }
    }

    pub(super) fn finish(&mut self, expected: &str) -> Result<(), Error> {
        self.word().map_or(Ok(()), |_| Err(Error::at(self.at, format!("the input goes on after {expected}"))))
    }
}
