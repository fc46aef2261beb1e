type: spad
description: ams TMF8820 with 3x3 zones, fitted to one unit in the capture of Mu et al. (CVPR 2024).
lens: {size: [3, 3], focal_px: 5.107, center_px: [0.8692, 0.8202]}
zones: {widths: [5, 4, 5]}
code:
  bins: 128
  bin_width_s: 9.486e-11
  zero_bin: 12.38
  pulse_rate_hz: 16e6
  pulse_step_s: 9.37e-11
  pulse: [0.00168, 0.0196, 0.315, 1, 0.694, 0.326, 0.149, 0.0884, 0.0585, 0.0398, 0.0279, 0.0193, 0.0139, 0.00989,
          0.00716, 0.00525, 0.00386, 0.00294, 0.00223, 0.00175, 0.00134, 0.00106, 0.000838, 0.000657,
          0.000523, 0.00042, 0.000333, 0.000273, 0.00022, 0.000179, 0.000143, 0.000114, 9.38e-05, 7.56e-05,
          6.21e-05, 5.03e-05]
emitter: {offset_m: [0, 0, 0], cone_deg: 70, power_w_sr: 0.07895, wavelength_m: 940e-9}
optics: {scattering: 0.1394}
sensor: {exposure_s: 0.25, quantum_efficiency: 0.02, dark_current_e_s: 248000}
provenance:
  lens: "measured: fitted, with the aim of that unit on its mount"
  zones: "datasheet: the zones' layout, as the capture's authors give it"
  code.bins: datasheet
  code.bin_width_s: "measured: fitted"
  code.zero_bin: "measured: fitted"
  code.pulse_rate_hz: assumed
  code.pulse_step_s: "measured: fitted"
  code.pulse: "measured: the device's mean reference histogram, with a fitted decay on its tail"
  emitter: assumed
  emitter.power_w_sr: "measured: fitted, for the assumed efficiency and an assumed albedo of 0.8"
  optics.scattering: "measured: fitted"
  sensor: assumed
  sensor.dark_current_e_s: "measured: the fitted background, which includes the room's light"
