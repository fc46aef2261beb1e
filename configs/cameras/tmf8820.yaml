type: spad
description: ams TMF8820, 3x3 zones.
lens: {size: [3, 3], focal_px: [4.97, 5.025]}
zones: {widths: [5, 4, 5]}
code: {bins: 128, bin_width_s: 94e-12, zero_bin: 13, pulse_rate_hz: 16e6, pulse: [0.02, 0.31, 1, 0.82, 0.45, 0.24]}
emitter: {offset_m: [0, 0, 0], cone_deg: 70, power_w_sr: 1e-4, wavelength_m: 940e-9}
sensor: {exposure_s: 0.25, quantum_efficiency: 0.02}
