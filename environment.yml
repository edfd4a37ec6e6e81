name: ifkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # TensorFlow has no build for 3.15
  - pip
  # From PyPI, whose TensorFlow is newer, at the versions that `make` installs.
  - pip:
      - -r requirements.txt
      - -e .
      - -e book/extension
