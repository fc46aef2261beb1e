# A living room of 5.2 x 4.6 m, with a glossy floor, a mirror and a window. It needs no other file.
# Every surface in view is within the 4.5 m that a Kinect 2 decodes.
view: {size: [512, 424], fov_x_deg: 70, position_m: [0.2, 1.35, 1.3], look_at_m: [-0.55, 0.9, -1.5]}
emitter: {offset_m: [0, 0, 0], cone_deg: 100}
lights: {environment: [0.9, 1.1, 1.4]}

objects:
  # The shell. The openings of a wall are [left, bottom, width, height].
  - slab: {center_m: [0, -0.05, 0], size_m: [5.4, 0.1, 4.8]}
    material: {finish: parquet, style: 1, albedo: [0.48, 0.29, 0.15], infrared: 0.6, roughness: 0.1}
    class: floor
  - slab: {center_m: [0, 2.65, 0], size_m: [5.4, 0.1, 4.8]}
    material: &white {albedo: 0.78}
    class: ceiling
  - slab: {center_m: [0, 1.3, -2.35], size_m: [5.4, 2.6, 0.1]}
    material: {finish: paint, albedo: [0.3, 0.42, 0.42], infrared: 0.45}
    class: wall
  - slab: {center_m: [0, 1.3, 0], size_m: [4.8, 2.6, 0.1], openings_m: [[1.9, 0.9, 1.7, 1.3]]}
    transform: {translate_m: [-2.65, 0, 0], rotate_deg: [0, 90, 0]}
    material: &cream {finish: paint, albedo: [0.72, 0.68, 0.6], infrared: 0.68}
    class: wall
  - {slab: {center_m: [2.65, 1.3, 0], size_m: [0.1, 2.6, 4.8]}, material: *cream, class: wall}
  - {slab: {center_m: [0, 1.3, 2.35], size_m: [5.4, 2.6, 0.1], openings_m: [[1, 0, 0.9, 2.05]]}, material: *cream, class: wall}
  - {slab: {center_m: [0, 0.05, -2.294], size_m: [5.2, 0.1, 0.012]}, material: *white, class: wall}
  - {slab: {center_m: [-2.594, 0.05, 0], size_m: [0.012, 0.1, 4.6]}, material: *white, class: wall}
  - {furniture: door, size_m: [0.9, 2.05, 0.18], material: *white, transform: {translate_m: [-1.25, 0, 2.35], rotate_deg: [0, 180, 0]}}

  # The window wall.
  - {furniture: window, size_m: [1.7, 1.3, 0.12], material: *white, transform: {translate_m: [-2.65, 0.9, -0.35], rotate_deg: [0, 90, 0]}}
  - {furniture: curtain, size_m: [0.45, 2.25, 0.1], material: &linen {finish: linen}, transform: {translate_m: [-2.52, 0.12, -1.42], rotate_deg: [0, 90, 0]}}
  - {furniture: curtain, size_m: [0.45, 2.25, 0.1], material: *linen, transform: {translate_m: [-2.52, 0.12, 0.72], rotate_deg: [0, 90, 0]}}
  - {furniture: radiator, size_m: [1.1, 0.55, 0.1], transform: {translate_m: [-2.52, 0.15, -0.35], rotate_deg: [0, 90, 0]}}
  - {furniture: plant, size_m: [0.7, 1.45, 0.7], style: 3, transform: {translate_m: [-2.1, 0, -1.9]}}

  # The seats.
  - furniture: sofa
    size_m: [2.1, 0.86, 0.92]
    style: 2
    material: {finish: fabric, albedo: [0.6, 0.24, 0.1], infrared: 0.62}
    transform: {translate_m: [-0.6, 0, -1.8]}
  - {furniture: mirror, size_m: [1.2, 0.85, 0.03], style: 1, transform: {translate_m: [-0.95, 1.15, -2.285]}}
  - {furniture: picture, size_m: [0.5, 0.65, 0.03], style: 4, transform: {translate_m: [0.15, 1.25, -2.285]}}
  - {furniture: floor_lamp, size_m: [0.42, 1.6, 0.42], style: 1, transform: {translate_m: [0.75, 0, -2]}}
  - furniture: armchair
    size_m: [0.85, 0.88, 0.84]
    style: 5
    material: {finish: fabric, albedo: [0.08, 0.16, 0.3], infrared: 0.5}
    transform: {translate_m: [-1.8, 0, 0.15], rotate_deg: [0, 105, 0]}

  # The middle of the room.
  - {furniture: rug, size_m: [1.7, 0.01, 1.2], material: {finish: rug, style: 2, albedo: [0.7, 0.66, 0.58]}, transform: {translate_m: [-0.35, 0, -0.55]}}
  - {furniture: coffee_table, size_m: [1.05, 0.42, 0.58], style: 1, material: &oak {finish: wood, albedo: [0.5, 0.3, 0.14], infrared: 0.6}, transform: {translate_m: [-0.4, 0.01, -0.6]}}
  - {furniture: vase, size_m: [0.15, 0.28, 0.15], style: 2, transform: {translate_m: [-0.65, 0.43, -0.66]}}
  - {furniture: bowl, size_m: [0.24, 0.08, 0.24], style: 1, transform: {translate_m: [-0.15, 0.43, -0.55]}}
  - {furniture: pendant_lamp, size_m: [0.45, 0.5, 0.45], style: 1, transform: {translate_m: [-0.2, 2.1, -0.3]}}

  # The bookshelf, whose boards are at 0.072, 0.442, 0.812, 1.182 and 1.552 m.
  - {furniture: bookshelf, size_m: [0.95, 1.922, 0.32], material: *oak, transform: {translate_m: [1.55, 0, -2.12]}}
  - {furniture: small_box, size_m: [0.3, 0.22, 0.24], style: 1, transform: {translate_m: [1.35, 0.072, -2.11]}}
  - {furniture: books, size_m: [0.7, 0.26, 0.2], style: 1, transform: {translate_m: [1.46, 0.442, -2.1]}}
  - {furniture: books, size_m: [0.45, 0.23, 0.18], style: 2, transform: {translate_m: [1.34, 0.812, -2.1]}}
  - {furniture: small_plant, size_m: [0.24, 0.3, 0.24], style: 2, transform: {translate_m: [1.3, 1.182, -2.1]}}
  - {furniture: books, size_m: [0.58, 0.25, 0.18], style: 3, transform: {translate_m: [1.42, 1.552, -2.1]}}

  # Behind the camera, where the mirror and the second bounce find it.
  - {furniture: low_cabinet, size_m: [1.6, 0.5, 0.42], material: *oak, transform: {translate_m: [0.3, 0, 2.07], rotate_deg: [0, 180, 0]}}
  - {furniture: television, size_m: [1.1, 0.7, 0.22], transform: {translate_m: [0.3, 0.5, 2.08], rotate_deg: [0, 180, 0]}}
  - {furniture: ceiling_lamp, size_m: [0.5, 0.06, 0.5], transform: {translate_m: [1, 2.54, 1]}}
