//! Where only pushes count, a search may wander between them. This finds the fewest moves that make the same pushes.

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::Position;
use fewest_model::puzzle::{Action, Finite, Step};
use rustc_hash::FxHashSet;

/// Several walkers multiply the positions. Beyond so many, each push is taken by the first walk that comes to it.
const MOST_POSITIONS: usize = 1 << 15;
/// Beyond so many even then, the plan stays as it is.
const MOST_IN_A_HURRY: usize = 1 << 17;

/// A position after so many of the pushes, with the move that led to it.
struct Node {
    position: Position<u32>,
    pushes: usize,
    last: Option<(usize, Action)>,
}

pub(super) fn shortened(puzzle: &Finite, plan: Vec<Action>) -> Vec<Action> {
    let is_push = |action: &&Action| action.effects.as_ref().is_some_and(|effects| !effects.pushes.is_empty());
    let pushes: Vec<&Action> = plan.iter().filter(is_push).collect();
    let found = fewest_moves(puzzle, &pushes, false).or_else(|| fewest_moves(puzzle, &pushes, true));
    found.filter(|shorter| shorter.len() < plan.len()).unwrap_or(plan)
}

/// By breadth-first search. If it `hurries`, it forgets all other positions as soon as one push is made.
fn fewest_moves(puzzle: &Finite, pushes: &[&Action], hurries: bool) -> Option<Vec<Action>> {
    let start = Position::start(puzzle);
    let mut seen = FxHashSet::from_iter([(0, start.state(puzzle))]);
    let mut nodes = vec![Node { position: start, pushes: 0, last: None }];
    let most_positions = if hurries { MOST_IN_A_HURRY } else { MOST_POSITIONS };
    let mut most_pushes = 0;
    let mut number = 0;
    while nodes.get(number)?.pushes < pushes.len() || nodes[number].position.misplaced(puzzle) > 0 {
        let made = nodes[number].pushes;
        let mut position = nodes[number].position.clone();
        let movers = if hurries && made < most_pushes { &[][..] } else { &puzzle.pieces };
        for (piece, label) in movers.iter().map(|piece| piece.label).enumerate() {
            let from = position.cells()[piece];
            let listed = position.for_each_action(puzzle, piece, &Budget::unlimited(), |next, &to, effects, price| {
                let action = Action::new(Step { label, from, to }, effects);
                let is_allowed = price == 0 || pushes.get(made) == Some(&&action);
                let made = made + price as usize;
                if is_allowed && seen.insert((made, next.state(puzzle))) {
                    most_pushes = most_pushes.max(made);
                    nodes.push(Node { position: next.clone(), pushes: made, last: Some((number, action)) });
                }
                Ok::<(), Stop>(())
            });
            listed.ok().filter(|_| nodes.len() <= most_positions)?;
        }
        number += 1;
    }
    let moves = std::iter::successors(nodes[number].last.as_ref(), |(before, _)| nodes[*before].last.as_ref());
    let mut actions: Vec<Action> = moves.map(|(_, action)| action.clone()).collect();
    actions.reverse();
    Some(actions)
}
