{extends: sinusoid, phases: 3, code: {type: correlations, correlations: table.csv}}
