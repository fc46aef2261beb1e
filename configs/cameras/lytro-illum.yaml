type: light_field
description: Lytro Illum, zoomed as for the DDFF dataset. Its geometry and counts are the device's; its noise is assumed.
lens: {size: [541, 376], focal_px: 511}
views: {grid: [9, 9], baseline_m: 0.000271, focus_m: infinity}
lenslets: {layout: hexagonal, pitch_px: 14.29, rotation_rad: -0.00055, offset_px: [2.6, -1.7], sensor_px: [7728, 5368]}
vignetting: {dome_radius: 0.49, aperture_radius: 0.525, barrel_radius: 0.75, barrel_shift: 0.35, corner_gain: 0.7}
bayer: {pattern: grbg, response: [0.725, 1, 1, 0.87], gain: [1.2, 1, 1, 1.1]}
sensor:
  white_dn: 800
  gain_dn_e: [0.2, 0.8]
  read_noise_e: 3
  offset_dn: 64
  adc: {bits: 10}
provenance:
  lens: "measured: DDFF's 521.4 px at 552 across, scaled to a pixel for each lenslet"
  views: "measured: DDFF's calibration"
  lenslets: "datasheet: a camera's metadata; 20 um lenslets on 1.4 um pixels"
  lenslets.offset_px: "assumed: it differs from unit to unit"
  vignetting: "assumed: the dome and aperture of lytro-f01, and a moderate cat's eye"
  bayer.pattern: "datasheet: a camera's metadata"
  bayer.response: "datasheet: the inverse of one picture's white balance"
  bayer.gain: assumed
  sensor.white_dn: "assumed: a quarter of a stop below saturation"
  sensor.gain_dn_e: "assumed: within the axes of Jeon et al.'s noise plots"
  sensor.read_noise_e: assumed
  sensor.offset_dn: "datasheet: a camera's metadata"
  sensor.adc: "datasheet: a camera's metadata"
