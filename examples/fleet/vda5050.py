"""Turns a `Traffic`'s released moves into the base of VDA 5050 orders, and its routes into their horizon.

It is written against version 3.0.0, sections 6.1.1, 6.1.2, 6.6.2 and 7.3. Each vehicle has one order, which updates
extend. The vehicles must know the site's nodes and edges by their ids. Sending and receiving is left to the caller.
"""

import uuid
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, TypeAlias

import fewest

Message: TypeAlias = dict[str, Any]


@dataclass
class Order:
    """What a vehicle was last told. Its `decision_point` is the last node of the base."""

    decision_point: Message
    order_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    updates: int = 0
    horizon: list[tuple[str, str]] = field(default_factory=list)
    # The `sequenceId` of the last node that the vehicle has reported.
    traversed: int = 0


def node(name: str, sequence: int, released: bool) -> Message:
    return {"nodeId": name, "sequenceId": sequence, "released": released, "actions": []}


def edge_id(move: fewest.Move) -> str:
    return f"{move.source}-{move.target}" if move.lane is None else move.lane


class FleetControl:
    """A vehicle's label is its serial number. Send its stops to `traffic`."""

    def __init__(self, puzzle: fewest.Puzzle, traffic: fewest.Traffic, manufacturer: str, ahead: int = 3) -> None:
        self.traffic, self.manufacturer, self.ahead = traffic, manufacturer, ahead
        starts = {name: cells[0] for name, cells in puzzle.start.items() if len(cells) == 1}
        self.orders = {name: Order(node(cell, 0, released=True)) for name, cell in starts.items()}

    def on_state(self, state: Message, now: float) -> None:
        """Takes a message of the `state` topic. One that comes twice, late, or after a lost one does no harm."""
        order = self.orders[state["serialNumber"]]
        if state["orderId"] != order.order_id or state["lastNodeId"] == "":
            return
        # Nodes and edges share one sequence, so each move adds two.
        while order.traversed < state["lastNodeSequenceId"]:
            self.traffic.arrived(state["serialNumber"], now)
            order.traversed += 2

    def updates(self, now: float) -> list[Message]:
        """Messages for the `order` topic: one for each vehicle whose base has grown, or whose horizon has changed.

        A vehicle rejects an update if it has missed the one before. So send each again until its state shows it.
        """
        released = self.traffic.release(now, self.ahead)
        messages = []
        for name, order in self.orders.items():
            base, horizon = [move for move in released if move.piece == name], self.traffic.route(name)
            ids = [(edge_id(move), move.target) for move in horizon]
            if base or ids != order.horizon:
                messages.append(self.update(name, base, horizon))
                order.horizon = ids
        return messages

    def update(self, name: str, base: list[fewest.Move], horizon: list[fewest.Move]) -> Message:
        # An update starts with the last decision point, unchanged, and repeats nothing else of the base.
        order = self.orders[name]
        nodes, edges = [order.decision_point], []
        for index, move in enumerate(base + horizon):
            sequence, released = nodes[-1]["sequenceId"], index < len(base)
            edges.append({"edgeId": edge_id(move), "sequenceId": sequence + 1, "released": released, "actions": []})
            nodes.append(node(move.target, sequence + 2, released))
        message = {
            "headerId": order.updates,
            "timestamp": datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "version": "3.0.0",
            "manufacturer": self.manufacturer,
            "serialNumber": name,
            "orderId": order.order_id,
            "orderUpdateId": order.updates,
            "nodes": nodes,
            "edges": edges,
        }
        order.decision_point = nodes[len(base)]
        order.updates += 1
        return message
