# For install.sh and bin/agent-registry, which set $root. lib/platform/find-bun.js does this for everything else.

# Usage: start_bun SCRIPT [ARGUMENT...]
# Becomes the first Bun that starts here, or returns. If that one is too old, the script itself looks further.
# A relative entry in PATH is passed over, and --cwd keeps the project's bunfig.toml and .env out.
start_bun() {
  own=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/agent-registry/runtime/bun
  for bun in "$root/runtime/bun" "$own" "$(command -v bun)" "${BUN_INSTALL:-$HOME/.bun}/bin/bun" \
    /opt/homebrew/bin/bun /usr/local/bin/bun "$root/node_modules/bun/bin/bun.exe"; do
    case $bun in /* | "$own") ;; *) continue ;; esac
    if [ -x "$bun" ] && [ -n "$(exec 2>/dev/null </dev/null && "$bun" --version)" ]; then
      export AGENT_REGISTRY_CWD="$PWD" BUN_RUNTIME_TRANSPILER_CACHE_PATH=0
      exec "$bun" --cwd="$root" --no-install --no-env-file "$@"
    fi
  done
}
