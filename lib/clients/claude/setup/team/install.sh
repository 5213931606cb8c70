#!/bin/sh
# Installs the release of Agent Registry that this project has committed. It changes no file that git tracks.
set -eu

setup=$(CDPATH='' cd -- "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for archive in "$setup"/agent-registry-*.tgz; do :; done
tar -xzf - -C "$work" <"$archive"
cd "$setup/../../.."
sh "$work/package/install.sh" --join "$@"
