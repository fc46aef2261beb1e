# Furnished rooms in colour, with the depth that a coarse Kinect 2 measures.
seed: 2
scenes: {generator: rooms, kinds: [living_room, bedroom, office, kitchen], count: 340, views: 2}
camera: {extends: kinect2, lens: {size: [96, 72], fov_x_deg: 70}, decoder: {type: phase}}
render: {noise_mm: 50, rgb_spp: 4}
fields: [rgb, decoded_z_m, nyu40_class]
split: {train: 0.75, val: 0.1, test: 0.15}
