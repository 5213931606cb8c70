# Runs as a conversation starts. It tells a teammate who lacks this project's release of Agent Registry how to get it.
setup=${0%/notice.sh}
skill=${setup%-setup}
. "$setup/find-bun.sh"

for archive in "$setup"/agent-registry-*.tgz; do :; done
version=${archive##*/agent-registry-}
version=${version%.tgz}

if [ -d "$skill" ]; then
  grep -qsF "\"version\": \"$version\"" "$skill/package.json" && exit 0
  state="you have another version"
else
  # A teammate's own install serves this project too.
  [ -d "$config/skills/agent-registry" ] && exit 0
  grep -qs '"agent-registry@' "$config/plugins/installed_plugins.json" && exit 0
  state="it is not installed here"
fi

installer=$(printf '%s/install.sh' "$setup" | sed "s/'/'\\\\''/g")
message="This project uses Agent Registry $version, and $state. To complete the set-up, run: bash '$installer'"
printf '{"systemMessage":"%s"}\n' "$(printf '%s' "$message" | sed 's/[\\"]/\\&/g')"
