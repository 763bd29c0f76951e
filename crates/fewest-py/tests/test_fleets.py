"""Lanes and schedules in Python, and the examples that the guide for fleets uses."""

import json
import pickle
import random
import subprocess
import sys
from decimal import Decimal

import networkx as nx
import pytest
from support import EXAMPLES, printed_json, run

import fewest
from fewest import Puzzle

FLEET = EXAMPLES / "fleet"
sys.path.insert(0, str(FLEET))
import executor  # noqa: E402

TRIP = {"start": {"cart": 0}, "goal": {"cart": 2}}


def test_a_digraph_gives_arcs_and_decimal_lengths():
    ring = nx.DiGraph(
        [(0, 1, {"weight": 0.1, "m": 7}), (1, 2, {"weight": Decimal("0.2"), "m": 1}), (2, 0, {"weight": 9, "m": 1})]
    )
    answer = fewest.solve(Puzzle(board=ring, **TRIP))
    assert (answer.count, repr(answer.cost), answer.lower_bound) == ("length", "Decimal('0.3')", Decimal("0.3"))
    assert pickle.loads(pickle.dumps(answer)) == answer and fewest.check(answer.puzzle, answer)
    assert repr(fewest.solve(Puzzle(board=ring, length="m", **TRIP)).cost) == "Decimal('8')"
    assert fewest.solve(Puzzle(board=ring, count="moves", **TRIP)).cost == 2
    assert fewest.solve(Puzzle(board=nx.DiGraph(ring.edges), **TRIP)).count == "moves"
    assert fewest.solve(Puzzle(board=ring, keep_out={"cart": 1}, **TRIP)).reason.kind == "unreachable"
    found = fewest.explore(Puzzle(board=ring, xy=nx.circular_layout(ring), **TRIP))
    assert (found.layers, found.distances[1], found.farthest) == ([1, 1, 1], Decimal("0.1"), Decimal("0.3"))


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ((2, -1), "negative"),
        ((2, float("inf")), "infinite"),
        ((2, float("nan")), "not a number"),
        ((2, None), "all lanes"),
    ],
)
def test_bad_lengths_name_their_lane(weights, cause):
    graph = nx.Graph([(end, end + 1, {"weight": weight}) for end, weight in enumerate(weights)])
    with pytest.raises(ValueError, match=f"from `1` to `2` .*{cause}"):
        Puzzle(board=graph, **TRIP)


def test_what_has_no_meaning_is_refused():
    with pytest.raises(ValueError, match="no edge of the graph has the attribute 'lenght'"):
        Puzzle(board=nx.path_graph(3), length="lenght", **TRIP)
    with pytest.raises(ValueError, match="rides"):
        fewest.solve(Puzzle(start="A.", goal=".A", moves="rook"), schedule=True)
    with pytest.raises(ValueError, match="per cent"):
        fewest.solve(Puzzle(start="A.", goal=".A"), gap=-1)


def test_a_schedule_is_the_programs():
    answer = fewest.solve(fewest.load(EXAMPLES / "depot.toml"), schedule=True, threads=1)
    printed = printed_json("solve", EXAMPLES / "depot.toml", "--schedule", "--threads", 1)
    assert json.loads(answer.to_json()) == printed | {"file": None}
    assert float(answer.schedule.makespan) == printed["schedule"]["makespan"]
    assert [timing.after for timing in answer.schedule.times] == [entry["after"] for entry in printed["plan"]]
    assert pickle.loads(pickle.dumps(answer)).schedule == answer.schedule
    assert repr(fewest.check(answer.puzzle, answer)).endswith("schedule='verified')")


def test_schedules_are_driven_under_random_delays():
    tables = [
        run("solve", EXAMPLES / name, "--format", "csv").stdout
        for name in ("depot.toml", "warehouse.scen", "guarini.toml")
    ]
    for moves in (executor.read_moves(table.splitlines()) for table in tables):
        ends = [executor.drive(moves, executor.by_vehicle(moves), random.Random(seed)) for seed in range(50)]
        assert len(set(ends)) == 50
    careless = [executor.Move(move.source, move.target, move.lasts) for move in moves]
    with pytest.raises(executor.Accident, match="collision"):
        executor.drive(careless, executor.by_vehicle(careless), random.Random(0))


def test_from_trips_to_a_schedule_that_is_driven(tmp_path):
    def script(name, *words):
        return subprocess.run([sys.executable, FLEET / name, *words], capture_output=True, text=True, check=True).stdout

    (tmp_path / "moves.csv").write_text(script("dispatch.py", FLEET / "depot.geojson", FLEET / "trips.csv"))
    assert script("executor.py", tmp_path / "moves.csv").startswith("1000 runs with no collision and no deadlock")
