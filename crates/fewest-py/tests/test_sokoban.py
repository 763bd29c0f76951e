"""Sokoban files and LURD."""

import pickle

import pytest
from support import EXAMPLES

import fewest

LEVELS = "6#|#@-$.#|6#\n\n5#|#-$.#|5#\n\n5#|#$@.#|5#\n"


def test_a_collection_is_solved_and_checked_as_lurd():
    levels = fewest.load_all(EXAMPLES / "cellars.xsb", by="pushes")
    assert len(levels) == 5
    assert levels[1] == pickle.loads(pickle.dumps(fewest.load(EXAMPLES / "cellars.xsb", level=2, by="pushes")))
    for level in levels:
        answer = fewest.solve(level)
        assert sum(map(str.isupper, answer.to_lurd())) == answer.cost
        assert fewest.check(level, answer.to_lurd(), optimal=True)


def test_one_bad_level_loses_no_other():
    assert fewest.solve(fewest.loads(LEVELS, level=1)).to_lurd() == "rR"
    assert fewest.solve(fewest.loads(LEVELS, level=3)).reason.kind == "stranded-box"
    with pytest.raises(ValueError, match="level 2: there is no pusher"):
        fewest.loads(LEVELS, level=2)


def test_what_has_no_meaning_is_refused():
    with pytest.raises(ValueError, match="`by` must be"):
        fewest.loads(LEVELS, level=1, by="steps")
    with pytest.raises(ValueError, match="only a plan"):
        fewest.solve(fewest.loads(LEVELS, level=1), plan=False).to_lurd()
    with pytest.raises(ValueError, match="only one piece moves"):
        fewest.solve(fewest.Puzzle(start="A.", goal=".A")).to_lurd()


@pytest.mark.parametrize(
    "goal", [{"o": {"left": 1}}, {"o": [(2, 0), {"left": 1}]}, {"o": {"any_of": [(1, 0), (4, 0)], "left": 1}}]
)
def test_a_goal_gives_back_how_many_pieces_are_left(goal):
    keys = {"board": "5x1", "moves": {"jump": (0, 1), "capture": True, "chain": True}}
    pegs = fewest.Puzzle(start={"o": [(0, 0), (1, 0), (3, 0)]}, goal=goal, **keys)
    assert pegs.goal == goal
    assert fewest.Puzzle(start=pegs.start, goal=pegs.goal, **keys) == pegs
