"""NumPy, NetworkX and Jupyter."""

import base64
import html
import json
import pickle
import random
import re
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from support import GUARINI

import fewest
from fewest import Puzzle


def test_neither_library_is_imported():
    script = """
import sys, fewest
assert fewest.solve(fewest.Puzzle(start="A.", goal=".A")).cost == 1
assert not {"numpy", "networkx"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_mask_is_indexed_by_row_and_then_column():
    mask, ends = np.array([[1, 1, 1], [0, 1, 0]]), {"start": {"A": (0, 0)}, "goal": {"A": (1, 1)}}
    for same in (mask, mask.astype(bool), mask.astype(float), np.asfortranarray(mask), mask[:, ::-1]):
        assert Puzzle(board=same, **ends) == Puzzle(board=".../#.#", **ends)
    for bad in (mask * 2, mask[0], mask[:0], mask.astype(str), np.full((2, 3), np.nan)):
        with pytest.raises(ValueError, match="mask"):
            Puzzle(board=bad, **ends)


def test_arrays_and_scalars_stand_for_lists_and_integers():
    cells = np.array([[0, 0], [2, 1]], dtype=np.uint8)
    puzzle = Puzzle(board="3x2", start={np.int64(4): cells}, goal={"4": list(map(tuple, cells[::-1]))})
    assert fewest.solve(puzzle, time_limit=np.float32(5), threads=np.int8(1)).cost == 0
    tiles = np.arange(12).reshape(3, 4)
    assert Puzzle(start=tiles, goal=tiles) == Puzzle(start=(rows := "0 1 2 3/4 5 6 7/8 9 10 11"), goal=rows)
    for bad in (np.array([[10], [0]]), np.array([["a b", "."]]), np.eye(2)):
        with pytest.raises(ValueError, match="diagram"):
            Puzzle(start=bad)


def fewest_by_networkx(graph, start, goal):
    positions = nx.Graph()
    positions.add_nodes_from((a, b) for a in graph for b in graph if a != b)
    for a, b in list(positions):
        positions.add_edges_from(((a, b), (c, b)) for c in graph[a] if c != b)
        positions.add_edges_from(((a, b), (a, c)) for c in graph[b] if c != a)
    return nx.single_source_shortest_path_length(positions, start).get(goal)


def test_plans_on_graphs_use_the_graphs_own_nodes():
    rng, nodes, solved = random.Random(1), [1, "1", (0, 1), "(0, 1)", "?", 2.5, frozenset([1]), (1, "1")], 0
    for seed in range(200):
        graph = nx.relabel_nodes(nx.gnm_random_graph(len(nodes), 8, seed), dict(enumerate(nodes)))
        start, goal = (tuple(rng.sample(nodes, 2)) for _ in range(2))
        puzzle = Puzzle(board=graph, start=dict(zip("AB", start)), goal={"A": [goal[0]], "B": goal[1]})
        answer = pickle.loads(pickle.dumps(fewest.solve(puzzle)))
        assert answer.cost == fewest_by_networkx(graph, start, goal)
        if answer.plan is not None:
            places = dict(zip("AB", start))
            for piece, source, target in answer.plan:
                assert places[piece] == source and graph.has_edge(source, target)
                places[piece] = target
            assert tuple(places.values()) == goal and fewest.check(puzzle, answer.plan)
            solved += 1
    assert 50 < solved < 190


def test_free_goals_and_exploring_on_a_graph():
    graph, start = nx.grid_2d_graph(3, 3), {"a": (0, 0), "b": [(0, 1), (1, 0)]}
    assert fewest.solve(Puzzle(board=graph, start=start, goal={"a": {"any_of": {(2, 2), (0, 2)}}, "b": "?"})).cost == 3
    assert fewest.explore(Puzzle(board=graph, start={"a": (0, 0)})).farthest_positions == [{"a": [(2, 2)]}]


def test_graphs_that_are_refused():
    for stranger in (5, "0", (0.5, 7)):
        with pytest.raises(ValueError, match="cannot start there"):
            Puzzle(board=nx.path_graph(3), start={"a": stranger})
    assert Puzzle(board=nx.MultiGraph([(0, 1, {"weight": 1}), (0, 1)]), start={"a": 0})


def test_puzzles_and_answers_draw_themselves():
    puzzle = Puzzle(**GUARINI, title='"><script>')
    answer = fewest.solve(puzzle)
    still, moving = (DisplayFormatter().format(shown)[0] for shown in (puzzle, answer))
    assert still["image/svg+xml"] == puzzle.to_svg()
    for shown, thing in ((still, puzzle), (moving, answer)):
        assert base64.b64encode(thing.to_svg().encode()).decode() in shown["text/html"]
    assert ElementTree.fromstring(moving["image/svg+xml"]).findall(".//{*}animateTransform")
    frame = json.loads(re.search(r'innerHTML = (".*")\)', moving["text/html"])[1])
    assert html.unescape(re.fullmatch(r'<iframe [^>]* srcdoc="([^"<]*)"></iframe>', frame)[1]) == answer.to_html()


def test_what_is_too_large_falls_back():
    def row(length):
        return fewest.solve(Puzzle(start="A" + "." * length + "#", goal="." * length + "A#"))

    with pytest.raises(ValueError, match="use .html"):
        row(3000).to_svg()
    assert DisplayFormatter().format(row(3000))[0].keys() == {"text/plain", "text/html"}
    assert DisplayFormatter().format(row(30_000))[0].keys() == {"text/plain"}


def test_masked_cells_are_walls():
    wall = [[False, True, False], [False, False, False]]
    ends = {"start": {"A": (0, 0)}, "goal": {"A": (2, 0)}}
    assert fewest.solve(Puzzle(board=np.ma.array(np.ones((2, 3)), mask=wall), **ends)).cost == 4
    assert fewest.solve(Puzzle(board=np.ma.masked_invalid([[1, np.nan, 1], [1, 1, 1]]), **ends)).cost == 4
    start, goal = (np.ma.array([row, [0, 0, 0]], mask=wall) for row in ([1, 7, 0], [0, 7, 1]))
    assert fewest.solve(Puzzle(start=start, goal=goal)).cost == 4


def test_views_of_a_graph_are_lists():
    for graph in (nx.path_graph(5), nx.MultiGraph(nx.path_graph(5))):
        board = {"edges": graph.edges, "cells": graph.nodes}
        assert fewest.solve(Puzzle(board=board, start={"a": 0}, goal={"a": {"any_of": graph[4]}})).cost == 3
        assert fewest.solve(Puzzle(board=graph, start={"a": graph[1]}, goal={"a": graph[3]})).cost == 4
    both_ways = nx.path_graph(5).to_directed()
    assert fewest.solve(Puzzle(board=both_ways, start={"a": 4}, goal={"a": 0})).cost == 4
