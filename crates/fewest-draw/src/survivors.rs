//! What a goal says of the pieces that are captured and those that are left, in words.

use fewest_base::words::{counted, listed, quoted};
use fewest_model::puzzle::{Piece, Quota, Setting};

use super::goals::Shown;

/// More labels than these are not named one by one.
const MOST_NAMED: usize = 3;

/// Whether the goal has no place for the piece.
pub(super) fn must_be_captured(setting: &Setting, piece: &Piece<u32>) -> bool {
    piece.goal.cells().is_some_and(<[_]>::is_empty) && setting.has_captures()
}

/// The one number of pieces that the goal wants left, if it holds for all labels together.
pub(super) fn left_in_all(setting: &Setting, goal: &Shown<u32>) -> Option<usize> {
    match &goal.quotas[..] {
        [quota] if quota.labels.len() == setting.labels.len() => Some(quota.left),
        _ => None,
    }
}

/// Such as `1 peg` or ``2 of `a` and `b` ``.
fn amount(setting: &Setting, quota: &Quota, noun: &str) -> String {
    if quota.labels.len() == setting.labels.len() {
        counted(quota.left, noun)
    } else if quota.labels.len() > MOST_NAMED {
        format!("{} of the other {noun}s", quota.left)
    } else {
        format!("{} of {}", quota.left, listed(quota.labels.iter().map(|&label| quoted(setting.name(label)))))
    }
}

/// The numbers that the goal wants left, if it has any.
pub(super) fn amounts(setting: &Setting, goal: &Shown<u32>, noun: &str) -> Option<String> {
    if goal.quotas.len() > MOST_NAMED {
        return Some("the stated number of each label".to_owned());
    }
    (!goal.quotas.is_empty()).then(|| listed(goal.quotas.iter().map(|quota| amount(setting, quota, noun))))
}

/// The whole aim, if the goal only says which pieces are left.
pub(super) fn aim(setting: &Setting, goal: &Shown<u32>, noun: &str) -> Option<String> {
    let pieces = &goal.pieces;
    let fixed = pieces.iter().filter(|piece| piece.goal.fixed().is_some()).count();
    let captured = pieces.iter().filter(|piece| must_be_captured(setting, piece)).count();
    if fixed > 0 && captured > 0 && fixed + captured == pieces.len() && goal.quotas.is_empty() {
        let whereabouts = if fixed == 1 { "on its goal" } else { "on their goals" };
        return Some(format!("Leave only {}, {whereabouts},", counted(fixed, noun)));
    }
    let is_free = pieces.iter().all(|piece| piece.goal.cells().is_none()) && goal.empty.is_empty();
    amounts(setting, goal, noun).filter(|_| is_free).map(|amounts| format!("Leave exactly {amounts}, anywhere,"))
}

/// What the goal asks besides places.
pub(super) fn sentences(setting: &Setting, goal: &Shown<u32>, noun: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut captured = Vec::new();
    for label in &setting.labels {
        let pieces = &goal.pieces[label.pieces.clone()];
        if pieces.last().is_some_and(|piece| must_be_captured(setting, piece)) {
            let other = if pieces[0].goal.fixed().is_some() { "other " } else { "" };
            captured.push(format!("{other}{}", quoted(&label.name)));
        }
    }
    if captured.len() > MOST_NAMED {
        sentences.push(format!("Every {noun} for which the goal has no place must be captured."));
    } else if !captured.is_empty() {
        sentences.push(format!("Every {} must be captured.", listed(captured)));
    }
    sentences.extend(amounts(setting, goal, noun).map(|amounts| format!("Exactly {amounts} must be left.")));
    sentences
}
