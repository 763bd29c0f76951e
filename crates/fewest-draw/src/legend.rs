//! The kinds of mark that a picture has, and what each means.

use super::markup::cross;

/// A mark as SVG, within 24 units of the origin.
pub(super) struct Key {
    pub(super) icon: String,
    pub(super) meaning: String,
}

#[derive(Default)]
pub(super) struct Legend {
    pub(super) keys: Vec<Key>,
}

impl Legend {
    /// Does nothing if the legend has that meaning already.
    pub(super) fn add(&mut self, icon: &str, meaning: &str) {
        if self.keys.iter().all(|key| key.meaning != meaning) {
            self.keys.push(Key { icon: icon.to_owned(), meaning: meaning.to_owned() });
        }
    }

    /// The same for a mark whose sizes are those of a graph's ink.
    pub(super) fn add_in_ink(&mut self, icon: &str, meaning: &str) {
        self.add(&format!(r#"<g class="graph site">{icon}</g>"#), meaning);
    }

    pub(super) fn add_barred(&mut self) {
        self.add(
            &format!(r#"<path class="barred" stroke="gray" d="{}"/>"#, cross([0, 0], 13)),
            "Closed to that colour",
        );
    }
}
