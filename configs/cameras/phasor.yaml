type: itof
description: Phasor imaging (Gupta et al., 2015) at the two frequencies that FLAT uses. Its radiometry is assumed.
frequencies_hz: [1063.04e6, 1034.02e6]
phases: 4
ambient_w_m2: 0.01
sensor: {exposure_s: 0.001, read_noise_e: 30, full_well_e: 200000, gain_dn_e: 0.05, adc: {bits: 15}}
emitter: {power_w_sr: 5}
provenance:
  frequencies_hz: "datasheet: FLAT's periods of 940.7 and 967.1 ps"
  phases: "datasheet: FLAT's model, whose channels are sines where ours are cosines"
  ambient_w_m2: assumed
  sensor: assumed
  emitter: assumed
