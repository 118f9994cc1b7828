- id: rehome
  name: rehome
  description: Reports the C++ methods that a commit puts in the wrong class.
  entry: scripts/pre-commit-hook
  language: script
  types_or: [c++, c, header]
  pass_filenames: false
  require_serial: true
  verbose: true  # Otherwise the advice of a hook that passes stays hidden.
