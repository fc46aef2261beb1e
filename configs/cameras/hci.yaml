type: light_field
description: The ideal camera array of the HCI 4D Light Field Benchmark, as set for its scene "cotton".
lens: {size: [512, 512], focal_px: 1462.857}
views: {grid: [9, 9], baseline_m: 0.025, focus_m: 4.25}
focal_stack: {disparity_px: scene}
provenance:
  lens: "datasheet: 100 mm on a 35 mm sensor, from the benchmark's parameters.cfg"
  views: "datasheet: from the same file; baseline and focus differ from scene to scene"
  focal_stack: "assumed: DDFF's nearest focus would be 64 px of disparity here"
