#!/usr/bin/env bash
# A night's fuzzing. It fails on a new finding, and on a back end that cannot run.
# Arguments go to `ascdiff fuzz`: kernels (by default the built-in ones) and further options.
# docs/nightly.md lists the settings.
set -euo pipefail

seed=${ASCDIFF_SEED:-$(($(od -An -N4 -tu4 /dev/urandom)))}
command=(
    ascdiff fuzz --huge
    --seed "$seed"
    --time "${ASCDIFF_SECONDS:-3600}"
    -j "${ASCDIFF_JOBS:-$(getconf _NPROCESSORS_ONLN)}"
    --out "${ASCDIFF_OUT:-.ascdiff/nightly}"
)
# Left to its default, a run would go on without the originals or the card, and pass.
read -ra backends <<<"${ASCDIFF_BACKENDS:-emulator source}"
for backend in "${backends[@]}"; do
    command+=(--backend "$backend")
    if [[ $backend == source ]]; then
        command+=(--coverage)
    fi
done
command+=("$@")

echo "seed: $seed"
printf '%q ' "${command[@]}"
echo
# A night for the built-in kernels also tests the search itself, on faults that it must find.
if [[ ${ASCDIFF_REAL_BUGS:-$(($# == 0))} == 0 ]]; then
    exec "${command[@]}"
fi
status=0
"${command[@]}" || status=$?
if ((status < 128)); then
    python "$(dirname "$0")/real_bugs.py" "$seed" || ((status)) || status=1
fi
exit "$status"
