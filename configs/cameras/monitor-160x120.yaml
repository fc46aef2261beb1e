type: itof
description: A 160x120 room monitor, after the Bluetechnix Argos 3D-P320. Its optics and radiometry are assumed.
frequencies_hz: [20e6]
phases: 4
interval_s: 0.004
contrast: 0.5
ambient_w_m2: 0.01
lens: {size: [160, 120], fov_x_deg: 90}
emitter: {offset_m: [0, 0, 0], cone_deg: 120, power_w_sr: 1}
optics: {f_number: 1.4, falloff_power: 2}
sensor:
  exposure_s: 0.0015
  pixel_pitch_m: 45e-6
  quantum_efficiency: 0.2
  read_noise_e: 100
  full_well_e: 2e6
  gain_dn_e: 0.02
  adc: {bits: 16}
decoder: {min_amplitude_dn: 6}
provenance:
  frequencies_hz: "datasheet: the default"
  phases: datasheet
  interval_s: assumed
  contrast: assumed
  ambient_w_m2: assumed
  lens.size: datasheet
  lens.fov_x_deg: "assumed: unverified"
  emitter: assumed
  optics: assumed
  sensor: assumed
  sensor.adc: "datasheet: 16-bit words"
  decoder: assumed
