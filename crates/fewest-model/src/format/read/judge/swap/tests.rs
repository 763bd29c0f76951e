use std::io::{self, Read};

use fastrand::Rng;

use super::stream::{classify, classify_portably};
use super::*;
use crate::puzzle::FiniteBoard;

const CLEAN: &str = "4 5 2 2 3 4\n#####\n#...#\n##..#\n#####\n";

/// The grid, and each piece's start.
fn parts(input: &mut dyn Read) -> (Grid, Vec<(u32, u32)>) {
    let puzzle = read(input).unwrap().finite().unwrap();
    let FiniteBoard::Grid(grid) = &puzzle.board else { panic!("not a grid") };
    (grid.clone(), puzzle.pieces.iter().map(|piece| grid.coordinates(piece.start)).collect())
}

/// Gives a few bytes at a time, as a slow pipe does, and is sometimes interrupted.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.usize(..200).min(buffer.len()) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            length => self.0.read(&mut buffer[..length]),
        }
    }
}

#[test]
fn reads_files_as_people_save_them() {
    let clean = parts(&mut CLEAN.as_bytes());
    assert_eq!(clean.1, [(1, 1), (3, 2)]);
    let crlf = CLEAN.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let variants = [
        crlf.clone().into_bytes(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        CLEAN.trim_end().into(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.replace(' ', "\t").into_bytes(),
        CLEAN.replace(' ', "\n").into_bytes(),
        format!("\n\n  {}\n\n", CLEAN.replace('\n', " \t\n\n    ")).into_bytes(),
    ];
    for variant in variants {
        assert_eq!(parts(&mut variant.as_slice()), clean, "{variant:?}");
    }
}

#[test]
fn reads_boards_of_any_size_without_a_border_in_pieces_of_any_size() {
    let mut rng = Rng::with_seed(6);
    let sizes = (2..200).map(|width| (width, 1 + width % 7)).chain([(70_000, 3), (2, 40_000), (1500, 100)]);
    for (width, height) in sizes {
        let grid = Grid::from_fn(width, height, |x, y| (y == 0 && x < 2) || rng.bool());
        let mut text = format!("{height} {width} 1 2 1 1\n");
        for y in 0..height as u32 {
            text.extend((0..width as u32).map(|x| if grid.contains(grid.index(x, y)) { '.' } else { '#' }));
            text.push('\n');
        }
        let expected = (grid, vec![(1, 0), (0, 0)]);
        assert!(parts(&mut text.as_bytes()) == expected, "{width}x{height}");
        assert!(parts(&mut Trickle(text.as_bytes(), rng.fork())) == expected, "{width}x{height}");
    }
}

#[test]
fn bad_input_gets_its_place_and_its_cause() {
    let long_row = format!("1 200 1 1 1 2\n{}x{}\n", ".".repeat(130), ".".repeat(69));
    let cases = [
        ("", (1, 1), "the input ends before the height H"),
        ("2 3 1 1", (1, 8), "the input ends before the row of B"),
        ("2 x", (1, 3), "expected the width W, a positive whole number, but found `x`"),
        ("-2 3", (1, 1), "found `-2`"),
        ("2 3 1 1 2\n...\n...", (2, 1), "expected the column of B"),
        ("99999999999999999999999 3", (1, 1), "the height H is too large"),
        ("0 3 1 1 1 2", (1, 1), "this one is 3x0"),
        ("1000000 1000000 1 1 1 2\n..", (1, 1), "this one is 1000000x1000000"),
        ("16000 16000 1 1 1 2\n..\n", (2, 3), "row 1 has 2 cells, but the header's width is 16000"),
        ("2 3 3 1 1 2", (1, 5), "the row of A is 3, which is off the board"),
        ("2 3 1 1 1 0", (1, 11), "the column of B is 0, which is off the board"),
        ("2 3 1 2 1 2\n...\n...", (1, 9), "A and B stand on one cell, at row 1, column 2"),
        ("2 3 1 1 2 3\n...\n..#", (1, 9), "B stands on a wall, at row 2, column 3"),
        ("2 3 1 1 2 3\n...\n", (3, 1), "the input ends after 1 row, but the header promises 2"),
        ("2 3 1 1 2 3\n...\n..", (3, 3), "the input ends in row 2, after 2 cells of 3"),
        ("2 3 1 1 2 3\r\n..\r\n...", (2, 3), "row 1 has 2 cells"),
        ("2 3 1 1 2 3\n...\n  ....", (3, 6), "row 2 is longer than the header's width of 3"),
        ("2 3 1 1 2 3\n... ...\n", (2, 5), "row 1 is longer than the header's width of 3"),
        ("2 3 1 1 2 3\n. . .\n...", (2, 2), "row 1 has white space inside it"),
        ("2 3 1 1 2 3\n.é.\n...", (2, 2), "`é` is no cell"),
        ("2 3 1 1 2 3 4\n...\n...", (1, 13), "`4` is no cell"),
        ("2 3 1 1 2 3\n...\n...\n...\n", (4, 1), "the input goes on after the header's 2 rows"),
        (&long_row, (2, 131), "`x` is no cell"),
    ];
    for (text, place, cause) in cases {
        let error = read(&mut text.as_bytes()).unwrap_err();
        assert!(error.place() == Some(place) && error.message().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn damaged_input_is_read_or_refused_with_a_place() {
    let mut rng = Rng::with_seed(7);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            let patch = rng.choice(*b"#. \n\r019-\0\xff\xfe").filter(|_| rng.u8(..4) > 0);
            bytes.splice(at..at + rng.usize(..2), patch);
        }
        if let Err(error) = read(&mut bytes.as_slice()) {
            assert!(error.place().is_some(), "{bytes:?}: {error}");
            refused += 1;
        }
    }
    assert!((2500..5000).contains(&refused), "{refused}");
}

#[test]
fn both_classifiers_know_every_byte_in_every_place() {
    for (byte, at) in (0..=255).flat_map(|byte| (0..64).map(move |at| (byte, at))) {
        let mut block = [b'#'; 64];
        block[at] = byte;
        let expected = (u64::from(byte == b'.') << at, !(u64::from(byte != b'.' && byte != b'#') << at));
        assert_eq!([classify(&block), classify_portably(&block)], [expected; 2]);
    }
}
