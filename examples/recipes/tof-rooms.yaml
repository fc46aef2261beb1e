# Transients alone, which mrm, mom-mrm, deeptof and fisher share: each applies its own cameras to them.
seed: 1
scenes: {generator: rooms, count: 360}
camera:
  extends: kinect2
  lens: {size: [128, 96], fov_x_deg: 70}
samples_per_view: 0
render: {spp: 40}
split: {train: 0.85, val: 0.05, test: 0.1}
