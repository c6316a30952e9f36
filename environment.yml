# The pinned tools. ./x installs them into the user's cache folder.
name: siphon
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - openjdk=25.0.2
  - nodejs=24
  - binaryen=121
  - xz=5
