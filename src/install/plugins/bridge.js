// Written by `heeded install`, which replaces any edit. `heeded uninstall` removes it.
import { spawnSync } from "node:child_process";

const HEEDED = [];

/** Sends heeded one event. The agent takes an exception for a refusal, so none gets out. */
function heeded(event, payload) {
  try {
    const input = JSON.stringify({ hook_event_name: event, ...payload() });
    const options = { input, encoding: "utf8", timeout: 5000, windowsHide: true };
    const answer = JSON.parse(spawnSync(HEEDED[0], HEEDED.slice(1), options).stdout);
    return { message: answer.systemMessage, ...answer.hookSpecificOutput };
  } catch {
    return {};
  }
}
