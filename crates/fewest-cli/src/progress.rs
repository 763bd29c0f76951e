//! One line on the terminal that says how far a long call has come.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use fewest::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// Quick calls show nothing.
const DELAY: Duration = Duration::from_millis(250);

pub struct ProgressLine(Mutex<Option<ProgressBar>>);

impl ProgressLine {
    pub fn new() -> ProgressLine {
        ProgressLine(Mutex::new(None))
    }

    pub fn show(&self, progress: &Progress, started: Instant) {
        if started.elapsed() >= DELAY
            && let Ok(mut line) = self.0.try_lock()
        {
            let style = || ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
            let line = line.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
            line.set_message(describe(progress, started.elapsed()));
        }
    }

    /// Call this before anything else is written.
    pub fn clear(&self) {
        self.0.lock().ok().and_then(|mut line| line.take()).inspect(ProgressBar::finish_and_clear);
    }
}

fn describe(progress: &Progress, elapsed: Duration) -> String {
    let written = |amount: u64| amount as f64 / 10f64.powi(progress.decimals as i32);
    let bound = written(progress.lower_bound);
    let mut line = format!("{:5.1} s  ", elapsed.as_secs_f64());
    line += &match (progress.cost, progress.positions) {
        (Some(cost), _) => {
            let [cost, gap] = [cost, cost.saturating_sub(progress.lower_bound)].map(written);
            format!("plan {cost}  bound {bound}  gap {gap} ({:.2}%)", 100.0 * gap / bound.max(written(1)))
        }
        (None, Some(_)) => format!("depth {bound}"),
        (None, None) => format!("no plan yet  bound {bound}"),
    };
    progress.positions.iter().fold(line, |line, positions| format!("{line}  {positions} positions"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_shows_plan_bound_and_gap() {
        let progress = Progress { cost: Some(203), lower_bound: 200, ..Progress::default() };
        assert_eq!(describe(&progress, Duration::from_millis(1500)), "  1.5 s  plan 203  bound 200  gap 3 (1.50%)");
    }
}
