# Furnished rooms through an Illum's lenslets and noise. The picture is small, so the baseline is widened until a room
# spans about a pixel of disparity. The learners draw their own samples from the renders.
seed: 7
scenes:
  generator: rooms
  kinds: [living_room, bedroom, office, kitchen, flying_objects]
  count: 150
camera:
  extends: lytro-illum
  lens: {size: [128, 96], focal_px: 120}
  lenslets: {sensor_px: none}
  views: {baseline_m: 0.0125, focus_m: 2.5}
  focal_stack: {slices: 10, near_m: 0.9, far_m: 7}
render: {spp: 8}
samples_per_view: 0
split: {train: 0.75, val: 0.1, test: 0.15}
