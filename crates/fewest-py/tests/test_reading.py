"""Nothing that could change the answer is dropped, and a text reads only the files that it may."""

import json
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from support import EXAMPLES

import fewest
from fewest import Puzzle

TRIP = {"start": {"v": "a"}, "goal": {"v": "z"}}


def triangle(kind=nx.DiGraph, **first):
    """From a to z it is 2 by the edge that has these attributes, and 10 by way of c."""
    return kind([("a", "z", {"weight": 2, **first}), ("a", "c", {"weight": 5}), ("c", "z", {"weight": 5})])


def cost(graph, **keys):
    return fewest.solve(Puzzle(board=graph, **TRIP, **keys)).cost


@pytest.mark.parametrize(
    "first",
    [
        {"closed": True},
        {"Is blocked": np.True_},
        {"enabled": 0},
        {"status": "closed"},
        {"loaded": 1},
        {"keep_out": "v"},
    ],
)
def test_a_closed_edge_is_not_taken(first):
    for kind in (nx.Graph, nx.DiGraph, nx.MultiDiGraph):
        assert cost(triangle(kind, **first)) == 10
        assert cost(triangle(kind, **first), ignore=list(first)) == 2


def test_directions_are_obeyed_where_edges_have_an_order():
    assert cost(triangle(direction="backward")) == 10
    assert cost(nx.DiGraph([("z", "a", {"oneway": False})])) == 1
    each_way = nx.DiGraph([("z", "a", {"oneway": False, "length": 2}), ("a", "z", {"oneway": False, "length": 7})])
    assert cost(each_way) == 7
    assert cost(triangle(nx.Graph, oneway=False)) == 2
    with pytest.raises(ValueError, match="`oneway` cannot be obeyed .* use a `DiGraph`"):
        cost(triangle(nx.Graph, oneway=True))


@pytest.mark.parametrize("first", [{"access": "no"}, {"cost": 20}, {"length": 20}, {"speed": "slow"}, {"via": "hall"}])
def test_what_is_in_doubt_is_refused(first):
    [name] = first
    with pytest.raises(ValueError, match=f"`{name}` cannot be obeyed"):
        cost(triangle(**first))
    assert cost(triangle(**first), ignore=name) == 2


def test_lengths_are_found_as_in_a_file():
    def graph(name):
        return nx.Graph([("a", "z", {name: 100}), ("a", "c", {name: 1.5}), ("c", "z", {name: 1.5})])

    assert [cost(graph(name)) for name in ("length", "distance", "cost")] == [3, 3, 3]
    with pytest.raises(ValueError, match="`time` cannot be obeyed .* it holds numbers"):
        cost(graph("time"))
    assert (cost(graph("time"), length="time"), cost(graph("time"), ignore=["time"])) == (3, 1)
    assert fewest.inspect(graph("time"), ignore=["time"]).size["lanes"] == 3
    assert cost(triangle(cost=20, length=30, colour="red", door=True), length="weight") == 2
    assert cost(nx.Graph([("a", "z", {"weight": 5}), ("a", "c"), ("c", "z")])) == 2
    with pytest.raises(ValueError, match="smaller unit"):
        cost(nx.Graph([("a", "z", {"weight": 0.0014})]))


def test_nodes_and_the_graph_itself_can_forbid_moves():
    graph = nx.Graph([("a", "b"), ("b", "z"), ("a", "c"), ("c", "d"), ("d", "z")])
    for said, moves in [({"closed": True}, 3), ({"keep_out": ["v"]}, 3), ({"keep_out": ["w"], "status": "new"}, 2)]:
        marked = graph.copy()
        marked.nodes["b"].update(said)
        assert cost(marked) == moves
        assert cost(marked, keep_out={"v": "c"}) == (2 if moves == 2 else None)
    graph.graph["no_turn"] = [("a", "b", "z")]
    assert (cost(graph), cost(graph, ignore="no_turn")) == (3, 2)


def test_a_graph_that_was_given_out_reads_back_whole():
    lanes = [["a", "z"], {"from": "a", "to": "c", "wait": 2.5}, {"from": "c", "to": "z", "load_sets": "box"}]
    graph = Puzzle(board={"arcs": lanes}, keep_out={"v": [["a", "z"]]}, **TRIP).to_networkx()
    assert (graph.edges["a", "c"]["wait"], graph.edges["c", "z"]["load_sets"]) == (2.5, ["box"])
    answer = fewest.solve(Puzzle(board=graph, **TRIP), schedule=True)
    assert (answer.cost, answer.schedule.makespan) == (2, 4.5)
    with pytest.raises(ValueError, match="`load_sets` cannot be obeyed"):
        Puzzle(board=graph, loaded="v", **TRIP)


def test_a_text_names_only_files_below_a_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "lanes").write_text("a SECRET\nSECRET z")
    monkeypatch.chdir(tmp_path / "work")
    text = json.dumps({"board": {"edges": "../lanes"}, **TRIP})
    with pytest.raises(ValueError, match="files="):
        fewest.loads(text)
    assert fewest.loads(text, files=tmp_path) == Puzzle(**json.loads(text))
    with pytest.raises(ValueError, match="no MovingAI map") as refusal:
        fewest.loads(text.replace("edges", "map"), files="..")
    assert "SECRET" not in str(refusal.value)


def test_a_judge_wants_the_moves():
    puzzle = Puzzle(start="A..", goal="..A")
    for bare in ({"status": "optimal", "cost": 2}, fewest.solve(puzzle, plan=False)):
        assert fewest.check(puzzle, bare, optimal=True).ruling == "false"
        assert fewest.check(puzzle, bare, optimal=True, plan=False) and fewest.check(puzzle, bare)


def test_trips_are_read_as_spreadsheets_save_them(tmp_path):
    def dispatch(data):
        (tmp_path / "trips.csv").write_bytes(data)
        words = [EXAMPLES / "fleet/dispatch.py", EXAMPLES / "fleet/depot.geojson", tmp_path / "trips.csv"]
        return subprocess.run([sys.executable, *words], capture_output=True, text=True)

    clean = dispatch(b"vehicle,from,to\nada,3,9\n").stdout
    assert clean.count("\n") == 4
    for data in [
        b"sep=;\r\nMonday;;\r\nTo;Vehicle ;From\r\n9,0;ada;3,0\r\n;;\r\n",
        "\tvehicle\tfrom\tto\n0\tada\t3.0\t9.0\n".encode("utf-16"),
    ]:
        assert dispatch(data).stdout == clean
    for data, cause in [
        ("vehicle,from,to\nJürgen,3,9".encode("cp1252"), "save it as UTF-8"),
        (b"vehicle,from,to\nada,3,9\nben,,9", "trips.csv:3: this row has no `from`"),
        (b"vehicle,from,to\nada,3,9\nada,9,3", "second trip"),
    ]:
        assert cause in dispatch(data).stderr
