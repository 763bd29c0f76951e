"""The keys for vehicles on a graph, a move's lane, `to_networkx` and `inspect`."""

import copy
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import Any

import networkx as nx
import pytest
from support import EXAMPLES, printed_json, run

import fewest
from fewest import Move, Puzzle

# The cheap lane is for empty vehicles only.
TWO_WAYS: dict[str, Any] = {
    "arcs": [
        {"from": "a", "to": "b", "id": "flat", "cost": 3, "loaded": False},
        {"from": "a", "to": "b", "id": "hill", "via": [(4, 3)], "speed_percent": 50},
        {"from": "b", "to": "c", "speed": 0.5},
    ],
    "xy": {"a": (0, 0), "b": (8, 0), "c": (9, 0)},
}
TRIP: dict[str, Any] = {"start": {"v": "a"}, "goal": {"v": "c"}}


def through_pickle(value: Any) -> Any:
    return pickle.loads(pickle.dumps(value))


def square(**keys: Any) -> Puzzle:
    """Four nodes that are tuples, in a ring, with a vehicle that goes from one to the next."""
    graph = nx.grid_2d_graph(2, 2)
    trip = {"start": {"v": (0, 0)}, "goal": {"v": (0, 1)}, "xy": {node: node for node in graph}}
    return Puzzle(board=graph, **trip | keys)


def test_a_move_is_still_three_things() -> None:
    move = Move("v", "a", "b", lane="hill", leaves=True)
    assert (*move,) == move == Move("v", "a", "b") and hash(move) == hash(("v", "a", "b"))
    copies = [pickle.loads(pickle.dumps(move, protocol)) for protocol in range(pickle.HIGHEST_PROTOCOL + 1)]
    for same in [*copies, copy.deepcopy(move), move._replace(piece="v")]:
        assert (type(same), same, same.lane, same.leaves) == (Move, move, "hill", True)
    assert move._replace(lane=None).lane is None and Move._make("vab").leaves is False
    assert eval(repr(move)).lane == "hill"
    with pytest.raises(AttributeError):
        move.lane = "flat"  # type: ignore[misc]
    plain_tuple_pickle = b"\x80\x02cfewest._move\nMove\nX\x01\x00\x00\x00vK\x01K\x02\x87\x81."
    old = pickle.loads(plain_tuple_pickle)
    assert (old, old.lane, old.leaves) == (("v", 1, 2), None, False)


def test_a_move_that_leaves_says_so() -> None:
    puzzle = Puzzle(start="A..", goal={"A": {"exit": ["c1"]}})
    plan = fewest.solve(puzzle).plan
    assert [move.leaves for move in plan] == [False, True] and fewest.check(puzzle, plan)
    assert puzzle.after(plan[0]).legal_moves()[-1].leaves


def test_a_moves_lane_is_played_and_checked() -> None:
    empty, loaded = Puzzle(board=TWO_WAYS, **TRIP), Puzzle(board=TWO_WAYS, loaded=["v"], **TRIP)
    flat, hill = empty.legal_moves()
    assert (flat.lane, hill.lane) == ("flat", "hill")
    assert [move.lane for move in fewest.solve(loaded).plan] == ["hill", None]
    assert loaded.after(hill).start == loaded.after(("a", "b")).start == {"v": ["b"]}
    with pytest.raises(ValueError, match="without a load"):
        loaded.after(flat)
    assert "11 units" in str(fewest.check(empty, [hill, ("b", "c")]))
    assert fewest.check(loaded, [flat, ("b", "c")]).plan == "false"
    assert fewest.explore(loaded, solutions=1).solutions[0][0].lane == "hill"


def test_an_answer_keeps_its_clearance_lanes_and_waits() -> None:
    puzzles = [fewest.load(EXAMPLES / "depot.toml"), Puzzle(board=TWO_WAYS, clearance=Decimal("0.8"), **TRIP)]
    with ThreadPoolExecutor(1) as executor:
        sent = list(fewest.solve_many(puzzles, executor, schedule=True))
    for puzzle, clearance, other in zip(puzzles, [1, Decimal("0.8")], sent):
        answer = fewest.solve(puzzle, schedule=True, threads=1)
        for same in (answer, through_pickle(answer), other):
            assert same.clearance == same.puzzle.clearance == clearance
            assert (same.to_json(), same.to_csv(), same.schedule) == (
                answer.to_json(),
                answer.to_csv(),
                answer.schedule,
            )
            assert [move.lane for move in same.plan] == [entry["lane"] for entry in json.loads(same.to_json())["plan"]]
            assert all(isinstance(timing.after, list) for timing in same.schedule.times)
    assert fewest.solve(square()).clearance is None and fewest.solve(square(exclusive=[[(1, 1)]])).clearance == 0


def test_nodes_of_any_type_serve_in_every_key() -> None:
    assert fewest.solve(square()).cost == 1
    for lane in ([(0, 0), (0, 1)], ((0, 1), (0, 0)), {(0, 0), (0, 1)}):
        assert fewest.solve(square(keep_out={"*": [lane]})).cost == 3
    assert fewest.solve(square(keep_out={"v": ((1, 0), ((0, 0), (0, 1)))})).status == "impossible"
    turn = [((1, 0), (0, 0), (0, 1))]
    assert fewest.solve(square(no_turn=turn)).cost == 1
    assert fewest.solve(square(no_turn=turn, came_by=[((1, 0), (0, 0))])).cost == 3
    assert fewest.solve(square(stations={"Dock": [(1, 1), (1, 0)]}, goal={"v": "Dock"})).plan[0].target == (1, 0)

    parked = {"start": {"v": (0, 0), "w": (1, 1)}, "goal": {"v": (0, 1), "w": "?"}, "moves": {"w": "none"}}
    assert fewest.solve(square(clearance=1, **parked)).cost == 1
    assert fewest.solve(square(clearance=1.2, **parked)).status == "impossible"
    assert fewest.solve(square(exclusive=[[(1, 1), [(0, 0), (0, 1)]]], **parked)).status == "impossible"
    with pytest.raises(ValueError, match=r"`exclusive`: `\(5, 5\)` is no cell"):
        square(exclusive=[[(0, 0), (5, 5)]])


def test_levels_keep_vehicles_apart() -> None:
    graph = nx.Graph([(1, 2, {"weight": 4}), (2, frozenset("x"), {"weight": 5})])
    trips = {"start": {"v": 1, "w": frozenset("x")}, "goal": {"v": 2, "w": "?"}, "clearance": 1}
    places = {1: (0, 0, 0), 2: (4, 0, 0), frozenset("x"): (0, 0, 1)}
    assert fewest.solve(Puzzle(board=graph, xy=places, **trips)).cost == 4
    with pytest.raises(ValueError, match="0 apart"):
        Puzzle(board=graph, xy={node: place[:2] for node, place in places.items()}, **trips)


def test_a_graphs_attributes_are_read_only_where_they_are_meant() -> None:
    graph = nx.DiGraph([(0, 1, {"weight": 2, "cost": 7, "loaded": False})])
    trip = {"board": graph, "start": {"v": 0}, "goal": {"v": 1}}
    with pytest.raises(ValueError, match="`cost` cannot be obeyed"):
        Puzzle(**trip)
    assert [fewest.solve(Puzzle(attributes=read, **trip)).cost for read in (False, True, ["loaded"])] == [2, 7, 2]
    assert fewest.solve(Puzzle(loaded="v", **trip)).status == "impossible"
    with pytest.raises(ValueError, match="'weigth'"):
        Puzzle(attributes=["weigth"], **trip)
    with pytest.raises(ValueError, match="use a `DiGraph`"):
        Puzzle(board=nx.Graph([(0, 1, {"via": [(0, 1), (1, 1)]})]), start={"v": 0}, attributes=True)
    with pytest.raises(ValueError, match="`no_turn` goes with a NetworkX graph"):
        Puzzle(board=TWO_WAYS, no_turn=[], **TRIP)


def test_to_networkx_says_all_of_the_cells_and_the_lanes() -> None:
    board = TWO_WAYS | {"no_turn": [("a", "b", "c")], "stations": {"Dock": ["b", "c"]}}
    keys = {"clearance": 0.5, "exclusive": [["a", ("b", "c")]], "keep_out": {"v": ["c", ("c", "b")]}}
    graph = Puzzle(board=board, **keys, **TRIP).to_networkx()
    assert isinstance(graph, nx.MultiDiGraph)
    assert dict(graph.nodes) == {"a": {"xy": (0, 0)}, "b": {"xy": (8, 0)}, "c": {"xy": (9, 0), "keep_out": ("v",)}}
    assert list(graph.edges(data=True)) == [
        ("a", "b", {"length": 8, "cost": 3, "weight": 3, "loaded": False, "id": "flat"}),
        ("a", "b", {"length": 10, "weight": 10, "via": [(4, 3)], "speed_percent": 50, "id": "hill"}),
        ("b", "c", {"length": 1, "weight": 1, "speed": 0.5, "keep_out": ("v",)}),
    ]
    said = {"clearance": 0.5, "exclusive": [["a", ["b", "c"]]], "stations": {"Dock": ["b", "c"]}}
    assert graph.graph == said | {"no_turn": [("a", "b", "c")], "creator": "fewest"}


def test_a_puzzle_on_its_own_graph_is_the_same_puzzle() -> None:
    typed = {
        "arcs": [{"from": "a", "to": "b", "length": 1, "vehicle": "tug"}, ["b", "c", 1]],
        "xy": {"a": (0, 0, "down"), "b": (0, 0, "up"), "c": (1, 0, "up")},
        "no_turn": {"lift": [("a", "b", "c")]},
        "vehicle": "tug",
    }
    cases = [
        (Puzzle(board=TWO_WAYS, clearance=0.5, exclusive=[["a", ("b", "c")]], **TRIP), {}),
        (Puzzle(board=typed, **TRIP), {"vehicle": "tug"}),
        (square(no_turn=[((1, 0), (0, 0), (0, 1))], exclusive=[[(1, 1), [(0, 0), (0, 1)]]]), {}),
        (fewest.load(EXAMPLES / "depot.toml"), {"keep_out": {"cal": ["13", "14", "16"]}}),
    ]
    for puzzle, keys in cases:
        again = Puzzle(board=puzzle.to_networkx(), start=puzzle.start, goal=puzzle.goal, title=puzzle.title, **keys)
        assert json.loads(again.to_json()) == json.loads(puzzle.to_json())


def test_a_grid_becomes_the_graph_of_its_steps() -> None:
    graph = Puzzle(start="A./#.", walls=[("a2", "b2")]).to_networkx()
    assert (list(graph), list(graph.edges)) == ([(0, 0), (1, 0), (1, 1)], [((1, 0), (1, 1)), ((1, 1), (1, 0))])
    with pytest.raises(ValueError, match="endless"):
        Puzzle(board="line", start={"a": 0}).to_networkx()


def test_an_inspection_is_the_programs_and_pickles() -> None:
    site = EXAMPLES / "fleet/depot.geojson"
    found = fewest.inspect(site, clearance=3.5)
    assert json.loads(found.to_json()) == printed_json("inspect", site, "--clearance", 3.5)
    assert f"{found}\n" == run("inspect", site, "--clearance", 3.5).stdout
    assert (found.source, found.clearance, found.near_cells[0]["distance"]) == ("site", Decimal("3.5"), 3)
    again = through_pickle(found)
    assert again == found and again.to_svg() == found.to_svg() and "Too near a node" in again.to_html()
    assert fewest.inspect(site).is_default_clearance


def test_an_inspection_has_the_callers_own_cells(tmp_path: Path) -> None:
    graph = nx.DiGraph([((0, 0), 1), (1, (0, 0)), (1, "pit")])
    nx.set_node_attributes(graph, {(0, 0): (0, 0), 1: (4, 0), "pit": (2, 0.5)}, "xy")
    found = fewest.inspect(graph, clearance=0.8)
    assert [(end["cell"], end["depth"]) for end in found.dead_ends] == [((0, 0), 3), ("pit", 3)]
    assert found.reach[0]["no_return"] == [(1, "pit")] and found.cells[0] == {"name": (0, 0), "xy": (0, 0)}
    lane = {"from": (0, 0), "to": 1, "two_way": True, "ids": []}
    assert found.blocked_lanes == [{"cell": "pit", "lane": lane, "distance": Decimal("0.5")}]
    assert fewest.inspect(Puzzle(start="A.#.")).reach[0]["parts"][0]["cells"] == [(3, 0)]
    (tmp_path / "lanes.txt").write_text("a b\n")
    assert fewest.inspect(tmp_path / "lanes.txt", one_way=True).lanes == [{"from": "a", "to": "b"}]


def test_what_cannot_be_inspected_raises() -> None:
    puzzle = Puzzle(board=TWO_WAYS, **TRIP)
    cases = [({"clearance": -1}, "from 0"), ({"clearance": "wide"}, "invalid `clearance`"), ({"lift": 2}, "`lift`")]
    for keys, cause in cases:
        with pytest.raises(ValueError, match=cause):
            fewest.inspect(puzzle, **keys)
    with pytest.raises(ValueError, match="nowhere.map: cannot be read"):
        fewest.inspect("nowhere.map")
    with pytest.raises(TypeError, match="found a int"):
        fewest.inspect(3)
    with pytest.raises(MemoryError):
        fewest.inspect(Puzzle(board="500x500", start={"A": (0, 0)}), memory_limit=1)
