extends: sinusoid
description: The Hamiltonian code of Gupta et al. (2018) with 5 channels. Not a real device.
phases: 5
code: {type: hamiltonian, order: 5}
sensor: {exposure_s: 0.0008}
provenance: {phases: assumed, code: assumed, sensor: assumed}
