extends: sinusoid
description: The Hamiltonian code of Gupta et al. (2018) with 4 channels. Not a real device.
phases: 4
code: {type: hamiltonian, order: 4}
sensor: {exposure_s: 0.001}
provenance: {phases: assumed, code: assumed, sensor: assumed}
