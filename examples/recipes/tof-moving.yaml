# A second test for mom-mrm, whose training motion is augmented: here each raw channel is rendered at its own time.
seed: 2
scenes: {generator: rooms, count: 12, moving: true}
camera:
  extends: kinect2
  lens: {size: [128, 96], fov_x_deg: 70}
  interval_s: 0.008
samples_per_view: 0
render: {spp: 40}
split: {test: 1}
