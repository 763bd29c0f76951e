//! Pictures of pushes, captures, chains and hexagonal boards.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::{Entry, Move, Moves, Plan};
use fewest_model::plain::Replay;
use fewest_model::puzzle::Puzzle;
use fewest_testing::{puzzle, random_captures, random_hex, random_pushes};
use roxmltree::Document;
use serde_json::json;

use super::geometry::Geometry;
use super::looks::Body;
use super::roles::Role;
use super::scene::{NOWHERE, Scene};
use super::staging::place_of;
use super::tests::{checked, solved};
use super::{Picture, Terminal, diagram};

const CRATE: &str = "moves = { P = ['step', 'push'], B = 'none' } \n count = 'pushes'
    start = 'P.B../.....' \n goal = { B = 'e2', P = '?' }";
const PEGS: &str = "moves = { jump = [0, 1], capture = true, chain = true } \n start = 'oo.o.' \n goal = '....o'";
const TRIANGLE: &str = "lattice = 'hex' \n moves = { jump = [0, 1], capture = true }
    start = '  o/ o ./. . .' \n goal = { o = [0, 2] }";

fn scene(text: &str) -> Scene {
    Picture::new(&puzzle(text), &Budget::unlimited()).unwrap().scene
}

fn steps(text: &str) -> String {
    let puzzle = puzzle(text);
    Terminal::default().steps(&puzzle, &solved(&puzzle).0.plan.unwrap()).unwrap()
}

/// After each move, the scene has each piece where the literal rules have it. Returns the moves that had effects.
fn assert_follows_the_rules(puzzle: &Puzzle, moves: &[Move], scene: &Scene) -> usize {
    let finite = puzzle.finite().unwrap();
    let mut replay = Replay::new(&*finite);
    let mut places = scene.starts();
    let mut frames = scene.animation.hops_by_frame();
    for one in moves {
        replay.play_stated(one).unwrap();
        for hop in frames.by_ref().take(one.via.len() + 1).flatten() {
            places[hop.piece as usize] = hop.to;
        }
        for (piece, &cell) in replay.position.cells().iter().enumerate() {
            let is_gone = replay.position.is_gone(&*finite, piece);
            assert_eq!(scene.leaves(piece, places[piece], 0), is_gone);
            assert!(is_gone || places[piece] == place_of(&finite.board, cell));
        }
    }
    assert!(frames.next().is_none());
    moves.iter().filter(|one| one.has_details()).count()
}

/// The image takes each piece to its last place with time running forwards, and those that go fade.
fn assert_image_follows(picture: &Picture) {
    let scene = &picture.scene;
    let svg = picture.svg().unwrap();
    let document = Document::parse(&svg).unwrap();
    let mut last_places = vec![None; scene.pieces().len()];
    for hop in scene.animation.hops.iter().filter(|hop| hop.to != NOWHERE) {
        last_places[hop.piece as usize] = Some(hop.to);
    }
    let geometry = Geometry::new(scene).unwrap();
    let expected: Vec<_> = last_places.into_iter().flatten().map(|place| geometry.centre(place)).collect();
    let mut reached = Vec::new();
    for motion in document.descendants().filter(|node| node.has_tag_name("animateTransform")) {
        let list = |name: &str| motion.attribute(name).unwrap().split(';').collect::<Vec<_>>();
        assert!(list("keyTimes").iter().map(|time| time.parse::<f64>().unwrap()).is_sorted_by(|a, b| a < b));
        let (x, y) = list("values").last().unwrap().split_once(' ').unwrap();
        reached.push([x, y].map(|part| part.parse::<i64>().unwrap()));
    }
    assert_eq!(reached, expected);
    let gone = |places: Vec<u32>| places.iter().enumerate().filter(|&(piece, &at)| scene.leaves(piece, at, 0)).count();
    let fading = document.descendants().filter(|node| node.attribute("values") == Some("1;1;0;0")).count();
    assert_eq!(fading, gone(scene.ends()) - gone(scene.starts()));
}

#[test]
fn random_plans_are_drawn_as_the_rules_play_them() {
    let mut rng = Rng::with_seed(26);
    let budget = Budget::unlimited();
    let mut with_effects = 0;
    let mut off_the_board = 0;
    for draw in [random_pushes, random_captures, random_hex].into_iter().cycle().take(150) {
        let puzzle = draw(&mut rng);
        let (answer, picture) = solved(&puzzle);
        assert!(picture.html().is_ok());
        assert_image_follows(&picture);
        if let Some(plan) = &answer.plan {
            let single = |entry: Entry| if let Entry::Move(one) = entry { one } else { unreachable!() };
            let moves: Vec<Move> = plan.entries().map(single).collect();
            with_effects += assert_follows_the_rules(&puzzle, &moves, &picture.scene);
            assert!(Terminal::default().steps(&puzzle, plan).is_ok());
            let cost = &diagram(&puzzle, &moves, &[], &budget).unwrap()["cost"];
            assert_eq!(*cost, answer.cost.unwrap().to_string());
        }
        // A game that goes astray leaves starts with pieces that are off the board.
        let mut left = puzzle.clone();
        let mut game = Vec::new();
        while let Some(one) = rng.choice(left.legal_moves().unwrap()).filter(|_| game.len() < 6) {
            left = left.after(&one).unwrap();
            game.push(one);
        }
        let plan = Moves::Listed(game.iter().cloned().map(Entry::Move).collect());
        let played = Scene::new(&puzzle, Some(&Plan(plan)), &budget).unwrap();
        with_effects += assert_follows_the_rules(&puzzle, &game, &played);
        let picture = Picture::new(&left, &budget).unwrap();
        assert_image_follows(&picture);
        assert!(picture.html().is_ok() && Terminal::default().start_and_goal(&left).is_some());
        assert!(diagram(&left, &[], &left.legal_moves().unwrap(), &budget).is_ok());
        off_the_board += usize::from(picture.scene.starts().contains(&NOWHERE));
    }
    assert!(with_effects >= 50 && off_the_board >= 1, "{with_effects} {off_the_board}");
}

#[test]
fn the_rules_and_not_the_labels_make_crates_pushers_and_pegs() {
    let bodies = |moves: &str| {
        let scene = scene(&format!("moves = {moves} \n start = 'BP...' \n goal = 'BP...'"));
        scene.looks.iter().map(|look| look.body).collect::<Vec<_>>()
    };
    assert_eq!(bodies("{ B = ['step', 'push'], P = 'none' }"), [Role::Pusher, Role::Crate].map(Body::Role));
    assert_eq!(bodies("{ jump = [0, 1], chain = true }"), [Body::Role(Role::Peg); 2]);
    for moves in ["{ B = 'none' }", "['step', 'push']", "'jump'"] {
        assert_eq!(bodies(moves), [Body::Disc; 2], "{moves}");
    }
    assert!(matches!(bodies("{ leap = [1, 2], capture = true }")[0], Body::Figure(figure) if figure.name == "knight"));
    // A crate is not marked as a piece that never moves.
    assert!(scene(CRATE).parked.is_empty());
}

#[test]
fn a_chain_takes_a_frame_for_each_jump_and_captures_as_it_goes() {
    let animation = solved(&puzzle(PEGS)).1.scene.animation;
    let hops: Vec<_> = animation.hops.iter().map(|hop| (hop.frame, hop.piece, hop.to)).collect();
    assert_eq!(hops, [(1, 0, 2), (1, 1, NOWHERE), (2, 0, 4), (2, 2, NOWHERE)]);
    assert_eq!(animation.captions, ["Move 1 of 1, jump 1 of 2", "Move 1 of 1, jump 2 of 2"]);
    assert_eq!(animation.outline, [(1, "o  a1 → c1 → e1 (captures b1 and d1)".to_owned())]);
    // A typed answer need not say what it captures.
    let typed = checked(&puzzle(PEGS), "a1-c1-e1", &Budget::unlimited()).unwrap();
    assert_eq!(typed.scene.animation.hops, animation.hops);
}

#[test]
fn where_pushes_count_a_row_is_a_push_and_a_walk_is_free() {
    let puzzle = puzzle(CRATE);
    let animation = checked(&puzzle, "a2-b2 b2-c2 c2-d2 d2-d1", &Budget::unlimited()).unwrap().scene.animation;
    let rows = [(1, "P  a2 → b2 → c2 (pushes B)".to_owned()), (3, "P  c2 → d2 (pushes B) → d1".to_owned())];
    assert_eq!(animation.outline, rows);
    assert_eq!(animation.caption(2), "Move 2 of 4, push 1 of 2");
    let played = [Move::new("P", (0, 0), (1, 0)), Move::new("P", (1, 0), (2, 0))];
    let costs =
        [1, 2].map(|moves| diagram(&puzzle, &played[..moves], &[], &Budget::unlimited()).unwrap()["cost"].take());
    assert_eq!(costs, ["0", "1"]);
}

#[test]
fn of_several_goals_the_one_that_the_survivors_meet_comes_first() {
    let text = PEGS.replace("'....o'", "['o....', '....o']");
    assert_eq!(solved(&puzzle(&text)).1.scene.pieces()[0].goal.fixed(), Some(&4));
}

#[test]
fn the_terminal_shows_targets_captures_and_hexagons() {
    assert!(steps(CRATE).contains("2  P  ·  B  · [·]") && steps(CRATE).contains("2  ·  ·  ∘  P [B]"));
    let chain = steps(PEGS);
    assert!(chain.contains("1.1 a1 → c1") && chain.contains("∘  ×  o  o  ·") && chain.contains("·  ·  ∘  ×  o"));
    let expected = "\
│
│ Start            Goal
│ 0      o         0      ·
│ 1    o   ·       1    ·   ·
│ 2  ·   ·   ·     2  o   ·   ·
│    0   2   4        0   2   4
";
    assert_eq!(Terminal::default().start_and_goal(&puzzle(TRIANGLE)).unwrap(), expected);
}

#[test]
fn a_hexagon_is_a_cell_away_from_its_six_neighbours() {
    let scene = scene("lattice = 'hex' \n start = ' . ./. A ./ . .' \n goal = ' A ./. . ./ . .'");
    let geometry = Geometry::new(&scene).unwrap();
    let [x, y] = geometry.centre(scene.starts()[0]);
    for place in [1, 3, 5, 9, 11, 13] {
        let [other_x, other_y] = geometry.centre(place);
        assert_eq!(((other_x - x) as f64).hypot((other_y - y) as f64).round(), 100.0);
    }
    let sketch = diagram(&puzzle(TRIANGLE), &[], &[], &Budget::unlimited()).unwrap()["sketch"].take();
    assert_eq!(sketch["start"], json!([["#", "o", "#"], ["o", ".", "#"], [".", ".", "."]]));
    assert_eq!(sketch["indented"], 1);
}

#[test]
fn the_task_says_what_the_rules_and_the_goal_do() {
    let on_a_row = |moves: &str, goal: &str| format!("moves = {moves} \n start = 'aab..' \n goal = {goal}");
    let capture = "{ jump = [0, 1], capture = true }";
    let cases = [
        (CRATE.to_owned(), "Push a crate onto the target in the fewest pushes."),
        (CRATE.to_owned(), "A crate moves only when it is pushed."),
        (PEGS.to_owned(), "Leave only 1 peg, on its goal, in the fewest moves."),
        (PEGS.to_owned(), "over a neighbour and captures it, and may jump on in the same move."),
        (TRIANGLE.to_owned(), "A peg jumps in any of six directions over a neighbour and captures it."),
        (on_a_row(capture, "{ '*' = { left = 2 } }"), "Leave exactly 2 pegs, anywhere, in"),
        (on_a_row(capture, "{ a = { left = 1 } }"), "Every `b` must be captured. Exactly 1 of `a` must be left."),
        (on_a_row(capture, "{ a = 'e1', b = '?' }"), "Every other `a` must be captured."),
        (on_a_row("{ ride = [0, 1], at_most = 2 }", "'..aab'"), "slides up to 2 cells in a straight line."),
        (on_a_row("{ push = [0, 1], at_most = 2 }", "'..aab'"), "pushes up to 2 pieces along a row or a column."),
        (on_a_row("{ push = [0, 1], at_most = 'any' }", "'..aab'"), "pushes any number of pieces"),
        (on_a_row("{ ride = [1, 1], capture = true, over = 'other' }", "'aa...'"), "onto a piece of another side and"),
    ];
    for (text, words) in cases {
        let task = scene(&text).task();
        assert!(task.contains(words), "{task}");
    }
}

#[test]
fn the_player_knows_how_far_a_ride_goes() {
    let (_, picture) = solved(&puzzle("moves = { ride = [0, 1], at_most = 2 } \n start = 'A....' \n goal = '....A'"));
    assert!(picture.html().unwrap().contains("[1,0,2]"));
}
