import assert from "node:assert/strict";
import { chmodSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { parse } from "jsonc-parser";
import { EXAMPLES, ROOT } from "../../../scripts/tools/paths";
import { parcelRows, proposing, useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { commitAll } from "../../support/git";
import { LEARNED_RULE, SEED } from "../../support/parcels";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
];

/** Each command of a page's shell blocks. */
function commandsIn(page: string): string[] {
  const blocks = [...readFileSync(join(ROOT, page), "utf8").matchAll(/```sh\n([^]*?)```/g)];
  return blocks.flatMap(([, text]) => text.replaceAll("\\\n", "").trim().split("\n"));
}

/** A page's first block in that language. */
function blockIn(page: string, language: string): string {
  const [, text] = new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(
    readFileSync(join(ROOT, page), "utf8"),
  )!;
  return text.replaceAll(/^ +/gm, "");
}

/** A folder of executables, to put first on PATH. */
function programs(scripts: Record<string, string>): string {
  const folder = temporaryFolder(
    Object.fromEntries(Object.entries(scripts).map(([name, script]) => [name, `#!/bin/sh\n${script}\n`])),
  );
  for (const name in scripts) chmodSync(join(folder, name), 0o755);
  return folder;
}

describe("what the docs tell users to type", function () {
  this.timeout(180_000);
  const project = useProjects();
  const hasRule = (file: string) => `grep -c "${LEARNED_RULE}" ${file} || true`;

  it("names only scripts that the project has", () => {
    const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    const named = PAGES.flatMap((page) => [
      ...readFileSync(join(ROOT, page), "utf8").matchAll(/npm run ([\w:]+)/g),
    ]);
    assert.ok(named.length > 5);
    for (const [command, name] of named) assert.ok(name in scripts, command);
  });

  it("runs, line by line", async () => {
    const improve = proposing((parent) => `${parent}\n${LEARNED_RULE}`)!;
    const drafts = { criteria: ["It is right."], cases: parcelRows(40).map(({ input }) => ({ input })) };
    const toolsGuide = "docs/guide-agent-tools.md";
    const toolSettings = parse(`{${blockIn(toolsGuide, "jsonc")}}`);
    const { folder, env, cli, model } = await project(
      {
        "tools.json": blockIn(toolsGuide, "json"),
        "tool-calls.csv": blockIn(toolsGuide, "csv"),
        "app/support.py": `SYSTEM_PROMPT = """${SEED}"""\n`,
        "prompt.md": SEED,
        "promptfooconfig.yaml": JSON.stringify({
          prompts: ["{{input}}", `${SEED}{{input}}`],
          providers: ["ollama:chat:task"],
          tests: parcelRows(30).map(({ input, expected }) => ({
            vars: { input },
            assert: [{ type: "equals", value: expected }],
          })),
        }),
        "slow.py": "print(1)\n",
        "app/triage.py": `PROMPT = """${SEED}"""\n`,
        "rows.csv": `input,expected\n${parcelRows(30)
          .map(({ input, expected }) => `${input},${expected}\n`)
          .join("")}`,
        "bench.sh": `#!/bin/sh\n${hasRule('"$GEPA_CANDIDATE_FILE"')}\n`,
        ".vscode/settings.json": {
          "gepa.evaluators": {
            labels: { type: "checks", checks: [{ type: "equals" }] },
            ...toolSettings["gepa.evaluators"],
          },
          "gepa.tasks": {
            triage: { target: "prompt.md", dataset: "rows.csv", evaluator: "labels" },
            ...toolSettings["gepa.tasks"],
          },
        },
      },
      {
        hasRealNames: true,
        cost: 0.001,
        reply: (request) =>
          improve(request) ??
          (request.messages.some(({ content }) => content.includes('In "feedback"'))
            ? JSON.stringify({ feedback: "It will do.", score: 1 })
            : undefined) ??
          (/"criteria"|"cases"/.test(request.messages[0].content) ? JSON.stringify(drafts) : undefined),
      },
    );
    chmodSync(join(folder, "bench.sh"), 0o755);
    cpSync(join(EXAMPLES, "evaluators"), join(folder, "evaluators"), { recursive: true });
    commitAll(folder);
    const tools = programs({
      gepa: `exec "${process.execPath}" "${cli}" "$@"`,
      pytest: hasRule("app/triage.py"),
    });
    const surroundings = {
      ...env,
      PATH: [tools, process.env.PATH].join(delimiter),
      OLLAMA_HOST: model.host,
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: "test",
      GEPA_TASK_MODEL: "ollama/task",
      GEPA_REFLECTION_MODEL: "ollama/reflect",
    };
    const typed = PAGES.flatMap((page) =>
      commandsIn(page).flatMap((line) => (line.startsWith("gepa ") ? { page, line } : [])),
    );
    assert.ok(typed.length >= 10);
    for (const { page, line } of typed) {
      const cwd = page.startsWith("examples") ? join(folder, "evaluators") : folder;
      const { exitCode, stderr } = await execa(line, { shell: true, cwd, env: surroundings, reject: false });
      assert.equal(exitCode, 0, `${line}\n${stderr}`);
    }
  });

  it("optimizes the example's skill, through an agent that reads it", async () => {
    const { folder, env, cli, model } = await project(
      {},
      { reply: proposing((parent) => `${parent}\nBe brief.`) },
    );
    for (const name of ["skill", ".vscode"])
      cpSync(join(EXAMPLES, name), join(folder, name), { recursive: true });
    const claude = `skill=$(grep -o "[^ ]*SKILL.md"); grep -q "^name: commit-subject" "$skill" || exit 1
      if grep -q "Be brief" "$skill"; then echo Tidy; else seq 100; fi`;
    const { stdout } = await execa(process.execPath, [cli, "optimize", "--task", "skill", "--json"], {
      cwd: folder,
      env: {
        ...env,
        OLLAMA_HOST: model.host,
        GEPA_REFLECTION_MODEL: "ollama/reflect",
        PATH: [programs({ claude }), process.env.PATH].join(delimiter),
      },
    });
    const { finalist, usage } = JSON.parse(stdout);
    assert.match(finalist.text, /^\s*Write a short subject[^]*Be brief\.\s*$/);
    assert.equal(usage.failedCalls, 0);
  });
});
