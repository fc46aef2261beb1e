{extends: lytro-f01, lens: {size: [4, 4], focal_px: 6}, lenslets: {sensor_px: [36, 34], pitch_px: 9.9}}
