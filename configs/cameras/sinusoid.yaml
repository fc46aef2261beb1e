type: itof
description: Textbook sinusoids in light and demodulation, with one tap and 10 m of range. Not a real device.
frequencies_hz: [14989622.9]
phases: 4
taps: 1
code: {type: sinusoid}
ambient_w_m2: 0.1
emitter: {power_w_sr: 10}
sensor: {exposure_s: 0.001, read_noise_e: 20}
provenance:
  frequencies_hz: "assumed: the 10 m range of Gupta et al. (2018)"
  phases: assumed
  taps: assumed
  code: assumed
  ambient_w_m2: assumed
  emitter: assumed
  sensor: "assumed: the textbook codes share 4 ms of exposure among their channels"
