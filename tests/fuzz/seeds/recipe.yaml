seed: 1
scenes: [{generator: rooms, count: 2, views: 2}, {files: [scene.yaml]}]
camera: [camera.yaml, {type: itof, frequencies_hz: [2e7], phases: 4}]
augment: {jitter: {exposure_scale: [0.7, 1.3]}}
fields: [default, normal]
samples_per_view: 2
split: {train: 0.5, val: 0.5}
render: {spp: 4}
