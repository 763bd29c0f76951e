"""The guide for transport orders, and its two examples."""

import copy
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, PROGRAM, ROOT

import fewest

FLEET = EXAMPLES / "fleet"
sys.path.insert(0, str(FLEET))
import shift  # noqa: E402
import vda5050  # noqa: E402

DEPOT = fewest.load(FLEET / "vehicles.toml")
ORDERS = shift.read_orders(FLEET / "orders.csv", DEPOT.to_networkx())


def test_the_guides_commands_end_in_a_picture(tmp_path):
    [commands] = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/guides/orders.md").read_text(), re.DOTALL)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([str(PROGRAM.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("24 orders were done") and "Verified" in done.stdout
    assert "<html" in (tmp_path / "shift.html").read_text()


@pytest.mark.parametrize(
    ("row", "cause"),
    [("0,17,99,5", "orders.csv:2: '99' is no node"), ("8:30,17,18,5", "'8:30' is no number"), ("0,17,18,", "''")],
)
def test_a_bad_order_names_its_line(tmp_path, row, cause):
    (tmp_path / "orders.csv").write_text(f"time,pickup,dropoff,loading\n{row}\n")
    with pytest.raises(ValueError, match=cause):
        shift.read_orders(tmp_path / "orders.csv", DEPOT.to_networkx())


def test_orders_are_read_as_a_spreadsheet_saves_them(tmp_path):
    (tmp_path / "orders.csv").write_text("Loading;Time;Pickup;Dropoff\r\n5;9;17,0;18\r\n;;;\r\n", encoding="utf-8-sig")
    assert shift.read_orders(tmp_path / "orders.csv", DEPOT.to_networkx()) == [(9, "17", "18", 5)]


def test_a_shift_that_cannot_be_finished_says_why():
    puzzle = fewest.Puzzle(board={"arcs": [["a", "b", 1]]}, start={"v": "a"})
    with pytest.raises(ValueError, match="`v` cannot reach `a`"):
        shift.run(puzzle, [shift.Order(0, "b", "a", 0)])


class MockVehicle:
    """Accepts orders by the rules of VDA 5050 3.0.0, sections 6.1.1, 6.1.2 and 7.3, and drives only their base."""

    def __init__(self, name, cell, site):
        self.name, self.site = name, site
        self.order_id, self.update_id = "", None
        self.last = {"nodeId": cell, "sequenceId": 0}
        self.decision_point = None
        self.base = []
        self.horizons = 0

    def accept(self, order):
        header = {"headerId", "timestamp", "version", "manufacturer", "serialNumber"}
        assert order.keys() == header | {"orderId", "orderUpdateId", "nodes", "edges"}
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", order["timestamp"])
        nodes, edges = order["nodes"], order["edges"]
        if order["orderId"] != self.order_id:
            assert not self.base and order["orderUpdateId"] == 0
            assert (nodes[0]["nodeId"], nodes[0]["sequenceId"]) == (self.last["nodeId"], 0)
        else:
            assert order["orderUpdateId"] > self.update_id and nodes[0] == self.decision_point
        assert len(edges) == len(nodes) - 1 and nodes[0]["released"]
        for start, edge, end in zip(nodes, edges, nodes[1:]):
            assert start["sequenceId"] + 2 == edge["sequenceId"] + 1 == end["sequenceId"]
            assert edge["edgeId"] == self.site.edges[start["nodeId"], end["nodeId"]]["id"]
            assert edge["released"] == end["released"] <= start["released"]
            assert edge["actions"] == end["actions"] == []
        released = [node for node in nodes if node["released"]]
        self.order_id, self.update_id = order["orderId"], order["orderUpdateId"]
        self.decision_point = copy.deepcopy(released[-1])
        self.base += released[1:]
        self.horizons += len(released) < len(nodes)

    def state(self):
        last = {"lastNodeId": self.last["nodeId"], "lastNodeSequenceId": self.last["sequenceId"]}
        return {"serialNumber": self.name, "orderId": self.order_id, **last}


@pytest.mark.parametrize("seed", range(3))
def test_mock_vehicles_drive_the_base_of_their_orders(seed):
    rng, site = random.Random(seed), DEPOT.to_networkx()
    traffic = fewest.Traffic(DEPOT, time_limit=None, seed=seed)
    control = vda5050.FleetControl(DEPOT, traffic, "Example")
    fleet = {name: MockVehicle(name, cell, site) for name, [cell] in DEPOT.start.items()}
    waiting, states = ORDERS[:8], []
    for now in range(2000):
        for name in fleet:
            if waiting and not traffic.stops(name):
                traffic.send(name, waiting.pop()._replace(loading=2).stops())
        for order in control.updates(now):
            fleet[order["serialNumber"]].accept(json.loads(json.dumps(order)))
        # On this site two moves conflict only where they share a node.
        taken = [{node["nodeId"] for node in (vehicle.last, *vehicle.base)} for vehicle in fleet.values()]
        assert len(set().union(*taken)) == sum(map(len, taken))
        for vehicle in fleet.values():
            if vehicle.base and rng.random() < 0.6:
                vehicle.last = vehicle.base.pop(0)
            # Some states are lost, and some come again, late.
            states.append(vehicle.state())
            if rng.random() < 0.7:
                control.on_state(states[-1], now)
            control.on_state(rng.choice(states), now)
        if not waiting and not any(traffic.stops(name) for name in fleet):
            break
    assert now < 1999 and all(vehicle.horizons > 5 for vehicle in fleet.values())
