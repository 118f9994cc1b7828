- id: rehome
  name: rehome
  description: Reports the C++ methods that a commit puts in the wrong class.
  entry: scripts/pre-commit-hook
  language: script
  always_run: true  # pre-commit's own file types lack suffixes such as .ipp and .tcc.
  pass_filenames: false
  require_serial: true
  verbose: true  # Otherwise the advice of a hook that passes stays hidden.
