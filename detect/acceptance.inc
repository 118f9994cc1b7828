// Written by scripts/fit_acceptance.py.
{"extract-method", "rule", 1.0},
{"duplicate-code", "rule", 1.0},
{"duplicate-constant", "rule", 1.0},
{"broad-variable", "rule", 1.0},
{"duplicate-class", "rule", 1.0},
