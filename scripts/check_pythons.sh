#!/usr/bin/env bash
# Install the wheel under each Python that is named, and do the main job in a real terminal.
# Under the last one, run all the tests. The Pythons come from conda-forge, through micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
# A build in the checkout would leave a folder whose old files get into later wheels.
mkdir "$scratch/source"
git ls-files -z | xargs -0 tar -cf - | tar -xf - -C "$scratch/source"
.venv/bin/pip wheel --quiet --no-deps --wheel-dir "$scratch" "$scratch/source"

for version in "$@"; do
    echo "Python $version"
    home="$scratch/$version"
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge "python=$version" pip
    "$home/bin/pip" install --quiet "$(echo "$scratch"/*.whl)[dev]"
    "$home/bin/pytest" -q tests/app/test_terminal.py
done
"$home/bin/pytest" -q --numprocesses 2 --dist loadfile
