//! What the checker says of an answer's claims.

use std::fmt;
use std::io::{self, Write};

use fewest_base::budget::Stop;
use fewest_base::error::Error;
use fewest_base::words::printable;
use serde::Serialize;

/// What became of one claim. Rulings are ordered from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum Ruling {
    /// It is true.
    #[serde(rename = "verified")]
    Verified,
    /// It was neither confirmed nor refuted within the limits.
    #[serde(rename = "not checked")]
    NotChecked,
    /// Its evidence does not hold for this puzzle, or a search refutes it.
    #[serde(rename = "false")]
    False,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Ruling::Verified => "verified",
            Ruling::NotChecked => "not checked",
            Ruling::False => "false",
        })
    }
}

/// A ruling, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// What became of the claim.
    pub ruling: Ruling,
    /// Why, for people.
    pub detail: String,
}

impl Ruling {
    pub(super) fn because(self, detail: impl AsRef<str>) -> Claim {
        Claim { ruling: self, detail: printable(detail.as_ref()).into_owned() }
    }
}

/// The result of [`check`](crate::check). A claim that the answer does not make is `None`. It displays as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The plan is legal, reaches the goal, and has the stated cost. If it was left out: there is such a plan.
    pub plan: Option<Claim>,
    /// Nothing is shorter than the stated bound.
    pub bound: Option<Claim>,
    /// No plan exists.
    pub impossible: Option<Claim>,
    /// The times keep the rules of a schedule, its figures are those of the times, and its bounds hold.
    pub schedule: Option<Claim>,
}

impl Report {
    /// All that can be said when a limit comes before the puzzle and its answer are read: no claim was checked.
    pub fn unread(stop: Stop) -> Report {
        let claim = Some(Ruling::NotChecked.because(format!("{stop} before the input was read")));
        Report { plan: claim.clone(), bound: claim.clone(), impossible: claim, schedule: None }
    }

    /// The verdict on an answer that cannot be read, where it is [held to be optimal](crate::CheckOptions::optimal).
    pub fn unreadable(error: &Error) -> Report {
        Report { plan: Some(Ruling::False.because(format!("the answer cannot be read: {error}"))), ..Report::default() }
    }

    /// The first three are always listed.
    pub fn claims(&self) -> impl Iterator<Item = (&'static str, Option<&Claim>)> {
        let always =
            [("plan", self.plan.as_ref()), ("bound", self.bound.as_ref()), ("impossible", self.impossible.as_ref())];
        always.into_iter().chain(self.schedule.as_ref().map(|claim| ("schedule", Some(claim))))
    }

    /// The worst of the rulings.
    pub fn ruling(&self) -> Ruling {
        self.claims().filter_map(|(_, claim)| Some(claim?.ruling)).max().unwrap_or(Ruling::Verified)
    }

    /// Writes one object and a newline: each claim's ruling under its name, and the reasons under `details`.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let mut json = serde_json::json!({ "format": 1 });
        let mut details = serde_json::json!({});
        for (name, claim) in self.claims() {
            json[name] = serde_json::to_value(claim.map(|claim| claim.ruling))?;
            details[name] = claim.map(|claim| claim.detail.as_str()).into();
        }
        json["details"] = details;
        writeln!(out, "{json}")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.ruling() {
            Ruling::Verified if *self == Report::default() => "Verified: the answer claims nothing",
            Ruling::Verified => "Verified: every claim of the answer holds",
            Ruling::NotChecked => "Not settled: nothing was found false, but a claim was not checked",
            Ruling::False => "False: the answer does not hold",
        })?;
        for (name, claim) in self.claims() {
            if let Some(Claim { ruling, detail }) = claim {
                write!(f, "\n{name}: {ruling} ({detail})")?;
            }
        }
        Ok(())
    }
}
