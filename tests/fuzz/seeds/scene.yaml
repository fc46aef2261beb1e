view: {size: [16, 12], fov_x_deg: 70, position_m: [0, 1.5, 4], look_at_m: [0, 1, 0], distortion: {k1: 0.1}}
emitter: [{offset_m: [0.045, 0, 0], cone_deg: 100, profile: [[0, 1], [50, 0.5]]}, {share: 2}]
render: {max_bounces: 3, max_path_m: 20, bin_width_m: 0.1}
lights: {points: [{position_m: [0, 2, 0], intensity: 5}], environment_map: picture.hdr}
objects:
  - {slab: {size_m: [6, 3, 0.1], openings_m: [[1, 0, 1, 2]]}, class: wall}
  - {slab: {size_m: [1, 1, 1], round_m: 0.1}, material: {type: plastic, texture: picture.png, texture_repeat: [2, 1]}}
  - {quad: [[-1, 0, -1], [1, 0, -1], [1, 2, -1], [-1, 2, -1]], material: {type: mirror, reflectance: [1, 0.5, 0.2]}}
  - {turned: {outline_m: [[0, 0], [0.2, 0], [0.1, 1]], sides: 5}, motion: {velocity_m_s: [1, 0, 0], spin_deg_s: [0, 90, 0]}}
  - {sphere: {radius_m: 0.5}, material: &glass {type: glass, refractive_index: 1.3}}
  - {box: {size_m: [1, 2, 3]}, material: {<<: *glass, transmittance: 0.9}, transform: {scale: 2, rotate_deg: [0, -30, 0]}}
  - mesh: model.obj
    motion: {keyframes: [{time_s: -0.01}, {time_s: 0.01, translate_m: [0.02, 0, 0]}]}
