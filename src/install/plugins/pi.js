export default function (pi) {
  const send = (event, ctx, more) => {
    const answer = heeded(event, () => ({
      session_id: ctx.sessionManager.getSessionId(),
      transcript_path: ctx.sessionManager.getSessionFile(),
      cwd: ctx.cwd,
      // With nobody to ask, heeded words its answer for the agent.
      headless: !ctx.hasUI,
      ...more,
    }));
    if (answer.message && ctx.hasUI) ctx.ui.notify(answer.message, "warning");
    return answer;
  };

  pi.on("session_start", (_, ctx) => void send("SessionStart", ctx));
  pi.on("session_compact", (_, ctx) => void send("SessionStart", ctx));
  pi.on("agent_end", (_, ctx) => void send("Stop", ctx));
  pi.on("session_shutdown", (_, ctx) => void send("SessionEnd", ctx));

  pi.on("before_agent_start", ({ prompt }, ctx) => {
    const content = send("UserPromptSubmit", ctx, { prompt }).additionalContext;
    if (content) return { message: { customType: "heeded", content, display: false } };
  });

  pi.on("tool_call", async ({ toolName, input }, ctx) => {
    const answer = send("PreToolUse", ctx, { tool_name: toolName, tool_input: input });
    const { permissionDecision: decision, permissionDecisionReason: reason } = answer;
    if (decision === "ask" && (await ctx.ui.confirm("Run this call?", reason))) return;
    if (decision) return { block: true, reason };
  });
}
