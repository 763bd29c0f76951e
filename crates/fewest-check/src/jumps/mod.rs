//! Tests the evidence about equal pieces that jump. Each argument is tried on every step and jump that the rule has.

mod game;
mod search;
mod walk;

use fewest_base::budget::Budget;
use fewest_model::answer::evidence::jumps::Jumping;
use fewest_model::puzzle::{Cell, Finite};

use super::finding::{Doubt, Proof, require};
use game::{Game, Goal, Set, index, members};
pub(super) use search::search;

/// A goal that no argument rules out as a whole is taken position by position, up to so many.
const MOST_POSITIONS: usize = 1 << 17;

/// By cell. No sum of them overflows.
type Weights = [i128; Set::BITS as usize];

pub(super) fn confirm(puzzle: &Finite, evidence: &Jumping, budget: &Budget) -> Result<Proof, Doubt> {
    let why = "its reason is one for equal pieces that jump, on at most 128 cells";
    let game = &Game::of(puzzle).ok_or_else(|| Doubt::False(why.to_owned()))?;
    match evidence {
        Jumping::PositionClass { sets } => rule_out(game, sets, &[], budget),
        Jumping::Pagoda { functions, sets } => rule_out(game, sets, functions, budget),
        Jumping::NoSurvivor => rule_out(game, &[], &[], budget),
        Jumping::Regions { regions, opened } => by_regions(game, regions, *opened),
        Jumping::Captures { pieces } => {
            let found = game.single_captures().ok_or_else(|| Doubt::False("a move may capture several".to_owned()))?;
            require(found >= *pieces, || format!("only {found} pieces must be captured, not {pieces}"))?;
            Ok(Proof::Bound(found.into()))
        }
    }
}

fn rule_out(
    game: &Game<'_>,
    sets: &[Vec<Cell>],
    functions: &[Vec<(Cell, i64)>],
    budget: &Budget,
) -> Result<Proof, Doubt> {
    let _memory = budget.reserve(functions.len() * size_of::<Weights>())?;
    let sets = sets.iter().map(|cells| parity_set(game, cells, budget)).collect::<Result<Vec<_>, _>>()?;
    let functions = functions.iter().map(|weights| pagoda(game, weights, budget)).collect::<Result<Vec<_>, _>>()?;
    let is_ruled_out = |goal: &Goal| {
        budget.ticker().spend(1 + sets.len() / 8 + 8 * functions.len())?;
        let differs = |set: &Set| set & goal.loose == 0 && (set & (goal.fixed ^ game.start)).count_ones() % 2 == 1;
        let is_heavier = |weights: &Weights| least_weight(weights, goal) > weight(weights, game.start);
        Ok::<bool, Doubt>(sets.iter().any(differs) || functions.iter().any(is_heavier))
    };
    for goal in &game.goals {
        if is_ruled_out(goal)? {
            continue;
        }
        let why = "its evidence does not rule out a goal as a whole, and that has too many positions to try";
        for position in goal.positions(MOST_POSITIONS).ok_or_else(|| Doubt::Unchecked(why.to_owned()))? {
            require(is_ruled_out(&Goal::exactly(position))?, || {
                "its evidence does not rule out every position that meets the goal".to_owned()
            })?;
        }
    }
    Ok(Proof::Impossible)
}

fn parity_set(game: &Game<'_>, cells: &[Cell], budget: &Budget) -> Result<Set, Doubt> {
    budget.ticker().spend(game.hops.len())?;
    let set = game.find_all(cells)?;
    match game.hops.iter().find(|hop| (hop.changed() & set).count_ones() % 2 == 1) {
        Some(hop) => Err(Doubt::False(format!("{} changes an odd number of a set's cells", game.name(hop)))),
        None => Ok(set),
    }
}

fn pagoda(game: &Game<'_>, stated: &[(Cell, i64)], budget: &Budget) -> Result<Weights, Doubt> {
    budget.ticker().spend(game.hops.len())?;
    let mut weights = [0; _];
    for (cell, weight) in stated {
        weights[index(game.find(cell)?)] = i128::from(*weight);
    }
    match game.hops.iter().find(|hop| weight(&weights, hop.to) > weight(&weights, hop.from | hop.taken)) {
        Some(hop) => Err(Doubt::False(format!("{} makes the pieces weigh more", game.name(hop)))),
        None => Ok(weights),
    }
}

fn weight(weights: &Weights, position: Set) -> i128 {
    members(position).map(|cell| weights[index(cell)]).sum()
}

fn least_weight(weights: &Weights, goal: &Goal) -> i128 {
    let mut loose: Vec<i128> = members(goal.loose).map(|cell| weights[index(cell)]).collect();
    loose.sort_unstable();
    let negative = loose.partition_point(|&weight| weight < 0) as u32;
    weight(weights, goal.fixed) + loose[..negative.clamp(goal.fewest, goal.most) as usize].iter().sum::<i128>()
}

/// Nothing lands in a full region, so only a move that begins in it can change it.
fn by_regions(game: &Game<'_>, stated: &[Vec<Cell>], opened: u64) -> Result<Proof, Doubt> {
    let mut regions = Vec::new();
    let mut free = game.start;
    for cells in stated {
        let region = game.find_all(cells)?;
        require(region != 0 && region & !free == 0, || "its regions are not disjoint and full".to_owned())?;
        if let Some(hop) = game.jump_into(region) {
            return Err(Doubt::False(format!("{} opens a region from outside", game.name(hop))));
        }
        free ^= region;
        regions.push(region);
    }
    let found = regions.len() as u64 - u64::from(game.most_filled(&regions));
    require(found >= opened, || format!("only {found} of its regions must be opened, not {opened}"))?;
    Ok(Proof::Bound(found.into()))
}
