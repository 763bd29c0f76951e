"""Bad input raises `ValueError`, in the program's words."""

import json
import re

import pytest
from support import EXAMPLES, GUARINI, printed_json

import fewest
from fewest import Puzzle


def refusal(call, *arguments, **keywords):
    with pytest.raises(ValueError) as raised:
        call(*arguments, **keywords)
    return str(raised.value)


@pytest.mark.parametrize(
    "keys",
    [
        GUARINI | {"moves": "nkight"},
        GUARINI | {"mvoes": "rook"},
        GUARINI | {"goal": "W.W/.../B.."},
        GUARINI | {"start": "B.B/../W.W"},
        GUARINI | {"count": 3},
        GUARINI | {"format": 2},
        GUARINI | {"alternate": ["W", "\x1b[31m"]},
        {"goal": "A."},
        {"start": "A."},
        {"board": "2x2", "start": {"a": [2, 0]}, "goal": {"a": [0, 0]}},
        {"board": "2x2", "start": {"a": [0.5, 0]}, "goal": {"a": [0, 0]}},
        {"board": {"edges": [["a", "b", -2]]}, "start": {"x": "a"}, "goal": {"x": "b"}},
    ],
)
def test_a_bad_puzzle_gets_the_programs_message(keys, tmp_path):
    (path := tmp_path / "bad.json").write_text(json.dumps(keys))
    theirs = printed_json("solve", path)["error"]
    assert refusal(lambda: fewest.solve(Puzzle(**keys))) == re.sub(r"^.*?bad.json:1:\d+: ", "", theirs)
    if "goal" in keys:
        assert refusal(fewest.load, path) == refusal(fewest.load_all, path) == theirs
        assert refusal(fewest.loads, json.dumps(keys)).startswith("line 1, column ")


def test_bad_files_get_the_programs_message(tmp_path):
    missing, scenario = tmp_path / "missing.toml", EXAMPLES / "warehouse.scen"
    assert refusal(fewest.load, missing) == printed_json("solve", missing)["error"]
    assert refusal(fewest.load, scenario, agents=999) == printed_json("solve", scenario, "--agents", 999)["error"]
    (broken := tmp_path / "broken.map").write_text("type octile\nheight 1\nwidth 2\nmap\n.!\n")
    assert refusal(Puzzle, board={"map": broken}, start={"a": (0, 0)}).startswith(f"{broken}:5:2: ")
    (answer := tmp_path / "answer.json").write_text('{"status": "best"}')
    for path in (answer, missing):
        theirs = printed_json("check", EXAMPLES / "guarini.toml", path)["error"]
        assert refusal(fewest.check, Puzzle(**GUARINI), path) == theirs


def test_values_that_no_file_can_hold():
    cycle = []
    cycle.append(cycle)
    for cells in (cycle, float("nan"), object(), b"a1", 1j, "\ud800", None):
        assert refusal(Puzzle, board="2x2", start={"a": cells})
    assert "twice" in refusal(Puzzle, board="2x2", start={1: (0, 0), "1": (1, 1)})
    assert "neither" in refusal(Puzzle, board="2x2", start={(0, 0): "a"})
    assert refusal(fewest.check, Puzzle(**GUARINI), 7)
    assert refusal(fewest.check, Puzzle(**GUARINI), [("a1",)])
    assert refusal(fewest.explore, Puzzle(board="plane", moves="rook", start={"R": (0, 0)}))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("time_limit", value) for value in (-1, float("nan"), "5")],
        *[("memory_limit", value) for value in (0, 1.5)],
        *[("threads", value) for value in (0, 1025)],
        *[("seed", value) for value in (-1, 2**64, None)],
    ],
)
def test_a_bad_option_is_named(name, value):
    assert name in refusal(fewest.solve, Puzzle(**GUARINI), **{name: value})


def test_huge_limits_are_no_limits():
    for time_limit in (float("inf"), 10**400):
        assert fewest.solve(Puzzle(**GUARINI), time_limit=time_limit, memory_limit=2**60).cost == 16


def test_a_path_is_no_puzzle():
    with pytest.raises(TypeError, match="fewest.load"):
        fewest.solve("guarini.toml")
