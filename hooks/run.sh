# Starts a hook's script in Bun. hooks.json sources this, with its path as $0 and the script's as $1,
# so that a skill folder that has gone cannot give exit status 2, which would block the user's prompt.
root=${0%/hooks/run.sh}
. "$root/lib/host/find-bun.sh"

# The guard is asked about every tool call, and has work only after the fallback has run a restricted agent.
if [ "${1##*/}" = tool_guard.js ] && [ ! -d "$registry_home/state/v1/guards" ]; then
  exit 0
fi

# The prompt hook ends before compiling to machine code could pay off.
[ "${1##*/}" = user_prompt_search.js ] && export BUN_JSC_useJIT=0

# Our scripts always exit 0, so a failure means that this Bun cannot run here. Asking it first would slow every prompt.
bun=$registry_home/runtime/bun
if [ -z "${AGENT_REGISTRY_DEBUG-}" ] && [ -s "$bun" ] && run_bun command "$@" 2>/dev/null; then
  exit 0
elif find_bun; then
  run_bun exec "$@"
elif [ "${1##*/}" = session_start.js ]; then
  printf '{"systemMessage":"%s"}\n' "$(missing_bun_message | sed 's/[\\"]/\\&/g')"
fi
