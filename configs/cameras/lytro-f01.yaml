type: light_field
description: The first Lytro, at its widest zoom. Its geometry and counts are the device's; its noise is assumed.
lens: {size: [330, 330], focal_px: 464}
views: {grid: [9, 9], baseline_m: 0.00045, focus_m: 2}
lenslets: {layout: hexagonal, pitch_px: 9.93, rotation_rad: 0.0019, offset_px: [-1.9, 2.3], sensor_px: [3280, 3280]}
vignetting: {dome_radius: 0.49, aperture_radius: 0.525, barrel_radius: 0.75, barrel_shift: 0.35, corner_gain: 0.7}
bayer: {pattern: bggr, response: [1, 1, 1, 0.794], gain: [1.1, 1, 1, 1.2]}
sensor:
  white_dn: 3300
  gain_dn_e: [0.8, 3.2]
  read_noise_e: 3
  offset_dn: 168
  adc: {bits: 12}
provenance:
  lens: "datasheet: 6.45 mm over 13.9 um lenslets, from a camera's metadata"
  views.grid: "datasheet: the views that decoders keep"
  views.baseline_m: "assumed: Jeon et al.'s figure, which may be of another model"
  views.focus_m: assumed
  lenslets: "datasheet: a camera's metadata; 13.9 um lenslets on 1.4 um pixels"
  lenslets.offset_px: "assumed: it differs from unit to unit"
  vignetting: "assumed: a moderate cat's eye"
  vignetting.dome_radius: "measured: on the white image in LFToolbox's manual"
  vignetting.aperture_radius: "measured: on the white image in LFToolbox's manual"
  bayer.pattern: "datasheet: a camera's metadata"
  bayer.response: "datasheet: the inverse of one picture's white balance"
  bayer.gain: assumed
  sensor.white_dn: "assumed: a quarter of a stop below saturation"
  sensor.gain_dn_e: "assumed: within the axes of Jeon et al.'s noise plots"
  sensor.read_noise_e: assumed
  sensor.offset_dn: "datasheet: a camera's metadata"
  sensor.adc: "datasheet: a camera's metadata"
