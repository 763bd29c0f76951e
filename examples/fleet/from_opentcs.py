"""Prints an openTCS plant model as a puzzle's `board`, in metres.

A path is driven forwards if it has a `maxVelocity`, backwards if it has a `maxReverseVelocity`, and never if locked.
"""

import argparse
import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree


def board(path: Path) -> dict[str, Any]:
    model = ElementTree.parse(path).getroot()
    # Older models say `xPosition`.
    xy = {
        point.attrib["name"]: [
            float(point.get(f"position{axis}") or point.attrib[f"{axis.lower()}Position"]) / 1000 for axis in "XY"
        ]
        for point in model.findall("point")
    }
    arcs = []
    for lane in (lane.attrib for lane in model.findall("path") if lane.get("locked") != "true"):
        ends, length = (lane["sourcePoint"], lane["destinationPoint"]), int(lane["length"]) / 1000
        if missing := set(ends) - xy.keys():
            raise ValueError(f"the path {lane['name']!r} names the point {missing.pop()!r}, which does not exist")
        for key, way in (("maxVelocity", ends), ("maxReverseVelocity", ends[::-1])):
            arcs += [(*way, length)] if int(lane.get(key, 0)) > 0 else []
    return {"cells": list(xy), "arcs": arcs, "xy": xy}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    print(json.dumps(board(parser.parse_args().file)))
