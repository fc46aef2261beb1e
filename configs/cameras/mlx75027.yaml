type: itof
description: Melexis MLX75027 sensor, from its datasheet, in an assumed module.
frequencies_hz: [40e6]
phases: 4
interval_s: 0.00208
code: {type: square, bandwidth_hz: 150e6}
ambient_w_m2: 0.01
lens: {size: [640, 480], fov_x_deg: 70}
emitter: {offset_m: [0, 0.02, 0], cone_deg: 100, power_w_sr: 10, wavelength_m: 850e-9}
optics: {f_number: 1.2, falloff_power: 2}
sensor:
  exposure_s: 300e-6
  pixel_pitch_m: 10e-6
  quantum_efficiency: 0.51
  dark_current_e_s: 51000
  read_noise_e: 83
  full_well_e: 160000
  gain_dn_e: 0.0106
  adc: {bits: 12}
temperature: {sensor_rise_k: 0, sensor_drift_s_k: 3.2e-12}
decoder: {min_amplitude_dn: 3}
provenance:
  frequencies_hz: "assumed: the sensor takes 4 to 100 MHz"
  phases: "assumed: the sensor takes up to 8"
  interval_s: "datasheet: 120 frames a second of four phases"
  code.type: "datasheet: light with a duty of 50%"
  code.bandwidth_hz: "assumed: gives a peak contrast of 0.84 at 40 MHz, where the datasheet has 0.85"
  ambient_w_m2: assumed
  lens.size: datasheet
  lens.fov_x_deg: assumed
  emitter: assumed
  optics: assumed
  sensor: datasheet
  temperature.sensor_rise_k: assumed
  temperature.sensor_drift_s_k: "datasheet: 0.046 degrees a kelvin, taken to hold at 40 MHz"
  decoder: assumed
