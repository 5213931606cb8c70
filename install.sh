#!/bin/sh
# The way in from a POSIX shell. It starts bin/install.js, with Bun or else with Node.
self=$0
while [ -h "$self" ]; do
  target=$(readlink "$self")
  case $target in /*) self=$target ;; *) self=$(dirname "$self")/$target ;; esac
done
root=$(CDPATH='' cd -P -- "$(dirname "$self")" && pwd) || exit 1
. "$root/lib/setup/start-bun.sh"

start_bun "$root/bin/install.js" "$@"
if command -v node >/dev/null 2>&1; then exec node "$root/bin/install.js" "$@"; fi
echo "Agent Registry needs Bun, and found neither that nor Node and npm to fetch it with." >&2
echo "Install Bun as https://bun.sh describes (on macOS: brew install oven-sh/bun/bun), then run this again." >&2
exit 1
