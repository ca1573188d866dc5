// Written by cairn setup. Delete this line to keep your own edits.
// Passes opencode's events to `cairn hook`. Where Cairn is not installed, it does nothing.
import { execFile } from "node:child_process";

export const Cairn = async ({ directory }) => {
  const hook = (event, session, fields) =>
    new Promise((resolve) => {
      const child = execFile("cairn", ["hook"], { cwd: directory, timeout: 10000 }, (_, stdout) => {
        try {
          const reply = JSON.parse(stdout);
          resolve(reply.reason ?? reply.hookSpecificOutput.additionalContext);
        } catch {
          resolve("");
        }
      });
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ client: "opencode", hook_event_name: event, session_id: session, cwd: directory, ...fields }));
    });

  // What each session has been told. opencode builds the system prompt anew for every request.
  const told = new Map();
  const start = (session, source) => told.set(session, [hook("SessionStart", session, { source })]).get(session);
  const of = (session) => told.get(session) ?? start(session, "startup");
  const calls = new Map();

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = parts.filter((part) => part.type === "text").map((part) => part.text).join("\n");
      of(sessionID).push(hook("UserPromptSubmit", sessionID, { prompt }));
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = sessionID ? (await Promise.all(of(sessionID))).join("") : "";
      if (text) system.push(text);
    },
    "tool.execute.before": async ({ callID }, { args }) => void calls.set(callID, args),
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const tool_input = args ?? calls.get(callID);
      calls.delete(callID);
      if (!/^(bash|edit|multiedit|write|patch|apply_patch|todowrite)$/.test(tool)) return;
      const tool_response = { output: result.output, exit_code: result.metadata?.exit };
      const text = await hook("PostToolUse", sessionID, { tool_name: tool, tool_input, tool_response });
      if (text) result.output += "\n\n" + text;
    },
    event: async ({ event }) => {
      const session = event.properties?.sessionID;
      if (event.type === "session.compacted") start(session, "compact");
      if (event.type === "session.idle") {
        const text = await hook("Stop", session);
        told.get(session)?.push(text);
      }
    },
  };
};
