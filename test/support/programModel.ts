import type { ChatRequest, ScriptOptions } from "./scriptedModel";

export const MENDED_SEARCH = "Write keywords for the question, with the station's name.";
export const HOUSE_RULES = "Export it from src/index.mjs. Throw a RangeError. Name it in CHANGES.md.";

/** The models of the retrieval example. The task model drops a station's name until it is told to keep it. */
export const retrievalModels: ScriptOptions["reply"] = ({
  model,
  messages: [first, second],
}: ChatRequest) => {
  if (model === "task") {
    if (!second.content.startsWith("Notes:"))
      return first.content.includes("station's name")
        ? second.content.match(/(?<= )[A-Z]\w+/)![0]
        : "stations";
    const note = second.content
      .split("\n")
      .find(
        (line) => line.includes(" has ") && second.content.split("Question:")[1].includes(line.split(" ")[0]),
      );
    return note ?? "I don't know.";
  }
  if (first.content.startsWith("Judge an output")) {
    const [, steps, output] = /<steps>([^]*)<\/steps>[^]*<output>\n(.*)/.exec(first.content)!;
    return JSON.stringify({
      feedback: "By the notes.",
      score: Number(steps.split("Question:")[0].includes(output)),
    });
  }
  if (first.content.includes("<fault>")) return "The query lost the name. <fault>search</fault>";
  return `<diagnosis>The query lost the name.</diagnosis><proposal>${MENDED_SEARCH}</proposal>`;
};

/**
 * A stand-in for a coding agent. It knows the example's functions by a table of their cases.
 * It keeps the house rules where `keepsRules`, a JavaScript expression, is true.
 */
export function standInAgent(tasks: string, keepsRules: string): string {
  const known = tasks
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).expected);
  return `#!/usr/bin/env node
    const fs = require("node:fs");
    const name = /function (\\w+)/.exec(fs.readFileSync(0, "utf8"))[1];
    const { cases } = ${JSON.stringify(known)}.find((one) => one.name === name);
    const guide = fs.readFileSync("AGENTS.md", "utf8");
    const careful = ${keepsRules};
    const check = careful ? "if (given.some((one) => one < 0)) throw new RangeError();" : "";
    fs.appendFileSync("src/fares.mjs", \`export function \${name}(...given) { \${check}
      return \${JSON.stringify(cases)}.find(([one]) => String(one) === String(given))?.[1]; }\\n\`);
    if (careful) fs.appendFileSync("src/index.mjs", \`export { \${name} } from "./fares.mjs";\\n\`);
    if (careful) fs.appendFileSync("CHANGES.md", \`- \${name}\\n\`);
    console.log("Added " + name + ".");`;
}
