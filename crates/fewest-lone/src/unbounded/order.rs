//! Pieces that cannot pass each other in a row or a column keep their order while they stay in it.

use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::puzzle::{Motion, Open, Point, Rule, Space};
use fewest_portfolio::Incumbent;

/// By piece: its goal, where the board is a single row or column and the order within its label leaves no choice.
pub(super) fn destinations(puzzle: &Open) -> Vec<Option<&Point>> {
    let mut destinations = vec![None; puzzle.pieces.len()];
    for (label, entry) in (0..).zip(&puzzle.setting.labels) {
        let pieces = &puzzle.pieces[entry.pieces.clone()];
        if stays_in_file(&puzzle.space, puzzle.setting.rule(label))
            && pieces.iter().all(|piece| piece.goal.fixed().is_some())
        {
            let mut in_order: Vec<usize> = entry.pieces.clone().collect();
            in_order.sort_unstable_by_key(|&piece| &puzzle.pieces[piece].start);
            // A label's fixed goals are sorted.
            for (piece, ranked) in in_order.into_iter().zip(pieces) {
                destinations[piece] = ranked.goal.fixed();
            }
        }
    }
    destinations
}

fn stays_in_file(space: &Space, rule: &Rule) -> bool {
    let along_and_across: fn(&Motion) -> (i32, i32) = match space {
        Space::Line => |motion| (motion.dx, motion.dy),
        Space::Rectangle { height, .. } if *height == 1 => |motion| (motion.dx, motion.dy),
        Space::Rectangle { width, .. } if *width == 1 => |motion| (motion.dy, motion.dx),
        _ => return false,
    };
    rule.motions().iter().all(|motion| {
        let (along, across) = along_and_across(motion);
        across != 0 || (along.abs() == 1 && !motion.gait.hurdles())
    })
}

/// Proves the puzzle impossible if two pieces with destinations would have to pass.
pub(super) fn refute(puzzle: &Open, incumbent: &mut Incumbent) {
    let trips = puzzle.pieces.iter().zip(destinations(puzzle));
    let mut trips: Vec<_> = trips.filter_map(|(piece, goal)| Some((&piece.start, goal?))).collect();
    trips.sort_unstable();
    if let Some([(one, _), (other, _)]) = trips.array_windows().find(|[(_, goal), (_, next_goal)]| goal > next_goal) {
        let pieces = [one, other].map(|start| puzzle.space.name(start));
        incumbent.prove_impossible("lone", Lone::Order { pieces: pieces.into() });
    }
}

/// How often one of these `step` pieces or rooks, each with its start and its only goal, must leave its row or column.
///
/// Those that never leave a line keep their order in it, so all but a longest rising sequence step out and back.
pub(super) fn sidesteps(trips: &[(&Point, &Point)]) -> u64 {
    let in_lines = |line: fn(&Point) -> &Int| {
        let mut in_line: Vec<_> = trips.iter().filter(|(start, goal)| line(start) == line(goal)).collect();
        in_line.sort_unstable_by_key(|(start, _)| (line(start), start));
        let leaving = |together: &[&(&Point, &Point)]| {
            // The least last goal of a rising sequence of each length.
            let mut lasts: Vec<&Point> = Vec::new();
            for &&(_, goal) in together {
                match lasts.partition_point(|&last| last < goal) {
                    length if length == lasts.len() => lasts.push(goal),
                    length => lasts[length] = goal,
                }
            }
            (together.len() - lasts.len()) as u64
        };
        in_line.chunk_by(|(one, _), (other, _)| line(one) == line(other)).map(leaving).sum::<u64>()
    };
    in_lines(|point| &point.y) + in_lines(|point| &point.x)
}
