extends: sinusoid
description: Textbook square waves in light and demodulation. Not a real device.
code: {type: square}
decoder: {type: lookup}
provenance: {decoder: assumed, code: assumed}
