//! Valid inputs in every format, for the mutations to start from.

/// Between them these use every key, board and rule, and get every family of reason.
pub const PUZZLES: [&str; 46] = [
    "start = 'R.o.oo./##.##.#'\ngoal = { R = 'g2', o = '?' }",
    "board = '70x70'\nmoves = { leap = [1, 3] }\nstart.a = [9, 9]\ngoal.a = [50, 30]",
    "board = 'line'\nmoves = { leap = [0, 1], toward = 'right' }\nstart.a = 5\ngoal.a = 0",
    "board = 'plane'\nstart.o = [[0, 0], [1, 0]]\ngoal.o = [[7, 7], [8, 7]]",
    "board = '5x3'\ncount = 'runs'\nstart = { a = 'a1', b = 'e1' }\ngoal = { a = 'e1', b = 'a1' }",
    "start = 'ab./...'\ngoal = 'a.b/...'\nalternate = ['a']",
    "moves = 'king'\nalternate = ['a', 'b']\nstart = 'a..../b....'\ngoal = '....a/.b...'",
    "start = 'TTT.FF'\ngoal = 'FF.TTT'\nmoves = { leap = [0, 1], jump = [0, 1], over = 'other' }",
    "start = 'oooo./oo.oo/.oooX'\ngoal = { X = 'a3', '*' = '?' }",
    "start = '.ooX/oooX'\ngoal = { X = { exit = ['a2'] }, o = '?' }",
    "start = 'A....B/##.###'\ngoal = { A = { any_of = ['e2', 'f2'] }, B = 'a2' }",
    "blocks = true\nstart = 'aab/cc./d..'\ngoal = 'cc?/aa?/???'\nalike = [['b', 'd']]",
    "start = 'a../..b'\ngoal = ['ab', 'b/a']\nanywhere = true",
    "moves = 'glide'\nstart = 'R../..G'\ngoal = { R = 'b1', '*' = '?' }\nwalls = '+-+-+-+/|   | |/+ + + +/|     |/+-+-+-+'",
    "; Notes\nA title\n######\n#@$ .#\n# *  #\n######\nAuthor: A\n\n2R\n",
    "7#|#.2b-.#|#2-p2-#|2(3#)#",
    "#####\n#$@.#\n#####",
    "02 ooooooooooBoAAooBooooooooooooooooooo 99\n",
    "board = { arcs = [['a', 'b', 2], ['b', 'c', 1], ['c', 'a', 3], ['b', 'd', 1], ['d', 'b', 1]] }\nstart = { x = 'a', y = 'b' }\ngoal = { x = 'c', y = 'b' }\nkeep_out.x = ['d']",
    "title = 'Knights'\nformat = 1\nmoves = 'knight'\nstart = '''\nB.B\n...\nW.W\n'''\ngoal = \"W.W/...\\nB.B\"",
    "moves = 'knight'\nstart = 'B.B/.../W.W'\ngoal = 'W.B/.../B.W'",
    "board = 'line'\nmoves = 'mirror'\nstart = { o = [1, 2, 30] }\ngoal = { o = [0, 3, 5] }",
    "board = 'line'\nmoves = 'mirror'\nstart = { o = [1, 2, 3] }\ngoal = { o = [0, 2, 4] }",
    "board = 'line'\nmoves = 'mirror'\nstart = { a = 1, b = 2, c = 3 }\ngoal = { a = 2, b = 1, c = 3 }",
    "board = '90x3'\nmoves = 'bishop'\nstart = { B = [0, 0] }\ngoal = { B = ['88', 2] }",
    "board = 'plane'\nmoves = { N = 'knight', R = 'rook' }\nstart = { N = [0, 0], R = [5, 5] }\ngoal = { N = [70, 9], R = [1, 2] }",
    "board = 'plane'\nmoves = { leap = [0, 2] }\nstart = { A = [0, 0] }\ngoal = { A = [1, 2] }",
    "board = '..#./..../#...'\nmoves = ['glide', { ride = [1, 1] }]\nstart = { A = 'a3' }\ngoal = { A = 'd2' }",
    "start = 'A.#.'\ngoal = '..#A'",
    "start = 'A...B/#.###'\ngoal = 'B...A/#.###'",
    "start = 'AB.../###.#'\ngoal = 'BA.../###.#'",
    "start = 'A.B.'\ngoal = 'B.A.'",
    "start = 'A.B.C'\ngoal = 'A.C.B'",
    "start = '1 2 3/4 5 0'\ngoal = '2 1 3/4 5 0'",
    "start = '1,2,3/4,5,_'\ngoal = '4,1,2/_,5,3'",
    "start = 'ABC../###.#'\ngoal = 'BAC../###.#'",
    "start = 'ab/cd'\ngoal = 'ba/cd'",
    "start = 'aa#b./..#.a'\ngoal = 'ab#a./..#.a'",
    "start = 'AB....../..#..#../..#..#../......DC'\ngoal = 'CD....../..#..#../..#..#../......BA'",
    "start = 'oo....../oo#..#../..#..#../........'\ngoal = '......../..#..#../..#..#oo/......oo'",
    "start = 'Xoo/oo.'\ngoal = '???/??X'\ncount = 'runs'",
    r#"{"board": {"edges": [["a", "b"], ["b", 3], [3, "d"], ["b", "e"]], "cells": ["z"]}, "start": {"p": ["a", "d"], "q": 3}, "goal": {"p": ["b", "?"], "q": {"any_of": ["a", "z"]}}}"#,
    "start = 'TT.FF'\ngoal = 'FF.TT'\n[moves]\nT = [{ leap = [0, 1], toward = ['right'] }, { jump = [0, 1], over = 'other' }]\nF = { leap = [0, 1], jump = [0, 1], toward = 'left' }",
    "start = { fen = 'n3/4/4/3K w - -' }\ngoal = { fen = '3n/4/4/K3' }\nalternate = ['white', 'black']\nno_attack = true",
    "start = '♖.♜/.x.'\ngoal = '♜.♖/.x.'\nmoves = 'rook'\nsides = { w = ['♖', 'x'], b = '♜' }\nalternate = ['w', 'b']",
    "{\"start\": \"A.\", \"goal\": \".A\"}\n{\"board\": \"3x3\", \"start\": {\"\\u00e9\": [0, 0]}, \"goal\": {\"é\": \"?\"}}\n",
];

pub const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n....\n.@T.\nG..S\n";
pub const SCENARIO: &str = "version 1\n0\tm.map\t4\t3\t0\t0\t3\t2\t4.2\n1\tm.map\t4\t3\t3\t2\t1\t0\t3\n";
pub const EDGE_LIST: &str = "# a graph\na b {}\nb (0, 1) {'colour': 'red'}\n(0, 1),3\nb\t4\n";
pub const COLUMNS: &str =
    "from,to,Length,One way,status,speed\na,b,2.5,no,open,0.5\nb,3,1,no,,\n3,a,4,yes,closed,\nb,Dock #1,1,no,ok,2\n";
pub const ON_EDGE_LIST: &str = "board = { edges = 'e.txt' }\nstart = { A = 'a', B = 3 }\ngoal = { A = 3, B = 'a' }";

/// Each has the places `1` and `2`. All but the first have two levels.
pub const SITES: [&str; 6] = [
    include_str!("sites/nav2.geojson"),
    include_str!("sites/lif-1.json"),
    include_str!("sites/lif-2.json"),
    include_str!("sites/rmf-graph.yaml"),
    include_str!("sites/rmf.building.yaml"),
    include_str!("sites/opentcs.xml"),
];

pub const SWAP: &str = "5 6 2 2 2 5\n######\n#....#\n#.##.#\n#....#\n######\n";
pub const CHECKERS: &str = "1 2 3\n0 3 5\n";
pub const BISHOP: &str = "3\n1 1 8 8\n1 2 2 2\n4 4 4 6\n";
