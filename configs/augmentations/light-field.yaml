# For light-field cameras: patterns that give plain surfaces something to match, other colours, and mirror images.
texture:
  albedo_scale: [0.3, 1.0]
  patterns: [plain, noise, stripes, checks, spots]
colour:
  hue_deg: [-30, 30]
  saturation: [0.6, 1.4]
  channel_gain: [0.85, 1.15]
jitter:
  exposure_scale: [0.6, 1.2]
flip: {horizontal: 0.5}
