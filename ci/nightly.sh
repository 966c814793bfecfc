#!/usr/bin/env bash
# A night's fuzzing. It fails on a new finding, and on a back end that cannot run.
# Arguments go to `ascdiff fuzz`: kernels (by default the built-in ones) and further options.
# docs/nightly.md lists the settings.
set -euo pipefail

seed=${ASCDIFF_SEED:-$(($(od -An -N4 -tu4 /dev/urandom)))}
command=(
    ascdiff fuzz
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
exec "${command[@]}"
