#!/usr/bin/env bash
# Runs the differential tests and the fixtures on this machine's card, and fails without one.
# Needs CANN, g++, Python 3.11 or later, and the originals in ASCDIFF_SOURCES. PYTHON may name the
# interpreter. Arguments go to pytest, as in `-n 4`.
set -euo pipefail
cd "$(dirname "$0")/.."

# The systems that CANN supports often have an older python3, with a newer one beside it.
find_python() {
    local name
    for name in "$@"; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "ascdiff needs Python 3.11 or later. Tried: $*. Set PYTHON to a newer interpreter." >&2
    return 3
}

if [[ -n ${PYTHON:-} ]]; then
    python=$(find_python "$PYTHON")
else
    mapfile -t versioned < <(compgen -c python3. | grep -xE 'python3\.[0-9]+' | sort -urV)
    python=$(find_python python3 "${versioned[@]}")
fi

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
"$python" -m venv "$tools"
"$tools/bin/pip" install --quiet tox
"$tools/bin/tox" -e npu -- "$@"
