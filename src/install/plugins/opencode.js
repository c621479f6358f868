const EVENTS = {
  "session.created": "SessionStart",
  "session.compacted": "SessionStart",
  "session.idle": "Stop",
};

function guard(session_id, cwd, tool_name, tool_input) {
  const answer = heeded("PreToolUse", () => ({ session_id, cwd, tool_name, tool_input }));
  if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason);
}

/** OpenCode 1. */
async function server({ directory: cwd, client }) {
  return {
    async event({ event: { type, properties } }) {
      if (!EVENTS[type]) return;
      const session_id = properties.sessionID ?? properties.info?.id;
      const { message } = heeded(EVENTS[type], () => ({ session_id, cwd }));
      if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    },
    async "chat.message"({ sessionID }, { parts }) {
      const said = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = said.map((part) => part.text).join("\n");
      const text = heeded("UserPromptSubmit", () => ({ session_id: sessionID, cwd, prompt })).additionalContext;
      const last = parts.at(-1);
      if (!text || !last) return;
      // Parts are kept in the order of their ids.
      parts.push({ id: `${last.id}h`, sessionID, messageID: last.messageID, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      guard(sessionID, cwd, tool, args);
    },
  };
}

/** OpenCode 2. What heeded has told a session rides in its system prompt, and so survives a compaction. */
async function setup(ctx) {
  const cwd = ctx.location.directory;
  const told = new Map();
  await ctx.session.hook("prompt", ({ sessionID: session_id, prompt }) => {
    if (!told.has(session_id)) heeded("SessionStart", () => ({ session_id, cwd }));
    const text = heeded("UserPromptSubmit", () => ({ session_id, cwd, prompt: prompt.text })).additionalContext;
    told.set(session_id, (told.get(session_id) ?? "") + (text ?? ""));
  });
  await ctx.session.hook("context", ({ sessionID, system }) => {
    if (told.get(sessionID)) system.push({ type: "text", text: told.get(sessionID) });
  });
  await ctx.session.hook("experimental.idle", ({ sessionID }) => {
    heeded("Stop", () => ({ session_id: sessionID, cwd }));
  });
  await ctx.tool.hook("execute.before", ({ tool, input, sessionID }) => guard(sessionID, cwd, tool, input));
}

export default { id: "heeded", server, setup };
