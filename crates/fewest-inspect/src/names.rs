//! Many names in a short line, such as `1 to 12, 15, dock and P01 to P20`.

use fewest_base::words::brief;

/// The most names and ranges that are written.
const MOST_SHOWN: usize = 16;
/// Fewer names in a row than these are written one by one.
const SHORTEST_RANGE: usize = 4;

/// A name, as a stem and the number that ends it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Numbered<'a> {
    stem: &'a str,
    number: Option<u64>,
    name: &'a str,
}

impl<'a> Numbered<'a> {
    fn new(name: &'a str) -> Numbered<'a> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Numbered { stem, number: name[stem.len()..].parse().ok(), name }
    }

    /// Whether a reader who counts on from this name gets the other, with as many zeros in front.
    fn is_followed_by(&self, next: &Numbered<'_>) -> bool {
        let Some(number) = self.number.and_then(|number| number.checked_add(1)) else { return false };
        let digits = (self.name.len() - self.stem.len()).max(number.ilog10() as usize + 1);
        next.stem == self.stem && next.number == Some(number) && next.name.len() == next.stem.len() + digits
    }
}

/// The names in their natural order. A long list ends with the number of those that are left out.
pub(super) fn ranges<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<Numbered<'_>> = names.map(Numbered::new).collect();
    names.sort_unstable();
    let runs = names.chunk_by(Numbered::is_followed_by);
    let groups = runs.flat_map(|run| run.chunks(if run.len() < SHORTEST_RANGE { 1 } else { run.len() }));
    let mut words = Vec::new();
    let mut left = names.len();
    for group in groups.take(MOST_SHOWN) {
        left -= group.len();
        words.push(match group {
            [first, .., last] => format!("{} to {}", brief(first.name), brief(last.name)),
            _ => brief(group[0].name),
        });
    }
    if left > 0 {
        words.push(format!("{left} more"));
    }
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}
