# Shared by the launchers and install.sh, which set $root. Claude Code brings no Bun, and a hook's PATH is short.
config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
registry_home=$config/agent-registry

# Sets $bun to the first one that starts, and $bun_version: a home that is synced may hold another kind of machine's.
# Only absolute paths count, since a relative entry in PATH would let a project supply the program.
find_bun() {
  for bun in "$registry_home/runtime/bun" "$(command -v bun)" "${BUN_INSTALL:-$HOME/.bun}/bin/bun" \
    /opt/homebrew/bin/bun /usr/local/bin/bun "$root/node_modules/bun/bin/bun.exe"; do
    case $bun in /* | "$registry_home/runtime/bun") bun_starts && return ;; esac
  done
  return 1
}

bun_starts() {
  [ -x "$bun" ] && bun_version=$(exec 2>/dev/null </dev/null && "$bun" --version) && [ -n "$bun_version" ]
}

# Claude Code runs a plugin from a local marketplace in that folder, yet installs its dependencies in the cache.
# Bun looks in NODE_PATH only for a package that is not beside the code.
use_plugin_packages() {
  newest=
  for packages in "$config"/plugins/cache/*/agent-registry/*/node_modules; do
    if [ -d "$packages" ] && { [ -z "$newest" ] || [ "$packages" -nt "$newest" ]; }; then newest=$packages; fi
  done
  [ -z "$newest" ] || export NODE_PATH="$newest${NODE_PATH:+:$NODE_PATH}"
}

# Usage: run_bun exec|command SCRIPT [ARGUMENT...]
# --cwd keeps the project's bunfig.toml and .env out. The caller's folder travels in the environment instead.
run_bun() {
  export AGENT_REGISTRY_CWD="$PWD" BUN_RUNTIME_TRANSPILER_CACHE_PATH=0
  use_plugin_packages
  how=$1
  shift
  "$how" "$bun" --cwd="$root" --no-install --no-env-file "$@"
}

missing_bun_message() {
  printf "Agent Registry cannot find Bun, so it suggests and hides nothing. To complete the set-up, run: bash '%s' --here" \
    "$(printf '%s/install.sh' "$root" | sed "s/'/'\\\\''/g")"
}
