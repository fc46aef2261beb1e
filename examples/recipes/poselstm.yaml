# Short walks through one room, in colour. The learner holds out whole walks.
seed: 4
scenes: {generator: rooms, kinds: [living_room], count: 1, views: 300, frames: 4, frame_interval_s: 0.5}
camera: {extends: sinusoid, lens: {size: [80, 60], fov_x_deg: 85}}
render: {impulse_response: false, rgb_spp: 4}
fields: [rgb]
