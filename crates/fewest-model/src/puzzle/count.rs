//! Which puzzles can have which count.

use fewest_base::error::Error;

use super::{Count, Feature, Layout, Puzzle, Setting};

impl Count {
    /// Why a puzzle with this setting cannot be counted so, if it cannot.
    pub(super) fn refusal(self, setting: &Setting, has_lengths: bool) -> Option<&'static str> {
        match self {
            Count::Length if !has_lengths => Some("`count = \"length\"` needs a graph whose lanes have lengths"),
            Count::Pushes if !setting.rules.iter().any(|rule| rule.features().has(Feature::Pushes)) => {
                Some("pushes cannot be counted, since no piece has a rule that pushes")
            }
            Count::Moves | Count::Runs | Count::Length | Count::Pushes => None,
        }
    }
}

impl Puzzle {
    /// The same puzzle with another unit of cost. Fails as [`Setup::count`](super::Setup::count) would make the setup fail.
    ///
    /// ```
    /// use fewest::{Budget, Count, Puzzle, Solver};
    /// let level = "######\n#@ $.#\n######".parse::<Puzzle>()?.with_count(Count::Pushes)?;
    /// assert_eq!(Solver::default().solve(&level, &Budget::unlimited()).cost, Some(1.into()));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn with_count(mut self, count: Count) -> Result<Puzzle, Error> {
        let has_lengths = matches!(&self.0, Layout::Finite(finite) if finite.board.has_lengths());
        if let Some(why) = count.refusal(self.setting(), has_lengths) {
            return Err(Error::new(why));
        }
        if count != self.count() {
            let setting = self.setting_mut();
            setting.count = count;
            setting.open_run = None;
        }
        Ok(self)
    }
}
