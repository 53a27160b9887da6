#!/usr/bin/env bash
# Runs a command if Anole finds a GPU; otherwise tells CTest that the test is skipped.
set -euo pipefail
found=$(anole info)
[[ $found == *"; GPU "* ]] || exit 77
exec "$@"
