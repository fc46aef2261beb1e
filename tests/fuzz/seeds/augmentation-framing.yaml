colour: {hue_deg: [-30, 30], saturation: [0.6, 1.4]}
crop: {size: [8, 6]}
flip: {horizontal: 0.5}
foreground: {probability: 0.5}
