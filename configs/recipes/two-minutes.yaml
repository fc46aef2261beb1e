# A first dataset: about two minutes on two cores.
seed: 1
scenes: {generator: rooms, count: 12}
camera: kinect2
fields: [default, normal, nyu40_class, instance]
samples_per_view: 2
split: {train: 0.8, val: 0.1, test: 0.1}
