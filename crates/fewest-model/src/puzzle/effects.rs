//! Validates the rules that push, capture, make chains or ride only so far, and what goes with them.

use fewest_base::error::{Error, Origin, Stated};
use fewest_base::words::quoted;

use super::{Cell, Feature, Features, Finite, Rule, Setting, Setup, features};

/// The cell of a piece that has been captured.
pub const TAKEN: u32 = u32::MAX;
/// The start of a piece that has left by its exit, where another piece now stands. No position has this cell.
pub const LEFT: u32 = u32::MAX - 1;

/// How a start writes one of the two.
pub(super) fn word(start: u32) -> &'static str {
    if start == TAKEN { "taken" } else { "left" }
}

/// The key of the first rule that needs a bounded grid, and where that rule stands.
pub(super) fn first_key(setup: &Setup) -> Option<Stated<&'static str>> {
    const KEYS: [(Feature, &str); 4] = [
        (Feature::Pushes, "`push`"),
        (Feature::Captures, "`capture`"),
        (Feature::Chains, "`chain`"),
        (Feature::ShortRides, "`at_most`"),
    ];
    const ANY: Features = features![..Features::EFFECTS, ShortRides];
    let by_label = setup.label_rules.iter().map(|((_, rule), origin)| (rule, *origin));
    let mut rules = setup.rule.iter().map(|(rule, origin)| (rule, *origin)).chain(by_label);
    let (rule, origin): (&Rule, Origin) = rules.find(|(rule, _)| rule.features().0 & ANY.0 != 0)?;
    KEYS.into_iter().find(|(feature, _)| rule.features().has(*feature)).map(|(_, key)| (key, origin))
}

pub(super) fn refuse_without_meaning(setup: &Setup, setting: &Setting) -> Result<(), Error> {
    let Some((key, origin)) = first_key(setup) else { return Ok(()) };
    if setting.labels.iter().any(|label| label.shape.is_some()) {
        Err(Error::at(origin, format!("{key} has no meaning with `blocks` of several cells")))
    } else if setup.no_attack && setting.has_captures() {
        Err(Error::at(origin, "`capture` has no meaning with `no_attack`"))
    } else {
        Ok(())
    }
}

/// The start of a piece that is off the board, if `cell` is such a word and the puzzle has a use for it.
///
/// A game may come to depend on such a piece: the goal may need it, or its rule be the last that pushes or captures.
pub(super) fn start_off_board(puzzle: &Finite, label: u32, cell: &Cell, origin: Origin) -> Result<Option<u32>, Error> {
    let Cell::Name(name) = cell else { return Ok(None) };
    let label = &puzzle.setting.labels[label as usize];
    match [TAKEN, LEFT].into_iter().find(|&start| word(start) == &**name) {
        Some(TAKEN) if puzzle.setting.has_captures() => Ok(Some(TAKEN)),
        Some(LEFT) if puzzle.setting.has_effects() && label.exit.is_some() => Ok(Some(LEFT)),
        Some(LEFT) if puzzle.setting.has_effects() => {
            Err(Error::at(origin, format!("{} cannot have left, since it has no `exit`", quoted(&label.name))))
        }
        _ => Ok(None),
    }
}
