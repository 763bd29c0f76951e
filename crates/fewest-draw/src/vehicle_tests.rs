//! Pictures of vehicles on a graph, and of bare boards.

use fastrand::Rng;
use fewest_inspect::InspectOptions;
use fewest_model::answer::Move;
use fewest_testing::{puzzle, random_vehicles_file};
use roxmltree::Document;
use serde_json::json;

use super::geometry::Geometry;
use super::tests::{assert_reaches_goal, checked, solved};
use super::*;

const TWO_WAYS: &str = "clearance = 1 \n start.v = 'a' \n goal.v = 'b' \n [board] \n xy = { a = [0, 0], b = [8, 0] }
    arcs = [{ from = 'a', to = 'b', id = 'flat', cost = 3 }, { from = 'a', to = 'b', id = 'hill', via = [[4, 3]] }]";

fn inspected(puzzle: &Puzzle) -> Inspection {
    Inspection::of_puzzle(puzzle, &InspectOptions::default(), &Budget::unlimited()).unwrap()
}

/// The times and the points between which a piece of an image goes straight.
type Motion = Vec<(f64, [f64; 2])>;

fn motions(svg: &str) -> Vec<Motion> {
    let document = Document::parse(svg).unwrap();
    let motion = |node: roxmltree::Node<'_, '_>| {
        let list = |name: &str| node.attribute(name).unwrap().split(';');
        let point = |text: &str| <[&str; 2]>::from(text.split_once(' ').unwrap()).map(|part| part.parse().unwrap());
        list("keyTimes").map(|time| time.parse().unwrap()).zip(list("values").map(point)).collect()
    };
    document.descendants().filter(|node| node.has_tag_name("animateTransform")).map(motion).collect()
}

fn point_at(motion: &Motion, time: f64) -> [f64; 2] {
    let next = motion.partition_point(|key| key.0 <= time);
    let (begin, from) = motion[next - 1];
    let (end, to) = motion[next];
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (time - begin) / (end - begin))
}

/// The words of an image, without its markup.
fn words(svg: &str) -> String {
    let document = Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    let line = |node: roxmltree::Node<'_, '_>| {
        node.descendants().filter(|part| part.is_text()).filter_map(|part| part.text()).collect::<String>()
    };
    texts.map(line).collect::<Vec<_>>().join(" ")
}

#[test]
fn vehicles_in_an_image_never_touch() {
    // A piece is 82 wide. Each of two centres is rounded by up to half a unit on each axis, and a clearance to thousandths.
    const LEAST_DISTANCE: f64 = 82.0 - 1.5 - 0.2;
    let mut rng = Rng::with_seed(3);
    let mut pairs = 0;
    for _ in 0..250 {
        let (file, puzzle) = random_vehicles_file(&mut rng, false);
        let (answer, picture) = solved(&puzzle);
        let bare = Picture::inspected(&inspected(&puzzle), &Budget::unlimited()).unwrap();
        for drawn in [&picture, &bare] {
            let svg = drawn.svg().unwrap();
            assert!(Document::parse(&svg).is_ok() && !svg.contains("NaN") && drawn.html().is_ok(), "{file}");
        }
        assert!(Terminal::default().inspected(&inspected(&puzzle)).is_ok());
        if answer.plan.is_none() {
            continue;
        }
        assert_reaches_goal(&picture);
        // Pieces that have left stay in the image unseen, and those between levels pass over others.
        let has_levels = file["board"]["xy"]["n0"][2].is_string();
        if puzzle.clearance().is_none_or(|clearance| clearance < 400) || has_levels || puzzle.setting().has_exits() {
            continue;
        }
        let motions = motions(&picture.svg().unwrap());
        for (one, other) in
            motions.iter().enumerate().flat_map(|(index, one)| motions[..index].iter().map(move |other| (one, other)))
        {
            for time in (0..1000).map(|step| f64::from(step) / 1000.0) {
                let [x, y] = point_at(one, time);
                let [other_x, other_y] = point_at(other, time);
                assert!((x - other_x).hypot(y - other_y) >= LEAST_DISTANCE, "{file}");
            }
            pairs += 1;
        }
    }
    assert!(pairs >= 5, "{pairs}");
}

#[test]
fn a_vehicle_takes_the_lane_that_its_move_names() {
    let puzzle = puzzle(TWO_WAYS);
    let budget = Budget::unlimited();
    let by = |lane: &str| json!({ "plan": [{ "from": "a", "to": "b", "lane": lane }] }).to_string();
    let [flat, hill] = ["flat", "hill"].map(|lane| checked(&puzzle, &by(lane), &budget).unwrap());
    assert_eq!([flat.headline(), hill.headline()], ["Legal plan: 3 units of length", "Legal plan: 10 units of length"]);
    let rise = |picture: &Picture| {
        let motion = &motions(&picture.svg().unwrap())[0];
        motion.iter().map(|key| motion[0].1[1] - key.1[1]).fold(0.0, f64::max)
    };
    // A vehicle is 82 wide, and so is the clearance of 1.
    assert_eq!(rise(&flat), 0.0);
    assert!((rise(&hill) - 3.0 * 82.0).abs() <= 1.0);

    let moves = puzzle.legal_moves().unwrap();
    let cost = |one: &Move| diagram(&puzzle, std::slice::from_ref(one), &[], &budget).unwrap()["cost"].clone();
    assert_eq!(moves.iter().map(cost).collect::<Vec<_>>(), ["3", "10"]);
}

#[test]
fn a_move_lasts_as_long_as_its_speed_limit_makes_it() {
    let lanes =
        "board.arcs = [{ from = 'a', to = 'b', length = 2, speed = 0.25 }, { from = 'b', to = 'c', length = 2 }]";
    let (_, picture) = solved(&puzzle(&format!("{lanes} \n start.v = 'a' \n goal.v = 'c'")));
    let times = picture.scene.animation.preferred_times().unwrap();
    assert_eq!((times.spans[0] / times.spans[1], times.makespan), (4.0, 10.0));
}

#[test]
fn levels_lie_side_by_side() {
    let stack = "start.v = 'a' \n goal.v = 'd' \n board.edges = [['a', 'b', 1], ['b', 'c', 5], ['c', 'd', 5]]
        board.xy = { a = [0, 0, 'Cellar'], b = [0, 0, 'Ground'], c = [0, 0, 'Attic'], d = [0, 0, 'Roof'] }";
    let (_, picture) = solved(&puzzle(stack));
    let chart = Geometry::new(&picture.scene).unwrap().chart.unwrap();
    for (level, frame) in chart.frames.iter().enumerate() {
        assert!(chart.spots.iter().enumerate().all(|(cell, &spot)| frame.holds(spot) == (cell == level)));
    }
    let words = words(&picture.svg().unwrap());
    assert!(["Cellar", "Ground", "Attic", "Roof", "Change of level"].iter().all(|name| words.contains(name)));
}

#[test]
fn every_rule_is_named_and_has_its_key() {
    let text = "clearance = 0.5 \n start = { v = 'a', w = 'e' } \n goal = { v = 'Dock', w = '?' } \n moves.w = 'none'
        loaded = ['v'] \n keep_out.v = [['a', 'd']] \n exclusive = [['b', 'c']] \n [board]
        edges = [{ from = 'a', to = 'b', loaded = true }, { from = 'b', to = 'c', speed = 0.5 },
                 { from = 'a', to = 'd', loaded = false }, { from = 'd', to = 'e', cost = 9 }]
        xy = { a = [0, 0], b = [3, 0], c = [6, 0], d = [0, 3], e = [3, 3] }
        no_turn = [['c', 'b', 'a']] \n stations.Dock = ['c']";
    let words = words(&solved(&puzzle(text)).1.svg().unwrap());
    let wanted = [
        "at the least total cost",
        "Centres stay at least 0.5 apart.",
        "The zone holds one piece at a time.",
        "`w` never moves.",
        "Crosses mark what is closed to `v`.",
        "`v` is loaded.",
        "One turn is forbidden.",
        "Speed limits slow some moves.",
        "Clearance: 0.5 between vehicles' centres.",
        "Dock (c)",
        "cost 9",
        "speed ≤0.5",
        "Vehicle, at its true size",
        "Never moves",
        "Zone for one vehicle at a time",
        "Only with a load",
        "Only without a load",
        "Closed lane",
        "Station",
        "Forbidden turn",
    ];
    for part in wanted {
        assert!(words.contains(part), "{part}: {words}");
    }
}

#[test]
fn places_of_any_size_are_drawn() {
    for (far, clearance) in [(1e308, 1.0), (1e-300, 1e9), (0.0, 0.001), (1e9, 0.001), (1e308, 0.0)] {
        let file = json!({
            "board": { "edges": [["a", "b", 1], ["b", "c", 1]], "xy": { "a": [-far, 0], "b": [far, far], "c": [0, -far] } },
            "clearance": clearance,
            "start": { "v": "a" },
        });
        let puzzle = fewest_model::format::Reader { goal_optional: true, ..Default::default() };
        let puzzle = puzzle.parse(&file.to_string(), &Budget::unlimited()).unwrap();
        let found = inspected(&puzzle);
        for picture in [Picture::new(&puzzle, &Budget::unlimited()), Picture::inspected(&found, &Budget::unlimited())] {
            let svg = picture.unwrap().svg().unwrap();
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{file}");
        }
        assert!(Terminal::default().inspected(&found).is_ok());
    }
}

#[test]
fn a_bare_board_keeps_users_text_as_text() {
    let hostile = "</script><a>\u{1b}[31m\u{202e}&";
    let file = json!({
        "title": hostile,
        "board": {
            "arcs": [{ "from": hostile, "to": "b", "length": 1, "id": hostile, "vehicle": hostile }, [hostile, "b", 2]],
            "xy": { hostile: [0, 0, hostile], "b": [0, 0, "<b>"] },
            "stations": { "<a>": [hostile] },
        },
        "start": { hostile: hostile },
        "goal": { hostile: "b" },
    });
    let puzzle: Puzzle = file.to_string().parse().unwrap();
    let found = inspected(&puzzle);
    for picture in [Picture::inspected(&found, &Budget::unlimited()).unwrap(), solved(&puzzle).1] {
        let svg = picture.svg().unwrap();
        let html = picture.html().unwrap();
        let document = Document::parse(&svg).unwrap();
        assert!(document.descendants().all(|node| !["script", "a", "b"].contains(&node.tag_name().name())));
        assert!(words(&svg).contains("<a> (</script>"));
        assert_eq!((html.matches("</script").count(), html.matches("<a>").count()), (2, 0));
        assert!(!(svg + &html).contains(['\u{1b}', '\u{202e}']));
    }
    assert!(!Terminal::default().inspected(&found).unwrap().contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_terminal_shows_a_grids_dead_ends_and_what_is_cut_off() {
    let expected = "\
│ · · ▒▒⊘
│ · · ▒▒▒▒
│ ▒▒· ▲ ▒▒
│ ⊘ Cannot be reached or left
│ ▲ Dead end
";
    let found = inspected(&puzzle("start = 'A.#./..##/#..#' \n goal = '.A#./..##/#..#'"));
    assert_eq!(Terminal::default().inspected(&found).unwrap(), expected);
    let wide = inspected(&puzzle("board = '100x1' \n start.A = [0, 0] \n goal.A = [1, 0]"));
    assert!(Terminal::default().inspected(&wide).unwrap_err().message().ends_with(".html or .svg file"));
}
