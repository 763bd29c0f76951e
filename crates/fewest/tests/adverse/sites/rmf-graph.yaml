building_name: b
levels:
  L1:
    vertices:
    - [0, 0, {name: 1, mutex: m}]
    - - 4.5
      - 0
      - &cabin {lift: car, is_passthrough_point: false}
    lanes: [[0, 1, {speed_limit: 0.5, mutex: m}], [1, 0, {door_name: "front"}]]
  L2:
    vertices: [[0, 0, {name: '2'}], [4.5, 0, *cabin]]
    lanes: [[1, 0, {}]]
