{extends: kinect2, lens: {size: [16, 12], focal_px: 12, center_px: [8, 6]}}
