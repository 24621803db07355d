import { chmodSync } from "node:fs";
import { join } from "node:path";
import { PREFLIGHT_REQUEST } from "../../src/models/preflight";
import { temporaryFolder } from "./editor/folders";

/** Stands in for Claude Code: it notes each call, and ends with the result that the test gives. */
const STAND_IN = `#!/usr/bin/env node
const fs = require("node:fs");
const args = process.argv.slice(2);
const call = { args, input: JSON.parse(fs.readFileSync(0, "utf8")), files: fs.readdirSync("."), key: process.env.ANTHROPIC_API_KEY };
const isPreflight = call.input.message.content === ${JSON.stringify(PREFLIGHT_REQUEST)};
fs.appendFileSync(__dirname + (isPreflight ? "/preflights.jsonl" : "/calls.jsonl"), JSON.stringify(call) + "\\n");
const found = args.includes("WebSearch") && { result: "Urgent means air (https://docs.invalid/air)." };
console.log('{"type":"system","subtype":"init"}');
console.log(JSON.stringify({ type: "result", subtype: "success", total_cost_usd: 0.02, ...require("./result.json"), ...found }));
`;

/** Returns a folder with a `claude` in it, which writes calls.jsonl and preflights.jsonl there. */
export function claudeStandIn(result: object): string {
  const folder = temporaryFolder({ claude: STAND_IN, "result.json": result });
  chmodSync(join(folder, "claude"), 0o755);
  return folder;
}
