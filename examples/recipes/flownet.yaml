# Pairs of colour frames in which the camera, people and thrown things move.
seed: 3
scenes:
  generator: rooms
  kinds: [flying_objects, flying_objects, living_room, bedroom, office, kitchen]
  count: 240
  moving: true
  frames: 2
  frame_interval_s: 0.1
camera: {extends: sinusoid, lens: {size: [128, 96], fov_x_deg: 70}}
render: {impulse_response: false, rgb_spp: 4}
fields: [rgb, flow_px, flow_valid]
split: {train: 0.75, val: 0.1, test: 0.15}
