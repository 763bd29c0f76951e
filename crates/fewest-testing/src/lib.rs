//! Puzzles and brute force for the tests of every module.

mod atlas;
mod boxes;
mod crowds;
mod effects;
mod files;
mod jumpers;
mod methods;
mod toys;
mod trips;
mod vehicles;

use std::sync::Arc;

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_check::{Doubt, Proof, Report, check, confirm};
use fewest_model::answer::Answer;
use fewest_model::answer::evidence::Evidence;
use fewest_model::plain::{self, Outcome, World};
use fewest_model::puzzle::{
    Board, Cell, Count, Direction, Finite, FiniteBoard, Gait, Goal, Lanes, Layout, Named, Puzzle, Rule, Setup, Shape,
};

pub use atlas::{Layer, Solvable, Survey, solvable_placements};
pub use boxes::{boxes_of_size, random_boxes};
pub use crowds::{crowded, diagram, stated};
pub use effects::{random_captures, random_hex, random_pushes, random_running};
pub use files::{random_drawn, random_oddly_named};
pub use jumpers::random_jumpers;
pub use methods::{alone, by_method, task};
pub use toys::{random_cars, random_gliders, random_toy};
pub use trips::random_trips;
pub use vehicles::{random_vehicles, random_vehicles_file};

/// A puzzle from TOML or JSON that is known to be valid.
pub fn puzzle(text: &str) -> Puzzle {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// The optimum by plain search, or `None` if no plan exists.
pub fn brute_force(puzzle: &impl World) -> Option<u64> {
    match plain::shortest(puzzle, u64::MAX, &Budget::unlimited()) {
        Outcome::Found { cost, actions, .. } => {
            assert_eq!(plain::replay_actions(puzzle, &actions), Ok(cost));
            Some(cost)
        }
        Outcome::Exhausted { .. } => None,
        Outcome::Unfinished { .. } => panic!("the search did not finish"),
    }
}

/// Pebbles on a graph whose vertices keep their numbers. Each piece is (label, start, goal).
pub fn on_graph(cells: u32, edges: &[(u32, u32)], pieces: &[(u32, u32, u32)]) -> Arc<Finite> {
    let edges = edges.iter().map(|(a, b)| (a.to_string(), b.to_string()));
    let mut setup = Setup::new(Board::graph(edges, (0..cells).map(|cell| cell.to_string())));
    for &(label, start, goal) in pieces {
        setup.piece(&label.to_string(), start, goal);
    }
    setup.build().unwrap().finite().unwrap()
}

pub fn random_rule(rng: &mut Rng) -> Rule {
    if rng.bool() {
        return rng
            .choice(Named::ALL)
            .filter(|&name| ![Named::Car, Named::Push, Named::None].contains(&name))
            .unwrap_or(Named::Step)
            .into();
    }
    let mut part = || {
        let gait = rng
            .choice([
                Gait::Leap,
                Gait::Leap,
                Gait::Ride,
                Gait::Glide,
                Gait::GlideToPiece,
                Gait::Jump,
                Gait::JumpOther,
                Gait::Mirror,
            ])
            .unwrap();
        let (a, b) = rng.choice([(0, 1), (0, 1), (0, 1), (1, 1), (1, 2), (0, 2)]).unwrap();
        let rule = Rule::with_offset(gait, a, b).unwrap();
        let ways: Vec<_> = [Direction::Left, Direction::Right, Direction::Up, Direction::Down]
            .into_iter()
            .filter(|_| rng.bool())
            .collect();
        if rng.u8(..4) == 0 { rule.toward(&ways).unwrap_or(rule) } else { rule }
    };
    part().or(&part())
}

/// A small puzzle with a random mix of boards, rules, conditions and free goals, which brute force settles at once.
pub fn random_puzzle(rng: &mut Rng) -> Puzzle {
    let (board, cells, on_graph) = random_board(rng);
    let board = if on_graph && rng.u8(..3) > 0 { with_lanes(&board, rng) } else { board };
    mixed(
        board,
        cells,
        on_graph,
        rng.choice([Count::Runs, Count::Moves, Count::Moves, Count::Moves, Count::Moves]).unwrap(),
        rng,
    )
}

/// Any random puzzle, whatever its features.
pub fn random_mix(rng: &mut Rng) -> Puzzle {
    match rng.u8(..7) {
        6 => random_vehicles(rng),
        0 => random_site(rng),
        1 | 2 => random_toy(rng),
        _ => random_puzzle(rng),
    }
}

/// A random puzzle in which a move is more than a step: it has effects or makes stops.
pub fn random_with_details(rng: &mut Rng) -> Puzzle {
    [random_pushes, random_captures, random_trips][rng.usize(..3)](rng)
}

/// The same on a graph with directions, lengths or both. Only here are lengths counted.
pub fn random_site(rng: &mut Rng) -> Puzzle {
    let (board, cells, _) = std::iter::repeat_with(|| random_board(rng)).find(|board| board.2).unwrap();
    let board = with_lanes(&board, rng);
    let counts_length = matches!(&board.0, Shape::Finite(board) if board.has_lengths()) && rng.u8(..4) > 0;
    mixed(board, cells, true, if counts_length { Count::Length } else { Count::ALL[rng.usize(..2)] }, rng)
}

/// Makes some edges of a graph one-way, mostly adds a ring through all cells, and perhaps gives lengths.
fn with_lanes(board: &Board, rng: &mut Rng) -> Board {
    let Shape::Finite(FiniteBoard::Network(network)) = &board.0 else { panic!("the board is a graph") };
    let mut lanes = Lanes::default();
    let mut ring = network.names.clone();
    for name in ring.iter() {
        lanes.cell(name);
    }
    rng.shuffle(&mut ring);
    let one_way = rng.choice([0, 30, 70]).unwrap();
    let longest = rng.choice([0, 3, 3, 5000]).unwrap();
    let around =
        ring.iter().zip(ring.iter().cycle().skip(1)).take(if one_way > 0 && rng.u8(..4) > 0 { ring.len() } else { 0 });
    let edges =
        network.graph.edges().map(|ends| ends.map(|end| &network.names[end as usize])).map(|[a, b]| (a, b, false));
    for (from, to, is_arc) in edges.chain(around.map(|(from, to)| (from, to, true))) {
        let length = (longest > 0).then(|| f64::from(rng.u32(1..=longest)) / if longest > 3 { 1000.0 } else { 2.0 });
        if is_arc || rng.u8(..100) < one_way {
            lanes.arc(from, to, length)
        } else {
            lanes.edge(from, to, length)
        };
    }
    lanes.build().unwrap()
}

fn mixed(board: Board, mut cells: Vec<Cell>, on_graph: bool, count: Count, rng: &mut Rng) -> Puzzle {
    let most = if cells.len() <= 7 {
        cells.len()
    } else if cells.len() <= 10 {
        5
    } else {
        3
    };
    let pieces = rng.usize(1..=most);
    let labels = rng.usize(1..=5);
    let names: Vec<&str> = (0..pieces).map(|_| ["a", "b", "c", "d", "e"][rng.usize(..labels)]).collect();
    let mut distinct = names.clone();
    distinct.sort_unstable();
    distinct.dedup();

    let mut setup = Setup::new(board);
    rng.shuffle(&mut cells);
    for (name, cell) in names.iter().zip(&cells) {
        setup.start(name, cell.clone());
    }
    for &label in distinct.iter().take(if rng.u8(..6) == 0 { 2 } else { 0 }) {
        let others = (0..cells.len()).filter(|&place| names.get(place) != Some(&label) && rng.u8(..6) == 0);
        setup.keep_out(label, others.map(|place| cells[place].clone()));
    }
    rng.shuffle(&mut cells);
    let loose = rng.u8(..3) == 0;
    for &label in &distinct {
        let of_label = names.iter().zip(&cells).filter(|(name, _)| **name == label).map(|(_, cell)| cell.clone());
        if loose && rng.u8(..3) == 0 {
            setup
                .goal(label, Goal::AnyOf(of_label.chain(cells.iter().filter(|_| rng.u8(..4) == 0).cloned()).collect()));
            continue;
        }
        for cell in of_label {
            setup.goal(label, if loose && rng.bool() { Goal::OneFree } else { Goal::At(cell) });
        }
    }

    match rng.u8(..5) {
        _ if on_graph => {}
        0 => {}
        1 => _ = setup.rule(rng.choice([Named::Knight, Named::King]).unwrap().into()),
        2 | 3 => _ = setup.rule(random_rule(rng)),
        _ => distinct.iter().for_each(|label| _ = setup.rule_for(label, random_rule(rng))),
    }
    if distinct.len() > 1 && rng.u8(..12) == 0 {
        setup.rule_for(distinct[1], Named::None.into());
    }
    let mut sides = distinct.clone();
    if sides.len() > 2 && rng.bool() {
        setup.side("both", std::mem::replace(&mut sides[0], "both")).side("both", sides.pop().unwrap());
    }
    if rng.u8(..6) == 0 {
        sides.extend(rng.choice(sides.clone()).filter(|_| rng.u8(..4) == 0));
        rng.shuffle(&mut sides);
        setup.alternate(sides.into_iter().skip(usize::from(rng.u8(..8) == 0)));
    }
    setup.count(count).no_attack(rng.u8(..8) == 0);
    setup.build().unwrap()
}

/// Up to three loads, and one to three holes, on a small board whose other cells all hold pieces that may end anywhere.
pub fn random_store(rng: &mut Rng) -> Puzzle {
    let (board, mut cells, on_graph) = random_board(rng);
    let mut setup = Setup::new(board);
    let loads = rng.choice([1, 1, 2, 3]).unwrap().min(cells.len().div_ceil(3));
    let leaves = rng.u8(..3) == 0;
    let docks = rng.usize(0..=1) + if leaves { 1 } else { loads };
    let docks = rng.choose_multiple(cells.iter().cloned(), docks);
    setup.goal("load", if leaves { Goal::Exit(docks) } else { Goal::AnyOf(docks) });
    rng.shuffle(&mut cells);
    cells.truncate(cells.len().saturating_sub(rng.usize(1..=if loads > 1 { 2 } else { 3 })).max(loads));
    for (index, cell) in cells.iter().enumerate() {
        setup.start(if index < loads { "load" } else { "o" }, cell.clone());
    }
    setup.goal("*", Goal::AllFree);
    if !on_graph {
        setup.rule(rng.choice([Named::Step, Named::Step, Named::Knight, Named::King]).unwrap().into());
    }
    setup.build().unwrap()
}

/// One robot among obstacles on a tree, which is long or bushy.
pub fn random_tree(rng: &mut Rng, cells: u32, obstacles: u32) -> Puzzle {
    let span = rng.u32(2..=5);
    let edges: Vec<_> = (1..cells).map(|cell| (cell, rng.u32(cell.saturating_sub(span)..cell))).collect();
    let mut setup = Setup::new(Board::graph(edges.iter().map(|(a, b)| (a.to_string(), b.to_string())), []));
    let start = rng.u32(..=cells / 4);
    setup.piece("robot", start, cells - 1).goal("*", Goal::AllFree);
    for cell in rng.choose_multiple((0..cells).filter(|&cell| cell != start), obstacles as usize) {
        setup.start("o", cell);
    }
    setup.build().unwrap()
}

/// Pieces on a small board that is given as an open one, so that brute force can follow every move.
pub fn on_a_strip(rng: &mut Rng, rule: impl Fn(&mut Rng) -> Rule) -> Puzzle {
    let (width, height) = rng.choice([(7, 1), (1, 6), (6, 2), (2, 5), (4, 4)]).unwrap();
    let mut setup = Setup::new(Board::rectangle(width, height).unwrap());
    let [starts, goals] = [0; 2].map(|_| {
        let mut cells: Vec<_> = (0..width * height).map(|at| (at % width, at / width)).collect();
        rng.shuffle(&mut cells);
        cells
    });
    let goals = if rng.u8(..3) == 0 { [&[starts[1], starts[0]], &starts[2..]].concat() } else { goals };
    let mut labels = Vec::new();
    for piece in 0..rng.usize(2..=3) {
        let label = ["a", "b", "c"][if rng.u8(..4) == 0 { 0 } else { piece }];
        let goal = if piece == 2 && rng.u8(..4) == 0 { Goal::OneFree } else { Goal::At(goals[piece].into()) };
        setup.start(label, starts[piece]).goal(label, goal);
        if label != "a" || piece == 0 {
            setup.rule_for(label, rule(rng));
        }
        labels.push(label);
    }
    if rng.u8(..4) == 0 {
        setup.or_goal();
        for (label, &cell) in labels.iter().zip(goals.iter().rev()) {
            setup.goal(label, Goal::At(cell.into()));
        }
    }
    setup.build().unwrap()
}

/// Two sides that step and jump in a single row.
pub fn random_file(rng: &mut Rng) -> Puzzle {
    let mut row: Vec<char> = ["a", "b", "."].map(|mark| mark.repeat(rng.usize(1..=3))).concat().chars().collect();
    let [start, goal] = [0; 2].map(|_| {
        rng.shuffle(&mut row);
        String::from_iter(&row)
    });
    let over = rng.choice(["", ", over = 'other'", ", over = 'other'"]).unwrap();
    let [a, b] =
        ["right", "left"].map(|way| if rng.u8(..3) == 0 { format!(", toward = '{way}'") } else { String::new() });
    let rule = format!("leap = [0, 1], jump = [0, 1]{over}");
    // No such move stays on the file, but it adds a feature.
    let idle = rng.choice(["leap", "leap", "leap", "jump", "ride"]).unwrap();
    let rules = format!("moves.a = [{{ {rule}{a} }}, {{ {idle} = [1, 2] }}]\nmoves.b = {{ {rule}{b} }}");
    puzzle(&format!("start = '{start}'\ngoal = '{goal}'\n{rules}"))
}

/// One leaper on a board that is given as an open one.
pub fn random_leaper(rng: &mut Rng, side: i64) -> Puzzle {
    let mut setup = Setup::new(Board::rectangle(side, side).unwrap());
    let ways = rng.choose_multiple([Direction::Left, Direction::Right, Direction::Up, Direction::Down], 2);
    let mut part = || Rule::leap(rng.i64(0..3), rng.i64(1..4)).unwrap();
    let rule = if side % 2 == 0 { part() } else { part().or(&part()) };
    setup.rule(if rng.u8(..3) == 0 { rule.toward(&ways).unwrap_or(rule) } else { rule });
    setup.piece("a", (rng.i64(0..side), rng.i64(0..side)), (rng.i64(0..side), rng.i64(0..side)));
    setup.build().unwrap()
}

/// A board, its cells, and whether it is a graph.
fn random_board(rng: &mut Rng) -> (Board, Vec<Cell>, bool) {
    if rng.u8(..5) == 0 {
        let len = rng.u32(2..=9);
        let mut edges: Vec<_> =
            (1..len).map(|cell| (cell, rng.u32(..cell))).skip(usize::from(len.is_multiple_of(4))).collect();
        edges.extend((0..rng.u8(..4)).map(|_| (rng.u32(..len), rng.u32(..len))));
        let edges = edges.iter().map(|(a, b)| (a.to_string(), b.to_string()));
        return (Board::graph(edges, (0..len).map(|cell| cell.to_string())), (0..len).map(Cell::from).collect(), true);
    }
    let (width, height) =
        rng.choice([(6, 1), (1, 5), (2, 2), (3, 2), (2, 4), (5, 2), (3, 3), (3, 3), (4, 3), (3, 4), (4, 4)]).unwrap();
    let walls = rng.choice([0, 0, 15, 30]).unwrap();
    let is_cell: Vec<bool> = (0..width * height).map(|index| index == 0 || rng.u8(..100) >= walls).collect();
    let cells = (0..width * height)
        .filter(|&index| is_cell[index])
        .map(|index| (index % width, index / width).into())
        .collect();
    let board = if walls == 0 && rng.bool() {
        Board::rectangle(width, height)
    } else {
        Board::grid(width, height, |x, y| is_cell[y * width + x])
    };
    (board.unwrap(), cells, false)
}

/// Solves a puzzle that needs no limit, and has the checker confirm the answer as it is read back from its JSON.
#[cfg(feature = "solver")]
pub fn solve_checked(puzzle: &Puzzle) -> Answer {
    let answer = fewest_solve::Solver::default().solve(puzzle, &Budget::unlimited());
    let json = json_of(&answer);
    let report = check_text(puzzle, &json);
    assert_eq!(report.ruling(), fewest_check::Ruling::Verified, "{report}\n{json}\n{puzzle:?}");
    answer
}

pub fn json_of(answer: &Answer) -> String {
    let mut json = Vec::new();
    answer.write_json(None, &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// What the checker makes of this evidence alone.
pub fn confirm_on(puzzle: &Finite, evidence: impl Into<Evidence>) -> Result<Proof, Doubt> {
    confirm(&Puzzle(Layout::Finite(puzzle.clone().into())), &evidence.into(), 1, &Budget::unlimited())
}

/// Checks an answer in any of the forms that `check` reads.
pub fn check_text(puzzle: &Puzzle, answer: &str) -> Report {
    let budget = Budget::unlimited();
    check(
        puzzle,
        &Answer::read(answer.as_bytes(), puzzle, &budget).unwrap_or_else(|error| panic!("{error}\n{answer}")),
        &budget,
    )
}

/// Whether the answer's bound and cost lie on either side of the optimum, which is `None` if no plan exists.
pub fn encloses(answer: &Answer, optimum: Option<u64>) -> bool {
    let moves = |int: &Option<Int>| int.as_ref().map_or(u64::MAX, |n| n.to_u64().unwrap());
    (moves(&answer.lower_bound)..=moves(&answer.cost)).contains(&optimum.unwrap_or(u64::MAX))
}

/// The optimum of an answer that must be settled, or `None` if it is impossible.
pub fn optimum(answer: &Answer) -> Option<u64> {
    assert_eq!(answer.cost, answer.lower_bound, "{}", answer.headline());
    answer.cost.as_ref().map(|cost| cost.to_u64().unwrap())
}
