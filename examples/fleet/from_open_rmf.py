"""Prints an Open-RMF navigation graph, or one graph of a traffic editor's `.building.yaml`, as a puzzle's `board`.

A cell is named `LEVEL:INDEX`. Lifts and doors are left out. It needs PyYAML.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import yaml

EARTH_RADIUS = 6_371_000


def places(site: dict[str, Any], level: dict[str, Any]) -> list[tuple[float, float]]:
    """In metres. A navigation graph is in metres already, and a building is in pixels unless it says otherwise."""
    points = [(vertex[0], vertex[1]) for vertex in level.get("vertices") or []]
    system = "cartesian_meters" if "building_name" in site else site.get("coordinate_system", "reference_image")
    if system == "cartesian_meters" or not points:
        return points
    if system == "wgs84":
        (longitude, latitude), degree = points[0], math.radians(EARTH_RADIUS)
        return [
            ((x - longitude) * degree * math.cos(math.radians(latitude)), (y - latitude) * degree) for x, y in points
        ]
    scales = [own["distance"][1] / math.dist(points[a], points[b]) for a, b, own in level.get("measurements") or []]
    if system != "reference_image" or not scales:
        raise ValueError(f"a level in `{system}` coordinates, with {len(scales)} measurements, has no known scale")
    scale = sum(scales) / len(scales)
    return [(x * scale, -y * scale) for x, y in points]


def board(path: Path, graph: int = 0) -> dict[str, Any]:
    site = yaml.safe_load(path.read_bytes())
    arcs = []
    xy: dict[str, tuple[float, float]] = {}
    for name, level in site["levels"].items():
        points = places(site, level)
        for a, b, properties in level.get("lanes") or []:
            # The editor writes each value after a code for its type.
            values = {key: own[1] if isinstance(own, list) else own for key, own in properties.items()}
            if "building_name" in site or values.get("graph_idx", 0) == graph:
                ways = [(a, b), (b, a)] if values.get("bidirectional") else [(a, b)]
                arcs += [(f"{name}:{tail}", f"{name}:{head}", math.dist(points[a], points[b])) for tail, head in ways]
                xy |= {f"{name}:{end}": points[end] for end in (a, b)}
    return {"arcs": arcs, "xy": xy}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--graph", type=int, default=0, help="a building's `graph_idx`")
    given = parser.parse_args()
    print(json.dumps(board(given.file, given.graph)))
