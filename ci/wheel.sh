#!/usr/bin/env bash
# Builds the wheel, installs it into a clean environment outside the checkout, and uses it there.
# Needs g++. PYTHON names the interpreter.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Nothing may come from the checkout, the vendor's sources or an earlier build.
unset PYTHONPATH ASCDIFF_SOURCES
export XDG_CACHE_HOME=$scratch/cache

"${PYTHON:-python3}" -m venv venv
venv/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
venv/bin/pip install --quiet dist/ascdiff-*.whl
# No run here reads the built-in kernels' entries and companion headers, so compare the files.
diff -rq -x __pycache__ "$checkout/harness/ascdiff" venv/lib/python*/site-packages/ascdiff

cp -R "$checkout/examples/add" add
venv/bin/ascdiff list
venv/bin/ascdiff fuzz --backend emulator --max-examples 20 --seed 1
venv/bin/ascdiff fuzz add/spec.py --backend source --max-examples 20 --seed 1
test -s .ascdiff/report.html
echo "The wheel is whole, and works outside the checkout."
