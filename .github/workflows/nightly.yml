# Repository variables: ASCDIFF_BACKENDS and ASCDIFF_SOURCES as in docs/nightly.md, and ASCDIFF_RUNNER,
# the label of a runner that has that folder. Nothing here downloads the vendor's sources, so on a
# hosted runner set ASCDIFF_BACKENDS to `emulator`.
name: Nightly fuzzing

on:
  schedule:
    - cron: "17 18 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: Seed (a fresh one if empty)
      seconds:
        description: Seconds to fuzz for
        default: "3600"

permissions:
  contents: read

# Two runs at once would each save a database that lacks the other's cases.
concurrency: nightly

jobs:
  fuzz:
    runs-on: ${{ vars.ASCDIFF_RUNNER || 'ubuntu-latest' }}
    timeout-minutes: 350
    env:
      ASCDIFF_BACKENDS: ${{ vars.ASCDIFF_BACKENDS }}
      ASCDIFF_SOURCES: ${{ vars.ASCDIFF_SOURCES }}
      ASCDIFF_SECONDS: ${{ inputs.seconds }}
      ASCDIFF_SEED: ${{ inputs.seed }}
      ASCDIFF_OUT: nightly
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install .
      - uses: actions/cache/restore@v4
        with:
          path: nightly/database
          key: database-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: database-
      - run: bash ci/nightly.sh
      # A night that finds something fails, and its database is the one most worth keeping.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: nightly/database
          key: database-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: nightly-${{ github.run_attempt }}
          path: |
            nightly/fixtures
            nightly/report.html
            nightly/junit.xml
