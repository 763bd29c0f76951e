"""`Traffic` in Python. The library's own tests drive it at random."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import networkx as nx
import numpy as np
import pytest

from fewest import Puzzle, Traffic


def drive(traffic, start=0, steps=20):
    moves = []
    for now in range(start, start + steps):
        for move in traffic.release(now):
            traffic.arrived(move.piece, now + 1)
            moves.append(move)
    return moves


def test_stops_come_back_as_they_can_be_sent():
    board = {"edges": [[1, 2], [2, 3], [3, 4]], "stations": {"Dock": [3, 4]}}
    traffic = Traffic(Puzzle(board=board, start={7: 1}, stops={7: [2]}), time_limit=None)
    traffic.send(7, ["Dock", {"at": 1, "wait": Decimal("2.5"), "loaded": True}, {"any_of": {2, 4}}])
    traffic.send("7", np.int64(1))
    stops = ["2", "Dock", {"at": "1", "wait": 2.5, "loaded": True}, {"any_of": ["2", "4"]}, "1"]
    assert traffic.stops(7) == stops
    traffic.send(7, stops)
    assert traffic.stops(7) == stops + stops
    assert [move.stops for move in drive(traffic, steps=5)] == [1, 2, None, 3]


def test_a_graphs_own_nodes_name_stops_moves_and_closures():
    puzzle = Puzzle(board=nx.grid_2d_graph(2, 2), stations={"Dock": [(0, 1)]}, start={"a": (0, 0)})
    traffic = Traffic(puzzle, time_limit=None)
    traffic.send("a", ["Dock", (1, 1)])
    assert traffic.stops("a") == ["Dock", (1, 1)]
    traffic.close([(0, 0), (0, 1)])
    traffic.close((1, 1))
    assert list(traffic.stuck) == ["a"] and traffic.release(0) == []
    traffic.open((1, 1))
    assert traffic.release(0) == [("a", (0, 0), (1, 0))] and traffic.stuck == {}
    assert [move.target for move in traffic.route("a")] == [(1, 1), (0, 1), (1, 1)]


@pytest.mark.parametrize("place", [(1, 0), "b2", ("a2", "b2"), [(2, 0), (1, 0)]])
def test_a_grid_has_cells_and_lanes_to_close(place):
    traffic = Traffic(Puzzle(start="A../..."), time_limit=None)
    traffic.close(place)
    traffic.send("A", (2, 0))
    assert len(drive(traffic)) == 4 and traffic.stops("A") == []


def test_a_halted_vehicle_is_stuck_until_it_resumes():
    traffic = Traffic(Puzzle(start="A.."), time_limit=None)
    traffic.send("A", ["c1"])
    traffic.halt("A")
    assert drive(traffic) == [] and traffic.stuck == {"A": "`A` is halted"}
    traffic.resume("A")
    assert len(drive(traffic, start=20)) == 2


@pytest.mark.parametrize(
    ("call", "arguments", "cause"),
    [
        ("send", ("A", ["b1", "z9"]), "stop 2 of `A` is no cell"),
        ("send", ("A", [{"at": "b1", "wait": -1}]), "negative"),
        ("send", ("A", [{"at": "b1", "wiat": 1}]), "wiat"),
        ("send", ("A", None), "expected a cell"),
        ("send", ("Z", ["b1"]), "no vehicle has the label `Z`"),
        ("arrived", ("B", 9), "holds no released move"),
        ("arrived", ("A", 4), "runs backwards"),
        ("release", ("9",), "invalid `now`"),
        ("release", (float("inf"),), "a number from 0"),
        ("release", (9, 0), "invalid `ahead`"),
        ("close", (["a1", "c1"],), "no lane joins"),
    ],
)
def test_bad_input_leaves_it_as_it_was(call, arguments, cause):
    traffic = Traffic(Puzzle(start="A..B", stops={"A": ["c1"]}), time_limit=None)
    traffic.release(5)
    with pytest.raises(ValueError, match=cause):
        getattr(traffic, call)(*arguments)
    traffic.arrived("A", 6)
    assert traffic.stops("A") == [(2, 0)] and traffic.release(6) == [("A", (1, 0), (2, 0))]


def test_what_cannot_run_is_refused():
    with pytest.raises(ValueError, match="rides"):
        Traffic(Puzzle(start="A..", moves="rook"))
    with pytest.raises(ValueError, match="time_limit"):
        Traffic(Puzzle(start="A.."), time_limit=-1)
    with pytest.raises(TypeError, match="fewest.Puzzle"):
        Traffic("site.toml")


def test_threads_share_one():
    traffic = Traffic(Puzzle(start="A.../B.../C.../D..."), time_limit=None)

    def work(row):
        traffic.send("ABCD"[row], [(3, row)])
        return traffic.release(0, ahead=9)

    with ThreadPoolExecutor(4) as pool:
        assert sum(len(moves) for moves in pool.map(work, range(4))) == 12
