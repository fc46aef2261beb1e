type: itof
description: Texas Instruments OPT8241 in its evaluation kit's 18 m profile. Its noise and power are assumed.
frequencies_hz: [25.5e6, 34e6]
phases: 6
interval_s: 0.00278
code: {type: square, bandwidth_hz: 100e6}
contrast: 0.65
ambient_w_m2: 0.01
lens: {size: [320, 240], focal_px: 230}
emitter: {offset_m: [0, 0.025, 0], cone_deg: 100, power_w_sr: 3, wavelength_m: 850e-9}
optics: {f_number: 1.2, falloff_power: 2}
sensor:
  exposure_s: 500e-6
  pixel_pitch_m: 15e-6
  quantum_efficiency: 0.51
  read_noise_e: 80
  full_well_e: 200000
  gain_dn_e: 0.015
  adc: {bits: 12}
decoder: {min_amplitude_dn: 3}
provenance:
  frequencies_hz: "datasheet: the kit's 18 m profile"
  phases: "datasheet: the kit's profile"
  interval_s: "datasheet: twelve images at 30 frames a second"
  code: assumed
  contrast: "assumed: with this code it gives 0.45 at 50 MHz, the datasheet's figure"
  ambient_w_m2: assumed
  lens: "datasheet: the kit's nominal focal length"
  emitter: assumed
  optics: assumed
  sensor.exposure_s: "datasheet: the kit's 18% duty at 30 frames a second"
  sensor.pixel_pitch_m: datasheet
  sensor.quantum_efficiency: "datasheet: 0.35 A/W at 850 nm"
  sensor.read_noise_e: assumed
  sensor.full_well_e: assumed
  sensor.gain_dn_e: assumed
  sensor.adc: datasheet
  decoder: assumed
