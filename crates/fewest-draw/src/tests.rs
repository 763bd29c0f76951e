use fastrand::Rng;
use fewest_base::graph::Graph;
use fewest_model::answer::Entry;
use fewest_model::puzzle::misplaced;
use fewest_solve::Solver;
use fewest_testing::{puzzle, random_mix};
use roxmltree::Document;

use super::fold::MOST_ROUNDS;
use super::geometry::Geometry;
use super::graph::layout::layout;
use super::*;

const POCKET: &str = "start = '#.#/A.B' \n goal = '#.#/B.A'";
const FAR_CHECKERS: &str = "board = 'line' \n moves = 'mirror'
    start = { o = [-1000000000, -999999999, 1] } \n goal = { o = [-1, 999999999, 1000000000] }";

pub(super) fn solved(puzzle: &Puzzle) -> (Answer, Picture) {
    let budget = Budget::unlimited();
    let answer = Solver::default().solve(puzzle, &budget);
    let picture = Picture::solved(puzzle, &answer, &budget).unwrap();
    (answer, picture)
}

pub(super) fn checked(puzzle: &Puzzle, answer: &str, budget: &Budget) -> Result<Picture, Error> {
    Picture::checked(puzzle, &Answer::read(answer.as_bytes(), puzzle, &Budget::unlimited()).unwrap(), budget)
}

/// Plays the frames, which never put two pieces on one place, and returns where the pieces end.
fn played(scene: &Scene, frames: &[u32]) -> Vec<u32> {
    let mut places = scene.starts();
    let mut hops: Vec<_> = frames.iter().zip(&scene.animation.hops).collect();
    hops.sort_by_key(|&(frame, _)| frame);
    for frame in hops.chunk_by(|a, b| a.0 == b.0) {
        for (_, hop) in frame {
            places[hop.piece as usize] = hop.to;
        }
        let staying = (0..places.len()).filter(|&piece| !scene.leaves(piece, places[piece], scene.animation.frames()));
        let covered: Vec<u32> =
            staying.flat_map(|piece| scene.body(scene.pieces()[piece].label, places[piece])).collect();
        assert_eq!(covered.iter().collect::<std::collections::BTreeSet<_>>().len(), covered.len());
    }
    places
}

/// Both orders of the animation reach the goal, and the SVG takes each piece to the same end, with time running forwards.
pub(super) fn assert_reaches_goal(picture: &Picture) {
    let scene = &picture.scene;
    let ends = played(scene, &scene.animation.hops.iter().map(|hop| hop.frame).collect::<Vec<_>>());
    assert_eq!(misplaced(&scene.setting, |piece| &scene.pieces()[piece].goal, |piece| &ends[piece]), 0);
    // On a long lane a piece is still under way when its follower arrives.
    if let Some(together) = &scene.animation.together
        && together.spans.is_empty()
    {
        assert_eq!(played(scene, &together.ends), ends);
    }

    let svg = picture.svg().unwrap();
    let geometry = Geometry::new(scene).unwrap();
    let document = Document::parse(&svg).unwrap();
    let motions: Vec<_> = document.descendants().filter(|node| node.has_tag_name("animateTransform")).collect();
    let movers = (0..ends.len()).filter(|&piece| scene.animation.hops.iter().any(|hop| hop.piece as usize == piece));
    assert_eq!(motions.len(), movers.clone().count());
    for (motion, piece) in motions.iter().zip(movers) {
        let list = |name: &str| motion.attribute(name).unwrap().split(';').collect::<Vec<_>>();
        let times: Vec<f64> = list("keyTimes").iter().map(|time| time.parse().unwrap()).collect();
        assert!(times.windows(2).all(|pair| pair[0] < pair[1]) && times.len() == list("values").len());
        let [x, y] = geometry.centre(ends[piece]);
        assert_eq!(list("values").last().unwrap(), &format!("{x} {y}"));
    }
}

#[test]
fn random_puzzles_are_drawn_with_plans_that_reach_their_goals() {
    let mut rng = Rng::with_seed(6);
    let mut plans = 0;
    let mut side_by_side = 0;
    for _ in 0..600 {
        let puzzle = random_mix(&mut rng);
        let (answer, picture) = solved(&puzzle);
        assert_eq!((picture.status(), picture.headline()), (Some(answer.status), &*answer.headline()));
        assert!(picture.html().is_ok() && Document::parse(&picture.svg().unwrap()).is_ok());
        if let Some(plan) = &answer.plan {
            assert_reaches_goal(&picture);
            let steps = Terminal::default().steps(&puzzle, plan).unwrap();
            assert!(steps.lines().all(|line| line.starts_with('│')));
            plans += 1;
            side_by_side += usize::from(picture.scene.animation.together.is_some());
        }
    }
    assert!(plans >= 100 && side_by_side >= 5, "{plans} {side_by_side}");
}

#[test]
fn repeats_are_shown_without_unrolling() {
    let far = "'1000000000000000000000000'";
    let texts = [
        FAR_CHECKERS.to_owned(),
        format!("board = 'line' \n moves = 'mirror' \n start.o = [0, 1, {far}] \n goal.o = [-1, 0, {far}]"),
        format!("board = 'plane' \n moves = 'knight' \n start.N = [0, 0] \n goal.N = [{far}, -77777]"),
        "board = '1000000x9' \n moves = 'bishop' \n start.B = [0, 0] \n goal.B = [999998, 4]".to_owned(),
    ];
    for text in texts {
        let (answer, picture) = solved(&puzzle(&text));
        assert_reaches_goal(&picture);
        let animation = &picture.scene.animation;
        // A repeat is played in full, or else as three rounds and one frame that skips the others.
        let most_frames = |entry: Entry| match entry {
            Entry::Move(_) => 1,
            Entry::Repeat(repeat) => MOST_ROUNDS as usize * repeat.moves.len(),
        };
        let most_frames: usize = answer.plan.as_ref().unwrap().entries().map(most_frames).sum();
        assert!((1..=most_frames).contains(&(animation.frames() as usize)), "{text}");
        assert!(animation.skipped.iter().take(1).all(|rounds| picture.svg().unwrap().contains(&format!(">{rounds}<"))));
        let number = stage::short(answer.cost.as_ref().unwrap());
        assert!(
            animation.caption(animation.frames()).replace(',', "").starts_with(&format!("Move {number}")),
            "{text}"
        );
    }
}

#[test]
fn a_lone_piece_on_the_plane_makes_no_detour() {
    let (_, picture) = solved(&puzzle("board = 'plane' \n moves = 'king' \n start.K = [0, 0] \n goal.K = [900, -5]"));
    let totals = &picture.scene.animation.totals[0];
    assert_eq!((&*totals.moves, totals.detour.as_deref()), ("900", Some("0")));
}

#[test]
fn an_impossible_puzzle_shows_its_evidence() {
    let (answer, picture) = solved(&puzzle("start = 'A..B.' \n goal = 'B..A.'"));
    assert_eq!(picture.scene.marked_pieces, [0, 3]);
    let svg = picture.svg().unwrap();
    let document = Document::parse(&svg).unwrap();
    let of_class = |class| document.descendants().filter(move |node| node.attribute("class") == Some(class));
    // Two pieces, in the start and in the goal, and the legend.
    assert_eq!(of_class("marked-piece").count(), 5);
    let words = |node: roxmltree::Node<'_, '_>| {
        node.descendants().filter(|part| part.is_text()).filter_map(|part| part.text()).collect::<String>()
    };
    let notes: Vec<_> = of_class("note").map(words).collect();
    assert!(notes.join(" ").contains(&answer.reason.to_string()));
}

#[test]
fn false_answers_are_not_drawn() {
    let puzzle = puzzle(POCKET);
    let budget = Budget::unlimited();
    let best = "a1-b1 b1-b2 c1-b1 b1-a1 b2-b1 b1-c1";
    assert_eq!(checked(&puzzle, best, &budget).unwrap().headline(), "Legal plan: 6 moves");
    let padded = format!("Optimal: 8 moves\na1-b1 b1-a1 {best}");
    for (answer, claim) in [("a1-c1", "plan"), ("a1-b1", "plan"), (&padded, "bound"), ("Impossible: no", "claim")] {
        let error = checked(&puzzle, answer, &budget).unwrap_err();
        assert!(error.message().contains(&format!("because its {claim}")), "{error}");
    }
    let (other, _) = solved(&fewest_testing::puzzle("start = '#.#/A.B' \n goal = '#A#/..B'"));
    assert!(Picture::solved(&puzzle, &other, &budget).is_err());
    assert!(Terminal::default().steps(&puzzle, &other.plan.unwrap()).is_err());
}

#[test]
fn typed_moves_on_an_open_rectangle_play_side_by_side() {
    let puzzle = puzzle("board = '2x2' \n start = { A = 'a1', B = 'a2' } \n goal = { A = 'b1', B = 'b2' }");
    let picture = checked(&puzzle, "a1-b1 a2-b2", &Budget::unlimited()).unwrap();
    assert_reaches_goal(&picture);
    assert_eq!(picture.scene.animation.together.map(|together| together.ends), Some(vec![1, 1]));
}

#[test]
fn unchecked_claims_are_not_drawn_as_proved() {
    let puzzle =
        puzzle("moves = ['glide', 'jump'] \n start = 'ABCDE/FGHIJ/...../.....' \n goal = 'JIHGF/EDCBA/...../.....'");
    let spent = Budget::unlimited().time_limit(std::time::Duration::ZERO);
    for answer in ["Impossible: no\nReason: trust me", r#"{"status": "optimal", "cost": 90, "reason": "trust me"}"#] {
        let picture = checked(&puzzle, answer, &spent).unwrap();
        assert_eq!(picture.status(), Some(Status::Unknown));
        assert!(picture.headline().starts_with("Not verified") && picture.caption.facts.is_empty());
        assert!(!picture.svg().unwrap().contains("trust me"));
    }
}

#[test]
fn users_text_stays_text() {
    let hostile = "</script><script>alert(1)</script>]]>&\"'{title}\u{1b}[31m\u{202e}\u{ffff}<!--";
    let text = serde_json::json!({
        "title": hostile,
        "board": { "edges": [["<a>", hostile], [hostile, "\u{1b}c"]] },
        "start": { hostile: "<a>", "<b>": "\u{1b}c" },
        "goal": { hostile: hostile, "<b>": "\u{1b}c" },
    });
    let puzzle: Puzzle = text.to_string().parse().unwrap();
    let (answer, picture) = solved(&puzzle);
    let svg = picture.svg().unwrap();
    let html = picture.html().unwrap();
    let document = Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !["script", "a", "b"].contains(&node.tag_name().name())));
    assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.starts_with("</script><script>"))));
    assert_eq!((html.matches("<script").count(), html.matches("</script").count()), (2, 2));
    let terminal = Terminal::default();
    let diagrams = terminal.start_and_goal(&puzzle).unwrap() + &terminal.steps(&puzzle, &answer.plan.unwrap()).unwrap();
    for output in [svg, html, diagrams] {
        assert!(!output.contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn what_is_too_long_names_the_format_to_use() {
    let row = |length: usize| {
        let gap = ".".repeat(length);
        puzzle(&format!("start = 'A{gap}#' \n goal = '{gap}A#'"))
    };
    let (answer, picture) = solved(&row(2001));
    assert!(picture.svg().unwrap_err().message().ends_with("use .html") && picture.html().is_ok());
    assert!(Terminal::default().steps(&row(2001), &answer.plan.unwrap()).unwrap_err().message().ends_with(".html"));
    assert!(solved(&row(2000)).1.svg().is_ok());
    assert!(Picture::new(&row(20_000), &Budget::unlimited()).unwrap_err().message().ends_with("text or json"));
    assert_eq!(Terminal::default().start_and_goal(&row(40)), None);
    let error = Picture::new(&row(3), &Budget::unlimited().memory_limit(1)).unwrap_err();
    assert_eq!(error.stopped(), Some(fewest_base::budget::Stop::Memory));
}

#[test]
fn diagrams_show_walls_pieces_and_free_cells() {
    let puzzle = puzzle("start = '#.#/A.B' \n goal = '#?#/B.?'");
    let expected = "\
│
│ Start          Goal
│ 2  #  ·  #     2  #  ?  #
│ 1  A  ·  B     1  B  ·  ?
│    a  b  c        a  b  c
";
    assert_eq!(Terminal::default().start_and_goal(&puzzle).unwrap(), expected);
    let coloured = Terminal { colour: true, columns: 80 }.start_and_goal(&puzzle).unwrap();
    assert!(coloured.contains("48;5;") && coloured.lines().all(|line| line.starts_with('│')));
}

#[test]
fn chess_pieces_get_their_figures_and_colours() {
    let looks = |text: &str| {
        let scene = Picture::new(&puzzle(text), &Budget::unlimited()).unwrap().scene;
        let name = |look: &looks::Look| match look.body {
            looks::Body::Figure(figure) => format!("{} {}", figure.name, look.colour.0[0] > 128),
            _ => look.text.clone(),
        };
        scene.looks.iter().map(name).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(looks("moves = 'bishop' \n start = 'B.W' \n goal = 'B.W'"), "bishop false, bishop true");
    assert_eq!(looks("start.fen = 'Bn1' \n goal.fen = 'Bn1'"), "bishop true, knight false");
    assert_eq!(looks("start = '♛.♖' \n goal = '♛.♖'"), "queen false, rook true");
    assert_eq!(looks("start = '10 11 .' \n goal = '10 11 .'"), "10, 11");
}

#[test]
fn layouts_keep_vertices_apart_and_edges_short() {
    let mesh = |side: u32| {
        let across = (0..side * side).filter(move |vertex| vertex % side > 0).map(|vertex| (vertex - 1, vertex));
        Graph::from_edges(
            (side * side) as usize,
            across.chain((side..side * side).map(|vertex| (vertex - side, vertex))),
        )
    };
    let graphs = [
        mesh(5),
        mesh(30),
        Graph::from_edges(63, (1..63).map(|vertex| ((vertex - 1) / 2, vertex))),
        Graph::from_edges(30, (1..30).map(|vertex| (0, vertex))),
        Graph::from_edges(9, [(0, 1), (1, 2), (2, 0), (4, 5)]),
    ];
    for graph in graphs {
        let spots = layout(&graph);
        let apart = |a: usize, b: usize| (spots[a][0] - spots[b][0]).hypot(spots[a][1] - spots[b][1]);
        // A cell is 0.53 edges wide.
        assert!((0..spots.len()).all(|a| (0..a).all(|b| apart(a, b) > 0.53)), "{}", graph.len());
        // The most crowded of these is the star, whose leaves need a circle of this radius to stay an edge apart.
        let longest = 29.0 / std::f64::consts::TAU;
        assert!(graph.edges().all(|[a, b]| apart(a as usize, b as usize) < longest), "{}", graph.len());
    }
}

#[test]
fn only_whole_numbers_are_grouped() {
    let text = "9999 of 12345, 1234567.12345, 12345678…12345678 and 1234567...7654321";
    assert_eq!(super::markup::grouped(text), text.replace("of 12345, 1234567.", "of 12,345, 1,234,567."));
}

#[test]
fn a_reason_names_squares_and_leaves_labels_alone() {
    let text = "`[0, 0]` on [4, 2] and [0, 5], not [1, 6] or [1].";
    assert_eq!(fewest_model::answer::with_squares(text, Some(6)), "`[0, 0]` on e4 and a1, not [1, 6] or [1].");
    assert_eq!(fewest_model::answer::with_squares(text, None), text);
}
