# Starts a hook's script in Bun. hooks.json sources this, with its path as $0 and the script's as $1,
# so that a skill folder that has gone cannot give exit status 2, which would block the user's prompt.
root=${0%/hooks/run.sh}
. "$root/lib/setup/find-bun.sh"

# The mod marks the conversation that it serves. It then does the work of these scripts, and Bun need not start.
has_mod() { [ -n "$AGENT_REGISTRY_MOD" ] && [ "$AGENT_REGISTRY_MOD" = "$CLAUDE_CODE_SESSION_ID" ]; }

case ${1##*/} in
  session_start.js) has_mod && [ "$AGENT_REGISTRY_HIDING" = listing ] && [ "$2" != --for-mod ] && exit 0 ;;
  agent_run.js) has_mod && exit 0 ;;
  agent_call.js) has_mod && [ -z "$AGENT_REGISTRY_ENFORCE" ] && exit 0 ;;
  # The guard has work only after the fallback has run an agent with tool limits.
  tool_guard.js) if has_mod || [ ! -d "$registry_home/state/v1/guards" ]; then exit 0; fi ;;
  # The prompt hook ends before compiling to machine code could pay off.
  user_prompt_search.js) export BUN_JSC_useJIT=0 ;;
esac

# The mod starts this as a child of the client, but without the client's id that a hook is given.
[ "$2" = --for-mod ] && export CLAUDECODE=1 CLAUDE_PID=$PPID

# Our scripts always exit 0, so a failure means that this Bun cannot run here. Asking it first would slow every prompt.
bun=$registry_home/runtime/bun
if [ -z "${AGENT_REGISTRY_DEBUG-}" ] && [ -s "$bun" ] && run_bun command "$@" 2>/dev/null; then
  exit 0
elif find_bun; then
  run_bun exec "$@"
elif [ "${1##*/}" = session_start.js ]; then
  printf '{"systemMessage":"%s"}\n' "$(missing_bun_message | sed 's/[\\"]/\\&/g')"
fi
