//! Random puzzles with blocks, cars, thin walls, exits and several goals.

use fastrand::Rng;
use fewest_model::puzzle::{Board, Cell, Count, Direction, Goal, Named, Puzzle, Rule, Setup};

use super::{random_board, random_rule, with_lanes};

type Place = (i64, i64);

const LABELS: [&str; 12] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
const SHAPES: [&[Place]; 7] = [
    &[(0, 0)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (0, 1), (1, 1)],
    &[(0, 0), (-1, 1), (0, 1)],
    &[(0, 0), (2, 0)],
    &[(0, 0), (1, 0), (2, 0)],
];

/// Any mix of those features with the other rules, counts and conditions, which brute force settles at once.
pub fn random_toy(rng: &mut Rng) -> Puzzle {
    std::iter::repeat_with(|| if rng.bool() { with_blocks(rng) } else { without_blocks(rng) })
        .find_map(|setup| setup?.build().ok())
        .unwrap()
}

/// Cars in both directions, of which the first must reach the end of its lane.
pub fn random_cars(rng: &mut Rng) -> Puzzle {
    let attempt = |rng: &mut Rng| {
        let (width, height) = rng.choice([(4, 4), (5, 4), (4, 5), (5, 5)])?;
        let (mut setup, cells) = rectangle(width, height, 4, rng)?;
        let shapes: Vec<&[Place]> = (0..rng.usize(3..=7)).map(|_| SHAPES[[1, 2, 1, 2, 2, 6][rng.usize(..6)]]).collect();
        let bodies = place_all(&shapes, &cells, rng)?;
        put(&mut setup, &bodies, |setup, label, cell| _ = setup.start(label, cell));
        for (label, body) in LABELS.iter().zip(&bodies).take(rng.usize(1..=2)) {
            let last = body[body.len() - 1];
            let (dx, dy) = if last.1 == body[0].1 { (width - 1 - last.0, 0) } else { (0, height - 1 - last.1) };
            for &(x, y) in body.iter() {
                setup.goal(label, Goal::At((x + dx, y + dy).into()));
            }
        }
        setup.blocks(true).rule(Named::Car.into()).goal("*", Goal::AllFree).count(Count::ALL[rng.usize(..2)]);
        if rng.u8(..4) == 0 {
            setup.rule_for(LABELS[shapes.len() - 1], Named::Step.into());
        }
        setup.build().ok()
    };
    std::iter::repeat_with(|| attempt(rng)).flatten().next().unwrap()
}

/// One glider with a goal, and helpers that may end anywhere.
pub fn random_gliders(rng: &mut Rng) -> Puzzle {
    let attempt = |rng: &mut Rng| {
        let (width, height) = rng.choice([(4, 4), (5, 3), (3, 6), (5, 5)])?;
        let (mut setup, mut cells) = rectangle(width, height, 8, rng)?;
        add_walls(&mut setup, &cells, rng);
        let targets = rng.usize(1..=2);
        setup.goal("a", Goal::AnyOf(rng.choose_multiple(cells.iter().map(|&cell| cell.into()), targets)));
        rng.shuffle(&mut cells);
        for (label, &cell) in ["a", "b", "c", "b", "d"].into_iter().zip(&cells).take(rng.usize(2..=5)) {
            setup.start(label, cell);
        }
        setup.rule(Named::Glide.into()).goal("*", Goal::AllFree);
        setup.build().ok()
    };
    std::iter::repeat_with(|| attempt(rng)).flatten().next().unwrap()
}

/// With so many in a hundred cells made walls.
fn rectangle(width: i64, height: i64, walls: u8, rng: &mut Rng) -> Option<(Setup, Vec<Place>)> {
    let cells: Vec<Place> =
        (0..width * height).map(|at| (at % width, at / width)).filter(|_| rng.u8(..100) >= walls).collect();
    let board = Board::grid(width as usize, height as usize, |x, y| cells.contains(&(x as i64, y as i64)));
    Some((Setup::new(board.ok()?), cells))
}

fn add_walls(setup: &mut Setup, cells: &[Place], rng: &mut Rng) {
    let pairs = cells.iter().flat_map(|&(x, y)| [(x + 1, y), (x, y + 1)].map(|next| ((x, y), next)));
    pairs
        .filter(|pair| cells.contains(&pair.1) && rng.u8(..9) == 0)
        .for_each(|(one, other)| _ = setup.wall(one, other));
}

/// The cells of each shape, where none overlaps another.
fn place_all(shapes: &[&[Place]], cells: &[Place], rng: &mut Rng) -> Option<Vec<Vec<Place>>> {
    let mut free = cells.to_vec();
    let place = |shape: &&[Place]| {
        rng.shuffle(&mut free);
        let mut bodies = free.iter().map(|&(x, y)| shape.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>());
        let body = bodies.find(|body| body.iter().all(|cell| free.contains(cell)))?;
        free.retain(|cell| !body.contains(cell));
        Some(body)
    };
    shapes.iter().map(place).collect()
}

fn put(setup: &mut Setup, bodies: &[Vec<Place>], add: impl Fn(&mut Setup, &str, Cell)) {
    LABELS.iter().zip(bodies).for_each(|(label, body)| body.iter().for_each(|&cell| add(setup, label, cell.into())));
}

fn block_rule(rng: &mut Rng) -> Rule {
    let rule: Rule = match rng.u8(..10) {
        0..=3 => Named::Step.into(),
        4..=6 => Named::Rook.into(),
        7 => Named::Glide.into(),
        8 => Rule::glide_to_piece(0, 1).unwrap().or(&Rule::leap(0, 1).unwrap().toward(&[Direction::Left]).unwrap()),
        _ => Named::Car.into(),
    };
    if rng.u8(..12) == 0 { rule.toward(&[Direction::Right, Direction::Up, Direction::Down]).unwrap() } else { rule }
}

fn with_blocks(rng: &mut Rng) -> Option<Setup> {
    let (width, height) = rng.choice([(6, 1), (3, 3), (4, 2), (4, 3), (3, 4), (4, 3), (4, 4)])?;
    let (mut setup, cells) = rectangle(width, height, rng.choice([0, 0, 12])?, rng)?;
    let kinds = rng.choose_multiple(SHAPES, 3);
    let shapes: Vec<&[Place]> = (0..rng.usize(1..=if cells.len() > 12 { 3 } else { 4 }))
        .map(|block| kinds[rng.usize(..=block.min(2))])
        .collect();
    let bodies = place_all(&shapes, &cells, rng)?;
    put(setup.blocks(true), &bodies, |setup, label, cell| _ = setup.start(label, cell));
    let (labels, named): (_, Vec<Cell>) = (&LABELS[..shapes.len()], cells.iter().map(|&cell| cell.into()).collect());
    let exit = (rng.u8(..5) == 0).then(|| rng.choose_multiple(named.iter().cloned(), 2));
    let is_pattern = exit.is_none() && rng.u8(..8) == 0;
    for _ in 0..rng.choice([1, 1, 1, 2, 3])? {
        let mut goals = place_all(&shapes, &cells, rng)?;
        goals.iter_mut().skip(1).filter(|_| is_pattern || rng.bool()).for_each(Vec::clear);
        if let Some(exit) = &exit {
            setup.goal("a", Goal::Exit(exit.clone()));
            goals[0].clear();
        } else if !is_pattern && rng.u8(..8) == 0 {
            setup.goal("a", Goal::AnyOf(named.iter().filter(|_| rng.bool()).cloned().collect()));
            goals[0].clear();
        }
        put(&mut setup, &goals, |setup, label, cell| _ = setup.goal(label, Goal::At(cell)));
        if is_pattern || rng.u8(..8) == 0 {
            setup.end_empty(rng.choice(&named)?.clone());
        }
        setup.goal("*", Goal::AllFree).or_goal();
    }
    if rng.u8(..4) > 0 {
        setup.alike(labels.iter().zip(&shapes).filter(|(_, shape)| **shape == shapes[0]).map(|(label, _)| *label));
    }
    if rng.u8(..5) == 0 {
        add_walls(&mut setup, &cells, rng);
    }
    setup.anywhere(is_pattern).rule(block_rule(rng));
    if rng.u8(..4) == 0 {
        setup.rule_for(rng.choice(labels)?, block_rule(rng));
    }
    add_conditions(&mut setup, labels, &named, rng)?;
    Some(setup)
}

fn without_blocks(rng: &mut Rng) -> Option<Setup> {
    let (board, mut cells, on_graph) = random_board(rng);
    let mut setup = Setup::new(if on_graph && rng.bool() { with_lanes(&board, rng) } else { board });
    let pieces = rng.usize(1..=cells.len().min(if cells.len() > 10 { 3 } else { 4 }));
    let names: Vec<&str> = (0..pieces).map(|piece| LABELS[rng.usize(..=piece.min(2))]).collect();
    let labels: Vec<&str> = LABELS.into_iter().filter(|label| names.contains(label)).collect();
    if !on_graph && rng.u8(..3) == 0 {
        let place = |cell: &Cell| cell.on_grid(&0.into()).and_then(|(x, y)| x.to_i64().zip(y.to_i64()));
        add_walls(&mut setup, &cells.iter().filter_map(place).collect::<Vec<_>>(), rng);
    }
    rng.shuffle(&mut cells);
    for (name, cell) in names.iter().zip(&cells) {
        setup.start(name, cell.clone());
    }
    let leaving = rng.choice([0, 0, 1, 1, 2])?.min(labels.len());
    let exits: Vec<Vec<Cell>> = (1..=leaving).map(|size| rng.choose_multiple(cells.iter().cloned(), size)).collect();
    let is_pattern = !on_graph && leaving == 0 && rng.u8(..4) == 0;
    for _ in 0..rng.choice([1, 1, 2, 3])? {
        rng.shuffle(&mut cells);
        for (label, exit) in labels.iter().zip(&exits) {
            setup.goal(label, Goal::Exit(exit.clone()));
        }
        for (name, cell) in names.iter().zip(&cells).filter(|(name, _)| !labels[..leaving].contains(name)) {
            setup.goal(name, if rng.u8(..3) == 0 { Goal::OneFree } else { Goal::At(cell.clone()) });
        }
        setup.or_goal();
    }
    if !on_graph && rng.bool() {
        setup.rule(random_rule(rng));
    }
    setup.anywhere(is_pattern).no_attack(rng.u8(..12) == 0);
    add_conditions(&mut setup, &labels, &cells, rng)?;
    Some(setup)
}

fn add_conditions(setup: &mut Setup, labels: &[&str], cells: &[Cell], rng: &mut Rng) -> Option<()> {
    if rng.u8(..8) == 0 {
        setup.keep_out(rng.choice(labels)?, [rng.choice(cells)?.clone()]);
    }
    if rng.u8(..10) == 0 {
        setup.alternate(labels.iter().copied().chain(rng.choice(labels.iter().copied()).filter(|_| rng.bool())));
    }
    if rng.u8(..3) == 0 {
        setup.count(Count::Runs);
    }
    Some(())
}
