# Hospital rooms under a 160x120 camera that is high on a wall.
seed: 1
scenes: {generator: rooms, kinds: [hospital_room], count: 210, views: 2}
camera: monitor-160x120
render: {noise_mm: 25}
augment:
  texture: {albedo_scale: [0.4, 1.2], patterns: [plain, plain, noise, stripes, checks]}
  jitter: {exposure_scale: [0.7, 1.3]}
fields: [raw, decoded_z_m, nyu40_class, instance, floor_plane, box_instance, box_class, camera_from_box]
samples_per_view: 3
split: {train: 0.7, val: 0.1, test: 0.2}
