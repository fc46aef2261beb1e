extends: sinusoid
description: Textbook sinusoids at one frequency and at seven times it. Not a real device.
frequencies_hz: [14989622.9, 104927360.3]
phases_deg: [[0, 120, 240], [0, 90]]
sensor: {exposure_s: 0.0008}
provenance: {frequencies_hz: assumed, phases_deg: assumed, sensor: assumed}
