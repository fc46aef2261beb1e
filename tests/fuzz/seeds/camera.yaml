type: itof
frequencies_hz: [80e6, 16e6]
phases: 3
interval_s: 0.002
lens: {size: [16, 12], focal_px: [14, 15], center_px: [7, 6], distortion: {k1: 0.1, p2: 0.001}}
code: {type: waveforms, light: [1, 2, 0, 0], demodulation: [[1, 1, 0, 0]], bandwidth_hz: 5e8}
sensor: {exposure_s: [0.001, 0.002], read_noise_e: 3, adc: {bits: 12}}
