"""From a site file and a list of trips to a checked schedule, as CSV.

The trips are a CSV with the columns `vehicle`, `from` and `to`.
"""

import argparse
import csv
import sys
from pathlib import Path

from sheet import place, read_rows

import fewest

COLUMNS = ("vehicle", "from", "to")


def read_trips(path: Path, places: set[str]) -> dict[str, tuple[str, str]]:
    """Each vehicle's start and goal. `places` are the names of the site's nodes and stations."""
    trips: dict[str, tuple[str, str]] = {}
    for line, values in read_rows(path, COLUMNS):
        vehicle, start, goal = values
        if missing := [name for name, value in zip(COLUMNS, values) if not value]:
            raise ValueError(f"{path}:{line}: this row has no `{missing[0]}`, and each row must be a trip")
        if vehicle in trips:
            raise ValueError(f"{path}:{line}: {vehicle!r} has a second trip here, and one plan has one for each")
        trips[vehicle] = (place(start, places), place(goal, places))
    if not trips:
        raise ValueError(f"{path} has no trip below its header")
    return trips


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a file of Nav2, VDMA LIF, Open-RMF or openTCS")
    parser.add_argument("trips", type=Path)
    parser.add_argument("--clearance", type=float, metavar="METRES", help="between two vehicles' centres; 1 by default")
    parser.add_argument("--vehicle", help="the vehicle type, where the site has several")
    parser.add_argument("--lift", type=float, metavar="METRES", help="the length of a change of level")
    parser.add_argument("--ignore", action="append", default=[], metavar="PROPERTY", help="to plan without")
    parser.add_argument("--time-limit", type=float, default=10, metavar="SECONDS")
    given = parser.parse_args()
    try:
        site = fewest.inspect(given.site, clearance=0, vehicle=given.vehicle, lift=given.lift, ignore=given.ignore)
        trips = read_trips(given.trips, {cell["name"] for cell in site.cells or []} | site.stations.keys())
        puzzle = fewest.Puzzle(
            board={"site": given.site, "vehicle": given.vehicle, "lift": given.lift, "ignore": given.ignore},
            clearance=given.clearance,
            start={vehicle: trip[0] for vehicle, trip in trips.items()},
            goal={vehicle: trip[1] for vehicle, trip in trips.items()},
        )
    except (OSError, ValueError, csv.Error) as error:
        parser.error(str(error))

    answer = fewest.solve(puzzle, schedule=True, time_limit=given.time_limit)
    report = fewest.check(puzzle, answer)
    print(f"{answer.status}: {answer.reason}", file=sys.stderr)
    if report.plan != "verified" or report.schedule != "verified":
        return 1
    sys.stdout.buffer.write(answer.to_csv().encode())
    return 0


if __name__ == "__main__":
    sys.exit(main())
