# A browser for the tests. ./x installs it into the user's cache folder.
name: siphon-browser
channels:
  - conda-forge
  - nodefaults
dependencies:
  - firefox
  - geckodriver
