# The conda way to the same course. From this folder:
#   conda env create -f environment.yml
#   conda activate mlevalkit
#   mlevalkit lab work
# The libraries come from the same pins as run.py's, so the lessons give the same numbers.
name: mlevalkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --only-binary=:all:
      - -r requirements.txt
      - -e .
