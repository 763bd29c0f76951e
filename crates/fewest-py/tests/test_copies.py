"""A puzzle that has been copied, pickled, written or taken apart is the same puzzle."""

import copy
import pickle

import pytest

import fewest

# Each with its board and its optimum.
PATTERNS = [
    ("a.b/..c", "a??/??.", ".../...", 1),
    (".#/a.", "..", ".#/..", 1),
    ("a..b/.#../..c.", "a.b/#??", "..../.#../....", 1),
    ("a../..b", "?ab", ".../...", 2),
]


@pytest.mark.parametrize(("start", "goal", "board", "optimum"), PATTERNS)
def test_a_pattern_survives_every_copy(start, goal, board, optimum):
    puzzle = fewest.Puzzle(start=start, goal=goal, anywhere=True)
    copies = [copy.copy(puzzle), copy.deepcopy(puzzle), pickle.loads(pickle.dumps(puzzle))]
    copies += [fewest.loads(puzzle.to_toml()), fewest.loads(puzzle.to_json())]
    assert all(other == puzzle and hash(other) == hash(puzzle) for other in copies)
    copies.append(fewest.Puzzle(board=board, start=puzzle.start, goal=puzzle.goal))
    assert [fewest.solve(other).cost for other in copies] == [optimum] * 6


def test_the_last_move_may_cover_the_exit_of_a_side_that_has_left():
    puzzle = fewest.Puzzle(start="a.b", alternate=["a", "b"], goal={"a": {"exit": ["b1"]}, "b": "b1"})
    for move in fewest.solve(puzzle).plan:
        puzzle = pickle.loads(pickle.dumps(puzzle.after(move)))
    assert puzzle.is_solved and puzzle.legal_moves() == []


def test_a_hexagonal_board_is_copied():
    jump = {"jump": (0, 1), "capture": True}
    puzzle = fewest.Puzzle(lattice="hex", moves=jump, start="  o/ o ./. . .", goal={"o": [(0, 2)]})
    copied = pickle.loads(pickle.dumps(puzzle))
    assert copied == puzzle
    assert fewest.solve(copied).cost == 1
