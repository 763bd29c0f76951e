//! Keys and doors: collect every key of a maze. The key `a` opens the door `A`, and so on.

use fewest::Budget;
use fewest::search::Problem;

/// The walker's place in the drawing, and a bit for each key that it holds.
pub type Walker = (u16, u32);

/// The drawing has a wall all round.
pub struct Maze<'a> {
    marks: &'a [u8],
    row: usize,
    pub start: Walker,
    pub all_keys: u32,
}

impl Maze<'_> {
    pub fn new(drawing: &str) -> Maze<'_> {
        Maze {
            marks: drawing.as_bytes(),
            row: drawing.find('\n').unwrap() + 1,
            start: (drawing.find('@').unwrap() as u16, 0),
            all_keys: drawing.bytes().filter(u8::is_ascii_lowercase).map(|key| 1 << (key - b'a')).sum(),
        }
    }

    pub fn moves(&self, &(place, keys): &Walker, next: &mut Vec<Walker>) {
        let place = usize::from(place);
        for to in [place - 1, place + 1, place - self.row, place + self.row] {
            match self.marks[to] {
                b'#' => {}
                door @ b'A'..=b'Z' if keys >> (door - b'A') & 1 == 0 => {}
                key @ b'a'..=b'z' => next.push((to as u16, keys | 1 << (key - b'a'))),
                _ => next.push((to as u16, keys)),
            }
        }
    }
}

pub fn main() {
    let maze = Maze::new("###########\n#c.A.@..#b#\n#.###.#.B.#\n#d.C#a#.###\n###########");
    let problem = Problem::new(maze.start, |at, next| maze.moves(at, next), |&(_, keys)| keys == maze.all_keys);
    // The key `b` lies behind its own door.
    assert!(problem.solve(&Budget::unlimited()).is_impossible());

    let maze = Maze::new("###########\n#c.A.@..#b#\n#.###.#.D.#\n#d.C#a#.###\n###########");
    let problem = Problem::new(maze.start, |at, next| maze.moves(at, next), |&(_, keys)| keys == maze.all_keys);
    assert_eq!(problem.solve(&Budget::unlimited()).optimum(), Some(22));
}
