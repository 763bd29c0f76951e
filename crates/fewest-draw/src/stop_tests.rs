//! Pictures of stops and waits.

use fewest_testing::puzzle;
use roxmltree::{Document, Node};

use super::tests::solved;
use super::*;

/// `v` drives over its exit to a stop, comes back, and waits there before it leaves.
const ERRAND: &str = "start = 'v..' \n goal.v = { exit = ['b1'] } \n ready.v = 1
    stops.v = [{ at = 'c1', wait = 2 }, { at = 'b1', wait = 4 }]";

/// The times of an animation, as shares of its loop.
fn key_times(animation: Node<'_, '_>) -> Vec<f64> {
    animation.attribute("keyTimes").unwrap().split(';').map(|time| time.parse().unwrap()).collect()
}

#[test]
fn an_image_numbers_the_stops_and_shows_each_wait_before_its_piece_leaves() {
    let svg = solved(&puzzle(ERRAND)).1.svg().unwrap();
    assert!(svg.contains("side by side in 10 units of time") && svg.contains("Time left to wait"));
    let document = Document::parse(&svg).unwrap();
    let with = |name: &'static str, value: &'static str| {
        document.descendants().filter(move |node| node.attribute(name) == Some(value))
    };
    let numbers: Vec<_> = with("class", "stop").filter_map(|mark| mark.next_sibling_element()?.text()).collect();
    assert_eq!(numbers[..2], ["1", "2"]);

    let times = key_times(with("attributeName", "stroke-dashoffset").next().unwrap());
    let [begin, end] = [times[1], times[times.len() - 2]];
    let in_units = |time: &f64| (10.0 * (time - begin) / (end - begin)).round();
    let waits: Vec<Vec<f64>> = times[1..10].chunks(3).map(|wait| wait[1..].iter().map(in_units).collect()).collect();
    assert_eq!(waits, [[0.0, 1.0], [3.0, 5.0], [6.0, 10.0]]);
    let fading = key_times(with("attributeName", "opacity").next().unwrap());
    assert_eq!(in_units(&fading[1]), 10.0);
}

#[test]
fn a_piece_stays_on_the_board_while_it_passes_its_exit() {
    let errand = puzzle(ERRAND);
    let steps = Terminal::default().steps(&errand, &solved(&errand).0.plan.unwrap()).unwrap();
    assert_eq!(steps.matches("(leaves)").count(), 1, "{steps}");
    assert!(steps.contains("b1 → c1 (stop 1)") && steps.contains("c1 → b1 (stop 2) (leaves)"), "{steps}");
    let pieces = steps.split_whitespace().filter(|word| *word == "v").count();
    assert_eq!(pieces, 3, "the start and two moves have it\n{steps}");
}
