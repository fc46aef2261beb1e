texture:
  albedo_scale: [0.2, 1.2]
  patterns: [plain, noise, stripes, checks, spots]
motion:
  camera_speed_m_s: [0, 0.5]
  camera_turn_deg_s: [0, 30]
  objects: [0, 3]
  object_speed_m_s: [0, 1.5]
  object_turn_deg_s: [0, 90]
jitter:
  exposure_scale: [0.7, 1.3]
  ambient_scale: [0, 2]
