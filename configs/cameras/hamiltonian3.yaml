extends: sinusoid
description: The Hamiltonian code of Gupta et al. (2018) with 3 channels. Not a real device.
phases: 3
code: {type: hamiltonian, order: 3}
sensor: {exposure_s: 0.001333}
provenance: {phases: assumed, code: assumed, sensor: assumed}
