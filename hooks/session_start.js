const { AGENT_REGISTRY_MOD: served, CLAUDE_CODE_SESSION_ID: conversation } = process.env;

// The mod marks the conversation for which it does this work itself.
if (!served || served !== conversation) await require('../lib/clients/claude/hooks/launch.ts').launch('hook');
