//! Validates `alike`, and puts interchangeable blocks side by side, as classes.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::piece::sort_targets;
use super::{Choice, Finite, Label, Setup, Target};

/// `choices` are the puzzle's goals, of which there may be up to `most`. Each block has the number of its label.
pub(super) fn form(
    setup: &Setup,
    puzzle: &mut Finite,
    choices: &mut Vec<Choice<u32>>,
    most: usize,
    budget: &Budget,
) -> Result<(), Error> {
    let labels = &puzzle.setting.labels;
    let sees_sides = puzzle.setting.sees_sides();
    let play = |block: usize| (labels[block].mobility(), sees_sides.then_some(labels[block].side));
    // The first block of each block's class.
    let mut firsts: Vec<Option<usize>> = vec![None; labels.len()];
    for set in sets(setup, labels)? {
        let has_one_zone = |choice: &Choice<u32>| {
            let loose: Vec<_> =
                set.iter().map(|&block| &choice.targets[block]).filter(|target| target.fixed().is_none()).collect();
            loose.windows(2).all(|pair| pair[0] == pair[1])
        };
        if set.iter().all(|&block| play(block) == play(set[0])) && choices.iter().all(has_one_zone) {
            // Without a fixed target they are in one class anyway, perhaps with others.
            let is_drawn =
                choices.iter().any(|choice| set.iter().any(|&block| choice.targets[block].fixed().is_some()));
            set.iter().for_each(|&block| firsts[block] = is_drawn.then_some(set[0]));
        } else if !permute(&set, choices, most, budget)? {
            let origin = setup
                .alike
                .iter()
                .flatten()
                .find(|&&(label, _)| label as usize == set[0])
                .and_then(|&(_, origin)| origin);
            let why = "these `alike` blocks differ in play or in `any_of`, and have too many ways to share their goals";
            return Err(Error::at(origin, why));
        }
    }
    let has_alike = firsts.iter().any(Option::is_some);
    // A quota counts by label.
    let has_quotas = choices.iter().any(|choice| !choice.quotas.is_empty());
    let mut roles = FxHashMap::default();
    for (block, first) in firsts.iter_mut().enumerate().filter(|(_, first)| first.is_none()) {
        let targets: Vec<&Target<u32>> = choices.iter().map(|choice| &choice.targets[block]).collect();
        let is_loose = targets.iter().all(|target| target.fixed().is_none()) && !has_quotas;
        *first = Some(if is_loose { *roles.entry((play(block), targets)).or_insert(block) } else { block });
    }

    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by_key(|&block| firsts[block]);
    let label = |(place, &block): (usize, &usize)| {
        let joins_class = place > 0 && firsts[order[place - 1]] == firsts[block];
        Label { joins_class, pieces: place..place + 1, ..labels[block].clone() }
    };
    let labels: Vec<Label> = order.iter().enumerate().map(label).collect();
    let setting = Arc::make_mut(&mut puzzle.setting);
    setting.label_numbers = labels.iter().map(|label| label.name.clone()).zip(0..).collect();
    setting.labels = labels;
    setting.has_alike = has_alike;
    let starts: Vec<u32> = order.iter().map(|&block| puzzle.pieces[block].start).collect();
    puzzle.pieces.iter_mut().zip(starts).for_each(|(piece, start)| piece.start = start);
    for choice in choices {
        choice.targets = order.iter().map(|&block| choice.targets[block].clone()).collect();
        setting.classes().for_each(|class| sort_targets(&mut choice.targets[class]));
    }
    Ok(())
}

/// The lists of `alike` that have two blocks or more, each sorted.
fn sets(setup: &Setup, labels: &[Label]) -> Result<Vec<Vec<usize>>, Error> {
    let mut named = FxHashSet::default();
    for (list, &(number, origin)) in setup.alike.iter().flat_map(|list| list.iter().map(move |stated| (list, stated))) {
        let label = &labels[number as usize];
        let first = &labels[list[0].0 as usize];
        let name = quoted(&label.name);
        let other = quoted(&first.name);
        let message = match () {
            () if !named.insert(number) => format!("`alike` names {name} twice"),
            () if label.shape != first.shape => format!("{other} and {name} cannot be `alike`: their shapes differ"),
            () if label.exit != first.exit => format!("{other} and {name} cannot be `alike`: their exits differ"),
            () => continue,
        };
        return Err(Error::at(origin, message));
    }
    let mut sets: Vec<Vec<usize>> =
        setup.alike.iter().map(|list| list.iter().map(|&(label, _)| label as usize).collect()).collect();
    sets.iter_mut().for_each(|set| set.sort_unstable());
    sets.retain(|set| set.len() > 1);
    Ok(sets)
}

/// Blocks that form no class get a goal for each way to share their targets. False if those are more than `most`.
fn permute(set: &[usize], choices: &mut Vec<Choice<u32>>, most: usize, budget: &Budget) -> Result<bool, Stop> {
    if choices.iter().any(|choice| ways(set, choice) > most as f64 + 0.5) {
        return Ok(false);
    }
    let (mut known, mut done): (FxHashSet<_>, _) = (choices.iter().cloned().collect(), 0);
    let mut ticker = budget.ticker();
    let mut memory = budget.reserve(0)?;
    while done < choices.len() && choices.len() <= most {
        for pair in set.windows(2) {
            if choices[done].targets[pair[0]] == choices[done].targets[pair[1]] {
                continue;
            }
            let mut other = choices[done].clone();
            ticker.spend(other.targets.len())?;
            other.targets.swap(pair[0], pair[1]);
            if known.insert(other.clone()) {
                memory.grow(2 * size_of_val(other.targets.as_slice()))?;
                choices.push(other);
            }
        }
        done += 1;
    }
    Ok(choices.len() <= most)
}

/// The number of different orders of these blocks' targets: a multinomial coefficient.
fn ways(set: &[usize], choice: &Choice<u32>) -> f64 {
    let mut seen = FxHashMap::<_, f64>::default();
    let mut ways = 1.0;
    for (&block, placed) in set.iter().zip(1u32..) {
        let same = seen.entry(&choice.targets[block]).or_default();
        *same += 1.0;
        ways *= f64::from(placed) / *same;
    }
    ways
}
