#!/usr/bin/env bash
# Installs the release of Agent Registry that this project has committed, in a folder beside this one that git ignores.
set -eu

setup=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf - -C "$work" <"$(ls "$setup"/agent-registry-*.tgz | tail -n 1)"
cd "$setup/../../.."
bash "$work/install.sh" --join ${1+"$@"}
