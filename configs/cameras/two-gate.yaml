extends: sinusoid
description: A textbook pulsed camera, with two gates for the pulse and one for ambient light. Not a real device.
frequencies_hz: [2.5e6]
phases: 3
code: {type: gates, pulse_s: 66.7e-9, gates_s: [[0, 66.7e-9], [66.7e-9, 133.4e-9], [300e-9, 366.7e-9]]}
sensor: {exposure_s: 0.001333}
provenance: {frequencies_hz: assumed, phases: assumed, code: assumed, sensor: assumed}
