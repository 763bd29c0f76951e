//! One line on the terminal that says how far a long call has come.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fewest::Progress;

/// Quick calls show nothing.
const DELAY: Duration = Duration::from_millis(250);
const INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct ProgressLine {
    enabled: bool,
    /// When the line that is on the screen was drawn.
    drawn: Mutex<Option<Instant>>,
}

impl ProgressLine {
    pub fn new() -> ProgressLine {
        let enabled = io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        ProgressLine { enabled, drawn: Mutex::new(None) }
    }

    pub fn show(&self, progress: &Progress, started: Instant) {
        if self.enabled
            && started.elapsed() >= DELAY
            && let Ok(mut drawn) = self.drawn.try_lock()
            && drawn.is_none_or(|then| then.elapsed() >= INTERVAL)
        {
            *drawn = Some(Instant::now());
            _ = io::stderr().write_all(format!("{ERASE_LINE}{}", describe(progress, started.elapsed())).as_bytes());
        }
    }

    /// Call this before anything else is written.
    pub fn clear(&self) {
        if self.drawn.lock().is_ok_and(|mut drawn| drawn.take().is_some()) {
            _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}

fn describe(progress: &Progress, elapsed: Duration) -> String {
    let bound = progress.lower_bound;
    let mut line = format!("{:5.1} s  ", elapsed.as_secs_f64());
    line += &match (progress.cost, progress.positions) {
        (Some(cost), _) => {
            let gap = cost.saturating_sub(bound);
            format!("plan {cost}  bound {bound}  gap {gap} ({:.2}%)", 100.0 * gap as f64 / bound.max(1) as f64)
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
        let mut progress = Progress::default();
        (progress.cost, progress.lower_bound) = (Some(203), 200);
        assert_eq!(describe(&progress, Duration::from_millis(1500)), "  1.5 s  plan 203  bound 200  gap 3 (1.50%)");
    }
}
