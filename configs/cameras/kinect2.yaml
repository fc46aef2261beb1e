type: itof
description: Microsoft Kinect 2. Its geometry, frequencies and counts are the device's; its radiometry is assumed.
frequencies_hz: [80e6, 16e6, 120e6]
phases: 3
interval_s: 0.002
contrast_at_hz: [[16e6, 0.8], [80e6, 0.6049], [120e6, 0.496]]
ambient_w_m2: 0.01
lens:
  size: [512, 424]
  focal_px: 365.679
  center_px: [256.931, 203.007]
  distortion: {k1: 0.0915, k2: -0.26753, k3: 0.08897}
emitter: {offset_m: [0.045, 0, 0], cone_deg: 100, power_w_sr: 1.3, wavelength_m: 850e-9}
optics: {f_number: 1.1, falloff_power: 1}
sensor:
  exposure_s: 0.001
  pixel_pitch_m: 10e-6
  quantum_efficiency: 0.2
  read_noise_e: 15
  full_well_e: 100000
  gain_dn_e: 0.1
  adc: {bits: 15, range_dn: [-16320, 16320], significant_bits: 8, saturated_dn: 32767}
decoder: {type: lf2}
provenance:
  frequencies_hz: "datasheet: nominal, as libfreenect2 decodes them"
  phases: "datasheet: as libfreenect2 decodes them"
  interval_s: assumed
  contrast_at_hz: "assumed: 0.8, with the ratios that libfreenect2's gains undo"
  ambient_w_m2: "assumed: a room without daylight"
  lens: "measured: the factory calibration of the unit that FLAT used"
  emitter.offset_m: "datasheet: what libfreenect2's geometry takes"
  emitter.cone_deg: assumed
  emitter.power_w_sr: "assumed: gives 2 mm of noise on a wall of albedo 0.5 at 2 m"
  emitter.wavelength_m: assumed
  optics.f_number: assumed
  optics.falloff_power: assumed
  sensor.exposure_s: assumed
  sensor.pixel_pitch_m: assumed
  sensor.quantum_efficiency: assumed
  sensor.read_noise_e: assumed
  sensor.full_well_e: assumed
  sensor.gain_dn_e: assumed
  sensor.adc: "datasheet: the device's companded counts and saturation code, as libfreenect2 unpacks them"
  decoder: "datasheet: libfreenect2's CPU decoder"
