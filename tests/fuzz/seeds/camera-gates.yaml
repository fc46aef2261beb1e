{extends: two-gate, code: {type: gates, pulse_s: 6e-8, gates_s: [[0, 6e-8], [6e-8, 1.2e-7], [3e-7, 3.6e-7]]}}
