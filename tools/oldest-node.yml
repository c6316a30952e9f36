# The earliest Node that the package supports. Only the package's tests use it.
name: siphon-oldest-node
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=20
