extends: sinusoid
description: Textbook impulses of light, demodulated by a sinusoid. Not a real device.
code: {type: impulse-sinusoid}
provenance: {code: assumed}
