# As many scenes as the FLAT dataset has, with all four of its kinds of raw frame. docs/performance.md has the cost.
seed: 1
scenes:
  - {generator: rooms, count: 2061}
  - {generator: rooms, count: 29, moving: true}
camera: kinect2
fields: [default, raw_direct_noisy]
split: {train: 0.85, val: 0.05, test: 0.1}
