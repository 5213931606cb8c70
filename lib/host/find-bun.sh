# Shared by the launchers and install.sh, which set $root. Claude Code brings no Bun, and a hook's PATH is short.
registry_home=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/agent-registry

# Sets $bun. Only absolute paths count: a relative entry in PATH would let a project supply the program.
find_bun() {
  bun=$registry_home/runtime/bun
  [ -x "$bun" ] && return
  for bun in "$(command -v bun)" "${BUN_INSTALL:-$HOME/.bun}/bin/bun" /opt/homebrew/bin/bun /usr/local/bin/bun \
    "$root"/node_modules/@oven/bun-*/bin/bun "$root/node_modules/bun/bin/bun.exe"; do
    case $bun in /*) [ -x "$bun" ] && return ;; esac
  done
  return 1
}

# --cwd keeps the project's bunfig.toml and .env out. The caller's folder travels in the environment instead.
exec_bun() {
  AGENT_REGISTRY_CWD=$PWD BUN_RUNTIME_TRANSPILER_CACHE_PATH=0 exec "$bun" --cwd="$root" --no-install --no-env-file "$@"
}

missing_bun_message() {
  printf "Agent Registry cannot find Bun, so it suggests and hides nothing. To complete the set-up, run: bash '%s' --here" \
    "$(printf '%s/install.sh' "$root" | sed "s/'/'\\\\''/g")"
}
