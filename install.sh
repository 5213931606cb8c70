#!/usr/bin/env bash
# Finds or fetches Bun, then hands over to lib/setup/install. Written for bash 3.2.
set -eu

BUN_VERSION=1.5.0

usage() {
  cat <<'USAGE'
Usage: ./install.sh [options]

Installs Agent Registry as a Claude Code skill, then offers to register your agents.

  -p, --project       Install into this project's .claude/skills instead of your own
  -y, --yes           Register every agent, by copy, and include skills, with no questions
      --install-deps  Accepted; the dependencies are always installed
      --here          Complete a copy that is already in place (from a skill manager or a marketplace)
      --join          Install into this project as a teammate: ask nothing, and change no file that git tracks
      --uninstall     Put moved agents back, then remove the skill
      --dry-run       Show what would happen, and change nothing
  -h, --help          Show this help
USAGE
}

dry_run=
uninstall=
for option in ${1+"$@"}; do
  case $option in
    -p | --project | -y | --yes | --install-deps | --here | --join) ;;
    --dry-run) dry_run=1 ;;
    --uninstall) uninstall=1 ;;
    -h | --help) usage; exit 0 ;;
    *) printf 'install.sh: unknown option %s\n\n' "$option" >&2; usage >&2; exit 2 ;;
  esac
done

case "${OSTYPE-} $(uname -s 2>/dev/null)" in
  msys* | cygwin* | *MINGW* | *MSYS* | *CYGWIN*)
    echo "Agent Registry does not run on native Windows (Git Bash, MSYS or Cygwin). Nothing was changed." >&2
    echo "Run Claude Code and this installer inside WSL instead; \"wsl --install\" in PowerShell sets it up." >&2
    exit 1
    ;;
esac

self=$0
while [ -h "$self" ]; do
  target=$(readlink "$self")
  case $target in /*) self=$target ;; *) self=$(dirname "$self")/$target ;; esac
done
root=$(CDPATH='' cd -P -- "$(dirname "$self")" && pwd)
. "$root/lib/setup/find-bun.sh"

# Whether $bun is no older than the version that the tests run on.
bun_is_recent() {
  [ "$(printf '%s\n%s\n' "$BUN_VERSION" "$bun_version" | sort -t. -k1,1n -k2,2n | head -n 1)" = "$BUN_VERSION" ]
}

fetch_bun() {
  if ! command -v npm >/dev/null 2>&1; then
    echo "Agent Registry needs Bun $BUN_VERSION or later, and found neither that nor npm to fetch it with." >&2
    echo "Install Bun as https://bun.sh describes (on macOS: brew install oven-sh/bun/bun), then run this again." >&2
    exit 1
  fi
  echo "Bun $BUN_VERSION or later was not found. Getting a private copy from the npm package \"bun\"..."
  if [ -n "$dry_run" ]; then
    echo "Dry run: stopping here, since the rest needs Bun."
    exit 0
  fi
  local work=$registry_home/runtime/download
  rm -rf "$work"
  mkdir -p "$work"
  echo '{}' >"$work/package.json"
  # The program comes in a package for the platform, so no install script has to run.
  if (cd "$work" && npm install --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error \
    --cache "$work/cache" "bun@$BUN_VERSION" >/dev/null); then
    for bun in "$work"/node_modules/@oven/bun-*/bin/bun; do
      if bun_starts && bun_is_recent; then
        mv -f "$bun" "$registry_home/runtime/bun"
        rm -rf "$work"
        bun=$registry_home/runtime/bun
        echo "The private copy of Bun is $bun"
        return
      fi
    done
  fi
  rm -rf "$work"
  echo "npm could not supply a Bun that runs here. Install Bun as https://bun.sh describes, then run this again." >&2
  exit 1
}

if ! { find_bun && bun_is_recent; }; then
  [ -z "$uninstall" ] || echo "Putting your agents back needs Bun."
  fetch_bun
fi
run_bun exec "$root/lib/setup/install/main.ts" ${1+"$@"}
