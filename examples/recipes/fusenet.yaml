# Furnished rooms in colour, with the depth that a small Kinect 2 measures.
seed: 2
scenes: {generator: rooms, kinds: [living_room, bedroom, office, kitchen], count: 300, views: 3}
camera: {extends: kinect2, lens: {size: [96, 72], focal_px: 68, center_px: [47.5, 35.5]}}
render: {noise_mm: 50, rgb_spp: 8}
fields: [rgb, decoded_z_m, nyu40_class]
split: {train: 0.75, val: 0.1, test: 0.15}
