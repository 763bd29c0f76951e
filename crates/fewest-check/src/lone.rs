//! One piece's distance, derived again without the solver's formulas.

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::answer::evidence::fleet::Prices;
use fewest_model::answer::evidence::lone::{Invariant, Lone};
use fewest_model::plain::{self, Outcome};
use fewest_model::puzzle::{Count, Finite, FiniteBoard, Label, Named, Open, Piece, Point, Setting, Space, Target};
use rustc_hash::FxHashMap;

use super::finding::{Doubt, Proof, require};
use super::{order, stride};

/// A knight's trip is searched if its bound is at most this.
const LONGEST_SEARCHED_TRIP: i64 = 6;

pub(super) fn confirm_open(puzzle: &Open, evidence: &Lone, budget: &Budget) -> Result<Proof, Doubt> {
    match evidence {
        Lone::Formula { rule, .. } => {
            let has_rule = puzzle.setting.rules.iter().any(|other| other.name() == Some(*rule));
            require(has_rule, || format!("no piece moves by the rule `{}`", rule.word()))?;
            sum_of_distances(puzzle, budget)
        }
        Lone::Drift { piece, a, b } => stride::drift(puzzle, piece, *a, *b),
        Lone::Stride(evidence) => stride::confirm(puzzle, evidence, budget),
        Lone::FormulaSum { sidesteps, prices } => {
            let found = order::sidesteps(puzzle, budget)?;
            require(found >= *sidesteps, || format!("the pieces need {found} sidesteps, not {sidesteps}"))?;
            sum_with_sidesteps(puzzle, found, prices, budget)
        }
        Lone::Order { pieces } => order::confirm(puzzle, pieces),
        Lone::Invariant(invariant) => confirm_invariant(puzzle, invariant),
        Lone::Flood { .. } | Lone::Enclosed { .. } => Err(Doubt::False("a flood needs a finite board".to_owned())),
    }
}

pub(super) fn confirm_finite(puzzle: &Finite, evidence: &Lone, budget: &Budget) -> Result<Proof, Doubt> {
    require(puzzle.pieces.len() == 1, || "its evidence is about a puzzle of one piece".to_owned())?;
    let (distance, reached) = flood(puzzle, budget)?;
    let holds = match evidence {
        Lone::Flood { distance: stated } => distance == Some(*stated),
        Lone::Enclosed { piece, cells } => {
            distance.is_none() && *cells == reached && puzzle.board.find(piece) == Ok(puzzle.pieces[0].start)
        }
        _ => return Err(Doubt::Unchecked("a formula holds only for a board without walls".to_owned())),
    };
    require(holds, || match distance {
        Some(distance) => format!("the piece reaches its goal in {distance}, which is not what the evidence says"),
        None => format!("the piece reaches {reached} cells and no goal, which is not what the evidence says"),
    })?;
    Ok(proof(&puzzle.setting, distance.map(Int::from)))
}

/// What one piece's flood proves, for an answer that brings no evidence.
pub(super) fn derive_finite(puzzle: &Finite, budget: &Budget) -> Result<Proof, Doubt> {
    let (distance, _) = flood(puzzle, budget)?;
    Ok(proof(&puzzle.setting, distance.map(Int::from)))
}

fn proof(setting: &Setting, moves: Option<Int>) -> Proof {
    moves.map_or(Proof::Impossible, |moves| {
        Proof::Bound(if setting.count.is_per_move() { moves } else { moves.min(Int::ONE) })
    })
}

/// The only piece's distance to its goal, and the cells reached by then.
fn flood(puzzle: &Finite, budget: &Budget) -> Result<(Option<u64>, u64), Doubt> {
    let piece = &puzzle.pieces[0];
    let slots = puzzle.board.slots();
    let motions = puzzle.setting.rule(0).motions();
    let slides = motions.iter().filter(|motion| motion.gait.slides()).count();
    let _memory = budget.reserve(slots * (1 + slides))?;
    // A slide that enters a cell where it has been before would only find what it found then.
    let mut seen = vec![false; slots];
    let mut slid = vec![vec![false; slots]; slides];
    let mut layer = vec![piece.start];
    let mut reached = 1;
    let mut ticker = budget.ticker();
    seen[piece.start as usize] = true;
    for distance in 0.. {
        if layer.is_empty() {
            return Ok((None, reached));
        } else if layer.iter().any(|cell| piece.goal.admits(cell)) {
            return Ok((Some(distance), reached));
        }
        for from in std::mem::take(&mut layer) {
            ticker.tick()?;
            let mut land = |to: u32| {
                if !seen[to as usize] {
                    seen[to as usize] = true;
                    layer.push(to);
                }
            };
            let grid = match &puzzle.board {
                FiniteBoard::Grid(grid) => grid,
                FiniteBoard::Network(network) => {
                    network.graph.adjacent(from).iter().copied().for_each(land);
                    continue;
                }
            };
            let leaps = motions.iter().filter(|motion| motion.gait.leaps());
            leaps.filter_map(|motion| grid.shift(from, motion.dx, motion.dy)).for_each(&mut land);
            for (motion, slid) in motions.iter().filter(|motion| motion.gait.slides()).zip(&mut slid) {
                let mut cell = from;
                while let Some(next) = grid.shift(cell, motion.dx, motion.dy).filter(|&next| !slid[next as usize]) {
                    cell = next;
                    slid[next as usize] = true;
                    if motion.gait.rides() || grid.shift(cell, motion.dx, motion.dy).is_none() {
                        land(cell);
                    }
                }
            }
        }
        reached += layer.len() as u64;
    }
    unreachable!("a layer is empty before the distances run out")
}

/// Other pieces only take moves away from a leaper or a rider, so each needs what it would need alone.
pub(super) fn sum_of_distances(puzzle: &Open, budget: &Budget) -> Result<Proof, Doubt> {
    sum_with_sidesteps(puzzle, order::sidesteps(puzzle, budget)?, &[], budget)
}

/// No two pieces end on one cell, so a label's pieces together pay no more than all its prices.
fn sum_with_sidesteps(puzzle: &Open, sidesteps: u64, prices: &[Prices], budget: &Budget) -> Result<Proof, Doubt> {
    let mut sum = Int::from(2 * sidesteps);
    for label in &puzzle.setting.labels {
        let pieces = &puzzle.pieces[label.pieces.clone()];
        let Some(goals) = Piece::goals_of(pieces) else { continue };
        let mut price_of = FxHashMap::default();
        for (cell, price) in prices.iter().filter(|list| list.labels.contains(&label.name)).flat_map(|list| &list.cells)
        {
            require(*price >= 0, || "a price is negative".to_owned())?;
            price_of.insert(puzzle.space.find(cell).map_err(Doubt::False)?, *price);
            sum = sum - *price;
        }
        for piece in pieces {
            let destination = order::destination(puzzle, piece);
            let mut nearest: Option<Int> = None;
            for goal in if destination.is_some() { destination.as_slice() } else { &goals } {
                budget.check()?;
                let Some(moves) = least_moves(puzzle, piece, goal, budget)? else { continue };
                let priced = moves + price_of.get(*goal).copied().unwrap_or(0);
                if nearest.as_ref().is_none_or(|nearest| priced < *nearest) {
                    nearest = Some(priced);
                }
            }
            let Some(nearest) = nearest else { return Ok(Proof::Impossible) };
            sum = sum + nearest;
        }
    }
    Ok(proof(&puzzle.setting, Some(sum)))
}

/// A number of moves that the piece needs on the empty board, or `None` if it can never get there.
fn least_moves(puzzle: &Open, piece: &Piece<Point>, goal: &Point, budget: &Budget) -> Result<Option<Int>, Doubt> {
    let start = &piece.start;
    let (dx, dy) = ((&goal.x - &start.x).abs(), (&goal.y - &start.y).abs());
    let (width, height) = match &puzzle.space {
        Space::Rectangle { width, height } => (Some(width), Some(height)),
        Space::Line => (None, Some(&Int::ONE)),
        Space::Plane => (None, None),
    };
    let is = |size: Option<&Int>, value: i64| size.is_some_and(|size| *size == value);
    let changed = i64::from(dx != 0) + i64::from(dy != 0);
    Ok(match puzzle.setting.rule(piece.label).name() {
        _ if changed == 0 => Some(Int::ZERO),
        Some(Named::Step) => Some(dx + dy),
        Some(Named::King) => Some(dx.max(dy)),
        Some(Named::Queen) if dx == dy => Some(Int::ONE),
        Some(Named::Rook | Named::Queen) => Some(changed.into()),
        Some(Named::Bishop | Named::Knight) if is(width, 1) || is(height, 1) => None,
        Some(Named::Bishop) if (&dx + &dy).is_odd() => None,
        Some(Named::Bishop) if dx == dy => Some(Int::ONE),
        Some(Named::Bishop) => {
            let across = height.map(|height| strokes(&dx, &start.y, &goal.y, height));
            let down = width.map(|width| strokes(&dy, &start.x, &goal.x, width));
            across.into_iter().chain(down).chain([2.into()]).max()
        }
        // Two wide, every leap goes 2 along and changes sides.
        Some(Named::Knight) if is(height, 2) => (&dx + &dy * 2).div_exact(&4.into()).and(dx.div_exact(&2.into())),
        Some(Named::Knight) if is(width, 2) => (&dy + &dx * 2).div_exact(&4.into()).and(dy.div_exact(&2.into())),
        Some(Named::Knight) => {
            let least = (&dx).max(&dy).div_ceil(&2.into()).max((&dx + &dy).div_ceil(&3.into()));
            let least = if (&least + dx + dy).is_odd() { least + 1 } else { least };
            if least > LONGEST_SEARCHED_TRIP { Some(least) } else { search_alone(puzzle, piece, goal, budget)? }
        }
        _ => Some(Int::ZERO),
    })
}

/// The fewest strokes that cover `along` in all, going to and fro between the edges of a side of `size` cells.
///
/// Unfolded at the edges, such a path is a straight line to an image of `to`, and each edge that it crosses is a turn.
fn strokes(along: &Int, from: &Int, to: &Int, size: &Int) -> Int {
    let span = size - 1;
    let period = &span * 2;
    let going_up = |from: Int, to: Int| {
        let image = |image: Int| &image + (&from + along - &image).div_ceil(&period) * &period;
        let end = image(to.clone()).min(image(-to));
        end.div_ceil(&span) - from.div_floor(&span)
    };
    going_up(from.clone(), to.clone()).min(going_up(&span - from, &span - to))
}

/// Corners and narrow boards lengthen a knight's short trips, and those are quick to search.
fn search_alone(puzzle: &Open, piece: &Piece<Point>, goal: &Point, budget: &Budget) -> Result<Option<Int>, Doubt> {
    let label = Label { pieces: 0..1, ..puzzle.setting.labels[piece.label as usize].clone() };
    let setting = Setting {
        title: None,
        map_name: None,
        labels: vec![label],
        label_numbers: Default::default(),
        rules: puzzle.setting.rules.clone(),
        count: Count::Moves,
        alternate: Vec::new(),
        no_attack: false,
        has_goal: true,
        blocks: false,
        has_alike: false,
        open_run: None,
        quotas: Vec::new(),
        spacing: None,
        came_from: Default::default(),
    };
    let pieces = [Piece { label: 0, start: piece.start.clone(), goal: Target::At(goal.clone()) }].into();
    let alone = Open { setting: setting.into(), space: puzzle.space.clone(), pieces, choices: Vec::new() };
    match plain::shortest(&alone, u64::MAX, budget) {
        Outcome::Found { cost: moves, .. } | Outcome::Unfinished { bound: moves, stop: None } => Ok(Some(moves.into())),
        Outcome::Unfinished { stop: Some(stop), .. } => Err(stop.into()),
        Outcome::Exhausted { .. } => Ok(None),
    }
}

fn confirm_invariant(puzzle: &Open, Invariant { piece, a, b, modulus }: &Invariant) -> Result<Proof, Doubt> {
    let start = puzzle.space.find(piece).map_err(Doubt::False)?;
    let found = puzzle.pieces.iter().find(|piece| piece.start == start);
    let label = found.ok_or_else(|| Doubt::False(format!("no piece starts on {piece}")))?.label;
    let is_kept = |offset: Point| {
        let change = offset.x * a + offset.y * b;
        change == 0 || change.div_exact(modulus).is_some()
    };
    for motion in
        puzzle.setting.rule(label).motions().iter().filter(|motion| puzzle.space != Space::Line || motion.dy == 0)
    {
        let length = if motion.gait.hurdles() { 2 } else { 1 };
        require(is_kept(Point::new(motion.dx, motion.dy).times(&length.into())), || {
            "a move changes the invariant".to_owned()
        })?;
    }
    let goals = Piece::goals_of(&puzzle.pieces[puzzle.setting.labels[label as usize].pieces.clone()]);
    let all_differ = goals.is_some_and(|goals| goals.iter().all(|goal| !is_kept(goal.minus(&start))));
    require(all_differ, || "the piece has a goal that keeps the invariant".to_owned())?;
    Ok(Proof::Impossible)
}
