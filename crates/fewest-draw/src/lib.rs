//! Pictures of a puzzle and its answer: a player for the browser, an animated SVG, and diagrams for a terminal.
//!
//! Every kind of board and plan first becomes a `Scene`, which all three formats draw.

mod backdrop;
mod caption;
mod diagram;
mod effects;
#[cfg(test)]
mod effects_tests;
mod figures;
mod findings;
mod fittings;
mod fold;
mod furniture;
mod geometry;
mod goals;
mod graph;
mod ground;
mod hex;
mod html;
mod legend;
mod line_art;
mod looks;
mod markup;
mod player_graph;
mod plot;
mod roles;
mod scene;
mod sketch;
mod skins;
mod stage;
mod staging;
#[cfg(test)]
mod stop_tests;
mod stops;
mod survivors;
mod svg;
mod task;
mod terminal;
#[cfg(test)]
mod tests;
mod together;
mod traffic_rules;
#[cfg(test)]
mod vehicle_tests;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_check::{Report, Ruling, check, plan_cost_within};
use fewest_inspect::Inspection;
use fewest_model::answer::evidence::Marks;
use fewest_model::answer::{Answer, Status, with_squares};
use fewest_model::format::squares;
use fewest_model::puzzle::Puzzle;

pub use backdrop::STYLE;
use caption::Caption;
pub use diagram::diagram;
use scene::Scene;
pub use terminal::Terminal;

/// A puzzle, perhaps with its answer, ready to be written as HTML or SVG.
///
/// Drawing takes time in proportion to the picture, whose size is capped. So only the budget's memory limit
/// applies to it, and an answer that used up all the time can still be drawn.
///
/// ```
/// use fewest::{Budget, Picture, Puzzle, Solver};
/// let puzzle: Puzzle = r##"{"start": "A.B/#.#", "goal": "B.A/#.#"}"##.parse()?;
/// let budget = Budget::unlimited();
/// let answer = Solver::default().solve(&puzzle, &budget);
/// let picture = Picture::solved(&puzzle, &answer, &budget)?;
/// assert!(picture.svg()?.contains("Optimal: 6 moves"));
/// assert!(picture.html()?.starts_with("<!doctype html>"));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    title: Option<String>,
    caption: Caption,
    scene: Scene,
}

impl Picture {
    /// The start and the goal alone. Fails if the board is too large to draw.
    pub fn new(puzzle: &Puzzle, budget: &Budget) -> Result<Picture, Error> {
        Ok(Picture::of(puzzle, Caption::default(), Scene::new(puzzle, None, budget)?))
    }

    /// A bare board, with its names, stations, dead ends, traps and tight places marked. Fails if it is too large to draw.
    pub fn inspected(inspection: &Inspection, budget: &Budget) -> Result<Picture, Error> {
        let scene = Scene::inspected(inspection, budget)?;
        let caption = Caption { headline: inspection.headline(), ..Caption::default() };
        Ok(Picture { title: inspection.title().map(str::to_owned), caption: caption.with_clearance(&scene), scene })
    }

    /// A `Solver`'s answer to this puzzle. The plan is replayed, and the bound is believed.
    pub fn solved(puzzle: &Puzzle, answer: &Answer, budget: &Budget) -> Result<Picture, Error> {
        Picture::answered(puzzle, answer, None, budget)
    }

    /// An answer from anywhere, which is [checked](check) within the budget first.
    ///
    /// Fails if a claim is false. A claim that was left unchecked is drawn as not verified.
    pub fn checked(puzzle: &Puzzle, answer: &Answer, budget: &Budget) -> Result<Picture, Error> {
        Scene::check_plan_length(answer.plan.as_ref())?;
        let report = check(puzzle, answer, budget);
        let claims = [
            ("plan", &report.plan),
            ("bound", &report.bound),
            ("claim of impossibility", &report.impossible),
            ("schedule", &report.schedule),
        ];
        for (name, claim) in claims {
            if let Some(claim) = claim.as_ref().filter(|claim| claim.ruling == Ruling::False) {
                return Err(untrue(name, &claim.detail));
            }
        }
        Picture::answered(puzzle, answer, Some(&report), budget)
    }

    fn answered(puzzle: &Puzzle, answer: &Answer, report: Option<&Report>, budget: &Budget) -> Result<Picture, Error> {
        Scene::check_plan_length(answer.plan.as_ref())?;
        let replayed = answer.plan.as_ref().map(|plan| plan_cost_within(puzzle, plan, budget)).transpose()?;
        let cost = replayed.transpose().map_err(|why| untrue("plan", &why))?;
        let mut caption = Caption::new(answer, cost, report);
        let is_impossible = caption.status == Some(Status::Impossible);
        let marks = if is_impossible { answer.reason.evidence.explain().marks() } else { Marks::default() };
        let scene = Scene::marked(puzzle, answer.plan.as_ref(), answer.schedule.as_deref(), &marks, budget)?;
        let rows = if scene.stage.has_squares() { squares(puzzle) } else { None };
        caption.reason = with_squares(&caption.reason, rows);
        Ok(Picture::of(puzzle, caption, scene))
    }

    fn of(puzzle: &Puzzle, caption: Caption, scene: Scene) -> Picture {
        Picture { title: puzzle.title().map(str::to_owned), caption: caption.with_clearance(&scene), scene }
    }

    /// Gives the picture this title unless the puzzle has its own.
    #[must_use]
    pub fn or_title(mut self, title: &str) -> Picture {
        self.title.get_or_insert_with(|| title.to_owned());
        self
    }

    /// What the picture shows as established, which is less than the answer claims if a claim was left unchecked.
    /// `None` without an answer.
    pub fn status(&self) -> Option<Status> {
        self.caption.status
    }

    /// What the picture says of the answer, or of an inspected board, in one line. Empty for a puzzle alone.
    pub fn headline(&self) -> &str {
        &self.caption.headline
    }

    /// One self-contained page that plays the plan. Fails if the board is too intricate to draw.
    pub fn html(&self) -> Result<String, Error> {
        html::page(self.title.as_deref(), &self.caption, &self.scene)
    }

    /// An animated image without scripts. Fails, naming HTML, if the plan is too long or the board too large.
    pub fn svg(&self) -> Result<String, Error> {
        svg::image(self.title.as_deref(), &self.caption, &self.scene)
    }
}

fn untrue(claim: &str, why: &str) -> Error {
    Error::new(format!("the answer is not drawn, because its {claim} is false: {why}"))
}
