// pi's side of promote-memory. It holds no rule: each event goes to the command line.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("../../../bin/promote-memory", import.meta.url));
const SHELLS = ["bash", "powershell"];
const GUARDED_TOOLS = [...SHELLS, "edit", "write"];

function run(words, input, context, seconds) {
  const env = { ...process.env, PROMOTER_AGENT: "pi", CLAUDE_PROJECT_DIR: context.cwd };
  const options = { input, env, cwd: context.cwd, encoding: "utf8", timeout: seconds * 1000 };
  return spawnSync(PROGRAM, words, options);
}

// A hook that fails says nothing, so pi carries on.
function hook(name, event, context, seconds = 10) {
  const given = { ...event, cwd: context.cwd, session_id: context.sessionManager.getSessionId() };
  const done = run(["hook", `pi-${name}`], JSON.stringify(given), context, seconds);
  return done.status === 0 && done.stdout ? JSON.parse(done.stdout) : {};
}

export default function (pi) {
  pi.on("before_agent_start", (event, context) => {
    const { text } = hook("start", {}, context);
    // pi sends a section again only when it changes, so the rest of the prompt stays cached.
    if (text) event.systemPromptOptions.sections.project_memory = text;
  });

  pi.on("session_compact", (_event, context) => void hook("compacted", {}, context));

  pi.on("tool_call", async (event, context) => {
    if (!GUARDED_TOOLS.includes(event.toolName)) return;
    const said = hook("guard", { tool_name: event.toolName, tool_input: event.input }, context);
    if (!said.reason) return;
    if (said.question && context.hasUI && (await context.ui.confirm("Run it?", said.question))) return;
    if (context.hasUI) context.ui.notify(said.for_the_user, "warning");
    return { block: true, reason: said.reason };
  });

  pi.on("tool_result", (event, context) => {
    if (!SHELLS.includes(event.toolName) || !event.isError) return;
    const { text } = hook("failure", { tool_input: event.input, ...event.structuredContent }, context);
    if (text) return { content: [...event.content, { type: "text", text }] };
  });

  pi.registerTool({
    name: "remember",
    label: "Remember",
    description:
      "Records something in this project's memory, which other agents share. Start each entry's " +
      "line with ERROR: (then Root cause: and Solution:), RULE:, DECISION:, TASK: or HANDOFF: " +
      "(then Done: and Next steps:).",
    parameters: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
    async execute(_call, { text }, _signal, _update, context) {
      const done = run(["add", "--project", context.cwd], text, context, 120);
      if (done.status !== 0) throw new Error(done.stderr || String(done.error));
      return { content: [{ type: "text", text: done.stdout }], details: {} };
    },
  });
}
