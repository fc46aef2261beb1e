type: itof
description: Microsoft Azure Kinect, narrow field, unbinned. Its frequencies and radiometry are assumed.
frequencies_hz: [198e6, 180e6, 54e6]
phases: 3
interval_s: 0.001575
contrast: 0.87
ambient_w_m2: 0.01
lens: {size: [640, 576], focal_px: [417.0, 452.1]}
emitter: {offset_m: [0, 0, 0], cone_deg: 100, power_w_sr: 30, wavelength_m: 850e-9}
optics: {f_number: 1.2, falloff_power: 1}
sensor:
  exposure_s: 125e-6
  pixel_pitch_m: 3.5e-6
  quantum_efficiency: 0.44
  read_noise_e: 5
  full_well_e: 50000
  gain_dn_e: 0.25
  adc: {bits: 15, saturated_dn: 32767}
decoder: {min_amplitude_dn: 4}
provenance:
  frequencies_hz: "assumed: Microsoft does not publish them"
  phases: "assumed: the datasheet gives nine exposures"
  interval_s: "datasheet: 125 us exposures with 1450 us between them"
  contrast: "assumed: an unverified figure for 200 MHz"
  ambient_w_m2: assumed
  lens: "datasheet: 640x576 over 75x65 degrees, taken as a pinhole"
  emitter.offset_m: assumed
  emitter.cone_deg: assumed
  emitter.power_w_sr: assumed
  emitter.wavelength_m: datasheet
  optics: assumed
  sensor.exposure_s: datasheet
  sensor.pixel_pitch_m: datasheet
  sensor.quantum_efficiency: assumed
  sensor.read_noise_e: assumed
  sensor.full_well_e: assumed
  sensor.gain_dn_e: assumed
  sensor.adc: assumed
  decoder: assumed
