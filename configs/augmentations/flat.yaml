# In the spirit of FLAT's training pairs: dark textures, and a fast object in front of a moving background.
texture:
  albedo_scale: [0.05, 1]
  patterns: [noise, spots]
motion:
  camera_speed_m_s: [0, 1]
  camera_turn_deg_s: [0, 60]
  objects: 0
  object_speed_m_s: [0, 3]
  object_turn_deg_s: [0, 180]
foreground: {probability: 1}
