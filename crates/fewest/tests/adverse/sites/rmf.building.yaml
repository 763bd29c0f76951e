name: b
coordinate_system: reference_image
reference_level_name: L1
levels:
  L1:
    elevation: 0
    vertices: [[0, 0, 0, 1], [50, 0, 0, "", {lift_cabin: [1, car]}]]
    lanes: [[0, 1, {bidirectional: [4, true], graph_idx: [2, 0], speed_limit: [3, 2]}]]
    measurements: [[0, 1, {distance: [3, 5]}]]
    fiducials: [[0, 0, f], [10, 0, g]]
  L2:
    elevation: 3
    vertices: [[0, 0, 0, 2], [100, 0, 0, ""]]
    lanes: [[0, 1, {bidirectional: [4, true], mutex: [1, m]}]]
    fiducials: [[0, 0, f], [20, 0, g]]
lifts:
  car: {x: 50, y: 0, yaw: 1, width: 2, depth: 2, highest_floor: L2, level_doors: {L1: [d], L2: [d]}}
