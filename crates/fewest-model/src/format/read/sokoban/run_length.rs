//! Run lengths, as in `3#4-` and `2(3(dr)R)`.

use fewest_base::error::Error;
use fewest_base::words::quoted;

/// A text stands for no more than so many marks for each of its bytes, so that a small file stays small.
pub(super) const MOST_PER_BYTE: usize = 100;

/// A character, and the offset at which it is written.
pub(super) type Mark = (char, usize);

/// Appends the marks that `characters` stand for, of which there may then be `most`.
pub(super) fn expand(characters: impl Iterator<Item = Mark>, marks: &mut Vec<Mark>, most: usize) -> Result<(), Error> {
    let mut count: Option<Count> = None;
    let mut groups: Vec<Group> = Vec::new();
    for (character, at) in characters {
        if let Some(digit) = character.to_digit(10) {
            let count = count.get_or_insert(Count { times: 0, at });
            count.times = count.times.saturating_mul(10).saturating_add(digit as usize);
            continue;
        }
        let stated = count.take();
        let count = stated.unwrap_or(Count { times: 1, at });
        match (character, stated) {
            (')' | '|', Some(_)) => return Err(count.dangles(&quoted(&character.to_string()))),
            ('(', _) => groups.push(Group { count, first: marks.len(), at }),
            (')', _) => {
                let group =
                    groups.pop().ok_or_else(|| Error::at(at, "the run length is broken: this `)` has no `(`"))?;
                group.count.repeat(marks, group.first, most)?;
            }
            _ => {
                marks.push((character, at));
                count.repeat(marks, marks.len() - 1, most)?;
            }
        }
    }
    match (count, groups.pop()) {
        (Some(count), _) => Err(count.dangles("the end")),
        (_, Some(group)) => Err(Error::at(group.at, "the run length is broken: this `(` has no `)`")),
        (None, None) => Ok(()),
    }
}

#[derive(Clone, Copy)]
struct Count {
    times: usize,
    at: usize,
}

struct Group {
    count: Count,
    /// The index of its first mark.
    first: usize,
    at: usize,
}

impl Count {
    fn dangles(self, follower: &str) -> Error {
        Error::at(
            self.at,
            format!("the run length is broken: this count stands before {follower}, and repeats nothing"),
        )
    }

    /// Makes the marks from `first` on stand so many times.
    #[inline]
    fn repeat(self, marks: &mut Vec<Mark>, first: usize, most: usize) -> Result<(), Error> {
        let len = marks.len() - first;
        if self.times == 0 || len == 0 {
            return Err(Error::at(self.at, "the run length is broken: it stands for nothing"));
        }
        if len.saturating_mul(self.times) > most.saturating_sub(first) {
            let why = format!(
                "this run length is too long: a text may stand for at most {MOST_PER_BYTE} times its own length"
            );
            return Err(Error::at(self.at, why));
        }
        for _ in 1..self.times {
            marks.extend_from_within(first..first + len);
        }
        Ok(())
    }
}
