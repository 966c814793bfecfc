# To compile the originals too, set the repository variable ASCDIFF_CANN_SOURCES to their folder
# inside the container.
name: Compile with CANN

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: cann-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compile:
    name: ${{ matrix.image }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - {chip: 910b, image: 8.5.0-910b-ubuntu22.04-py3.11}
          - {chip: 910b, image: 9.1.0-910b-ubuntu22.04-py3.12}
          - {chip: "950", image: 9.0.0-950-ubuntu22.04-py3.11}
    container: quay.io/ascend/cann:${{ matrix.image }}
    env:
      CHIP: ${{ matrix.chip }}
      ASCDIFF_SOURCES: ${{ vars.ASCDIFF_CANN_SOURCES }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: python3 -m pip install . torch==2.13.0  # One example has a torch reference.
      - run: bash ci/cann.sh "$CHIP"
