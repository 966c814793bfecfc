#!/usr/bin/env bash
# The differential tests and the fixtures on this machine's card. It fails without a usable one.
# Needs CANN, g++, and the originals in ASCDIFF_SOURCES. Arguments go to pytest, as in `-n 4`.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
"${PYTHON:-python3}" -m venv "$tools"
"$tools/bin/pip" install --quiet tox
"$tools/bin/tox" -e npu -- "$@"
