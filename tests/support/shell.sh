# What the tests in shell share. Sourcing it moves to an empty folder, which goes when the test ends.
# shellcheck shell=bash
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_DATA_HOME=$scratch/data
unset SINEW_PLUGIN_PATH

# check WHAT COMMAND...: ends the test unless the command succeeds.
check() {
    if ! "${@:2}"; then
        echo "FAILED: $1" >&2
        exit 1
    fi
}

# prints PATTERN COMMAND...: whether the command succeeds, and its output has a match.
prints() {
    local output
    if ! output=$("${@:2}") || ! grep -qE -- "$1" <<<"$output"; then
        echo "Looked for $1 in: $output" >&2
        return 1
    fi
}

# cached BUILD NAME: a variable of that build's CMake cache.
cached() {
    sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

# snapshot SOURCE NAME: makes a bare repository here that holds the sources as they are now, committed or not.
snapshot() {
    local git=(git -C "$1" --git-dir "$PWD/$2" --work-tree . -c user.name=Test -c user.email=test@example.invalid)
    git init --quiet --bare --initial-branch main "$2"
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-gpg-sign --message Sources
}
