# Idle until these repository variables are set:
#   ASCDIFF_NPU_RUNNER   the label of a self-hosted runner with a card. Limit the runner's group to
#                        this workflow, or a fork could name it in a workflow of its own.
#   ASCDIFF_SOURCES      the folder of the originals on that runner.
#   ASCDIFF_NPU_PYTHON   optional: Python 3.11 or later. By default python3, or the newest python3.N.
name: Test on a card

# No pull_request trigger: a self-hosted runner must never run a fork's code.
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: npu

jobs:
  card:
    # Without a runner the job would wait for a day, so it starts only once one has been named.
    if: vars.ASCDIFF_NPU_RUNNER != '' && !github.event.repository.fork
    runs-on: [self-hosted, "${{ vars.ASCDIFF_NPU_RUNNER }}"]
    timeout-minutes: 120
    env:
      ASCDIFF_SOURCES: ${{ vars.ASCDIFF_SOURCES }}
      PYTHON: ${{ vars.ASCDIFF_NPU_PYTHON }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: bash ci/npu.sh
