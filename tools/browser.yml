# A browser for the tests. ./x installs it into the user's cache folder.
name: siphon-browser
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Playwright is held at 1.64 to match: later ones send a WebDriver BiDi command that this Firefox lacks.
  - firefox=157
  - geckodriver
