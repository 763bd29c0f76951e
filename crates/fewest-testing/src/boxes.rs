//! Random puzzles of one walker and equal boxes, most of which have a plan.

use fastrand::Rng;
use fewest_model::puzzle::{Board, Cell, Count, Goal, Named, Puzzle, Rule, Setup};

use crate::vehicles::one_in;

type Point = (i32, i32);

/// Small enough for brute force to take a millisecond or so.
pub fn random_boxes(rng: &mut Rng) -> Puzzle {
    boxes_of_size(rng, 5, 3)
}

/// On a board with sides of up to `side`. One in three is the same in a mirror or when turned, but for the walker.
pub fn boxes_of_size(rng: &mut Rng, side: i32, most_boxes: usize) -> Puzzle {
    std::iter::repeat_with(|| draft(rng, side, most_boxes)).take(1000).flatten().next().unwrap()
}

fn draft(rng: &mut Rng, side: i32, most_boxes: usize) -> Option<Puzzle> {
    let width = rng.i32(3..=side);
    let height = rng.i32(2..=side);
    let symmetry = rng.u8(..9);
    let image = |(x, y): Point| match symmetry {
        0 => (width - 1 - x, y),
        1 => (width - 1 - x, height - 1 - y),
        2 if width == height => (y, x),
        _ => (x, y),
    };
    let with_images = |mut points: Vec<Point>| {
        points.extend(points.clone().into_iter().map(image));
        points.sort_unstable();
        points.dedup();
        points
    };
    let places = || (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
    let walls = with_images(places().filter(|_| one_in(if symmetry < 3 { 14 } else { 6 }, rng)).collect());
    let floor: Vec<Point> = places().filter(|place| !walls.contains(place)).collect();
    let pick = |count: usize, rng: &mut Rng| with_images(rng.choose_multiple(floor.iter().copied(), count));

    let wanted = rng.usize(1..=most_boxes).max(rng.usize(1..=most_boxes));
    let mut targets = pick(if symmetry < 3 { wanted.div_ceil(2) } else { wanted }, rng);
    let mut boxes = targets.clone();
    let mut walker = rng.choice(floor.iter().copied().filter(|cell| !boxes.contains(cell)).collect::<Vec<_>>())?;
    let end = walker;
    for _ in 0..rng.usize(20..200) {
        pull(&floor, &mut boxes, &mut walker, rng);
    }
    if symmetry < 3 {
        boxes = with_images(boxes[..boxes.len().div_ceil(2)].to_vec());
    } else if one_in(6, rng) {
        boxes = pick(targets.len(), rng);
    }
    if boxes.len() != targets.len() || boxes == targets {
        return None;
    }

    let cells = |points: &[Point]| points.iter().map(|&point| Cell::from(point)).collect::<Vec<_>>();
    let is_cell = |x: usize, y: usize| floor.contains(&(x as i32, y as i32));
    let mut setup = Setup::new(Board::grid(width as usize, height as usize, is_cell).ok()?);
    setup.rule_for("P", Rule::from(Named::Step).or(&Named::Push.into())).rule_for("B", Named::None.into());
    setup.count(rng.choice([
        Count::Moves,
        Count::Moves,
        Count::Moves,
        Count::Pushes,
        Count::Pushes,
        Count::Pushes,
        Count::Runs,
    ])?);
    setup.start("P", walker);
    for &cell in boxes.iter() {
        setup.start("B", cell);
    }
    match rng.u8(..8) {
        0 => setup.goal("P", Goal::At(end.into())),
        1 => setup.goal("P", Goal::AnyOf(cells(&pick(2, rng)))),
        _ => setup.goal("P", Goal::AllFree),
    };
    if one_in(4, rng) {
        let mut parking = targets.split_off(rng.usize(..targets.len()));
        parking.extend(pick(2, rng));
        setup.goal("B", if one_in(2, rng) { Goal::AllFree } else { Goal::AnyOf(cells(&with_images(parking))) });
    }
    for &cell in targets.iter() {
        setup.goal("B", Goal::At(cell.into()));
    }
    setup.build().ok()
}

/// A step of the walker in any direction, which mostly pulls the box behind it.
fn pull(floor: &[Point], boxes: &mut [Point], walker: &mut Point, rng: &mut Rng) {
    let (dx, dy) = [(1, 0), (-1, 0), (0, 1), (0, -1)][rng.usize(..4)];
    let (x, y) = *walker;
    let ahead = (x + dx, y + dy);
    if floor.contains(&ahead) && !boxes.contains(&ahead) {
        if let Some(behind) = boxes.iter_mut().find(|cell| **cell == (x - dx, y - dy)).filter(|_| !one_in(4, rng)) {
            *behind = *walker;
        }
        *walker = ahead;
    }
}
