import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { anchorAt } from "../../../src/targets/anchor";
import { HAS_RULE, inputOf, proposing, useProjects } from "../../support/cli";
import { temporaryFolder } from "../../support/editor/folders";
import { LEARNED_RULE } from "../../support/parcels";

const withRule = { reply: proposing((parent) => `${parent}\n${LEARNED_RULE}`) };
const ONCE = ["--max-iterations", "1"];
const settings = (task: object, evaluator: object) => ({
  ".vscode/settings.json": {
    "gepa.tasks": { t: { evaluator: "e", ...task } },
    "gepa.evaluators": { e: evaluator },
  },
});
const EQUALS = { type: "checks", checks: [{ type: "equals" }] };

describe("gepa optimize: targets", () => {
  const project = useProjects();

  it("fills an f-string's interpolations from the row, and shows the model decoded text", async () => {
    const { json, requestsTo } = await project(
      { "a.py": 'P = f"Sort {{all}}:\\n{input!s} at {depot.name}"' },
      withRule,
    );
    const args = ["--seed", "a.py#P", "--scorer", "equals", "--dataset", "few.csv", ...ONCE];
    assert.match((await json(args)).error!, /Nothing fills \$?\{depot\.name.*\}\. .* named depot\.name/);
    const { best } = await json([...args, "--variable", "depot.name=Quay"]);
    assert.match(inputOf(requestsTo("task")[0]), /^Sort \{all\}:\nAn? .* at Quay$/);
    assert.equal(best!.text, `Sort {all}:\n{input!s} at {depot.name}\n${LEARNED_RULE}`);
  });

  it("sends a .prompty's messages, and its header to no model", async () => {
    const file =
      "---\napi_key: ${env:SECRET}\n---\nsystem:\nSort.\n\nuser:\nHi\nassistant:\nroad\nuser:\n{{input}}\n";
    const { json, model } = await project({ "a.prompty": file }, withRule);
    await json(["--seed", "a.prompty", "--scorer", "equals", "--dataset", "few.csv", ...ONCE]);
    assert.deepEqual(
      model.requests[0].messages.map(({ role }) => role),
      ["system", "user", "assistant", "user"],
    );
    assert.doesNotMatch(JSON.stringify(model.requests), /SECRET/);
  });

  const refused: [name: string, target: object, file: string, reply: string, reason: RegExp][] = [
    [
      "a changed frozen line",
      { file: "a.md", frozen: ["Keep."] },
      "Sort.\nKeep.\n",
      "Sort.\nKeep it.",
      /lines that are frozen: Keep\./,
    ],
    [
      "a skill's long description",
      { file: "SKILL.md", name: "description" },
      "---\ndescription: a\n---\n",
      "a".repeat(1025),
      /limit is 1024/,
    ],
    [
      "an invalid schema",
      { file: "a.json", outputSchema: true },
      '{"type":"object"}',
      '{"type":"thing"}',
      /not a valid JSON Schema/,
    ],
    [
      "a schema that loses a field",
      { file: "a.json", name: "s", outputSchema: true },
      '{"s": {"properties": {"a": {"required": ["b"]}}}}',
      '{"properties": {"a": {}}}',
      /lost the required field a\.b/,
    ],
    [
      "a setting out of range",
      { file: "a.yml", ranges: { top_p: [0, 1] } },
      "top_p: 0.5",
      '{"top_p": 2}',
      /top_p at 2, outside its range/,
    ],
  ];
  for (const [name, target, file, reply, reason] of refused) {
    it(`evaluates no proposal with ${name}, and says why`, async () => {
      const files = {
        [target["file"]]: file,
        ...settings({ target }, { type: "command", command: "echo 0" }),
      };
      const { json, requestsTo } = await project(files, { reply: proposing(() => reply) });
      const { usage, stderr } = await json(["--task", "t", "--max-iterations", "2", "--max-calls", "12"]);
      assert.match(stderr, reason);
      assert.match(inputOf(requestsTo("reflect")[1]), reason);
      assert.equal(usage.evaluatorCalls, 1);
    });
  }

  it("calls the task model with a schema and settings, and changes all components together", async () => {
    const schema = { type: "object", required: ["way"], properties: { way: { type: "string" } } };
    const targets = {
      text: "seed.txt",
      schema: { file: "s.json", outputSchema: true },
      dials: { file: "c.toml", ranges: { top_p: [0, 1] } },
    };
    const edit = (parent: string) =>
      parent.includes("top_p")
        ? '{"top_p":0.25}'
        : parent.includes("required")
          ? JSON.stringify({ ...schema, title: "Way" })
          : `${parent}\n${LEARNED_RULE}`;
    const files = {
      "s.json": schema,
      "c.toml": "top_p = 0.5\n",
      ...settings({ targets, dataset: "few.csv" }, EQUALS),
    };
    const { json, requestsTo, gepa, read } = await project(files, { reply: proposing(edit) });
    const { runDir, best } = await json(["--task", "t", "--components", "together", ...ONCE]);
    const sent = requestsTo("task").map(({ top_p, response_format }) => [
      top_p,
      (response_format as never)["json_schema"]["schema"],
    ]);
    assert.deepEqual(sent[0], [0.5, schema]);
    assert.ok(sent.some(([top_p, { title }]) => top_p === 0.25 && title === "Way"));
    assert.match(
      inputOf(requestsTo("reflect").at(-1)!),
      /top_p from 0 to 1[^]*It works with "text"[^]*by air/,
    );
    // Only the text's change helps, so the result has no other.
    assert.equal(best!.components.dials.includes("0.25"), false);
    assert.equal((await gepa(["apply", runDir, "--candidate", "c1"])).exitCode, 0);
    assert.equal(read("c.toml"), "top_p = 0.25\n");
  });

  it("takes each string of a dictionary in turn", async () => {
    const { json } = await project({ "a.py": 'P = {"one": "Sort.", "two": "Send.", "n": 3}' }, withRule);
    const count = `grep -o "by air" "$GEPA_COMPONENTS_FILE" | wc -l`;
    const { best } = await json(["--seed", "a.py#P.*", "--evaluator", count, "--max-iterations", "2"]);
    assert.deepEqual(best!.components, { one: `Sort.\n${LEARNED_RULE}`, two: `Send.\n${LEARNED_RULE}` });
  });
});

describe("gepa optimize --workspace-copy", () => {
  const project = useProjects();
  const PROMPT = 'export const P = "Sort it.";\n';
  const tests = (
    from: string,
  ) => `import { test } from "node:test"; import { ok } from "node:assert"; import "dep";
    import { P } from "${from}"; test("sorts", () => ok(P.includes("Sort"))); test("by air", () => ok(P.includes("by air")));`;
  const args = ["--seed", "p.mjs#P", "--workspace-copy", ...ONCE, "--evaluator"];

  it("scores the project's own tests in one reused copy, shares its packages, and leaves nothing behind", async () => {
    const files = {
      "p.mjs": PROMPT,
      "t.mjs": tests("./link.mjs"),
      "node_modules/dep/index.js": "",
      "env/pyvenv.cfg": "",
    };
    const { json, read, folder, env } = await project(files, withRule);
    symlinkSync(join(folder, "p.mjs"), join(folder, "link.mjs"));
    const [log, scratch] = [join(temporaryFolder(), "log"), (env.TMPDIR = temporaryFolder())];
    const command = `test -L node_modules && test -L env && pwd >> ${log} && touch made && node t.mjs`;
    const { best, verdict, warnings } = await json([...args, command]);
    assert.deepEqual([best!.score, verdict.gain, warnings], [1, 0.5, []]);
    assert.equal(new Set(readFileSync(log, "utf8").trim().split("\n")).size, 1);
    assert.deepEqual(
      [read("p.mjs"), existsSync(join(folder, "made")), readdirSync(scratch)],
      [PROMPT, false, []],
    );
    assert.ok(existsSync(join(folder, "node_modules/dep/index.js")));
  });

  it("warns, and goes on, when the tests read the real files", async () => {
    const { json, folder } = await project({ "p.mjs": PROMPT, "node_modules/dep/index.js": "" }, withRule);
    writeFileSync(join(folder, "t.mjs"), tests(join(folder, "p.mjs")));
    const { status, stderr, usage } = await json([...args, "node t.mjs"]);
    assert.match(stderr, /may not be reading the workspace copy/);
    assert.deepEqual([status, usage.reflections], ["finished", 1]);
  });

  it("refuses a target that is a link to a file outside", async () => {
    const { json, folder } = await project();
    symlinkSync(join(temporaryFolder({ "p.mjs": PROMPT }), "p.mjs"), join(folder, "p.mjs"));
    assert.match((await json([...args, "echo 1"])).error!, /p\.mjs would not be in a copy of the workspace/);
  });
});

describe("gepa optimize --speed", () => {
  const project = useProjects();

  it("runs each candidate right after the seed, in a copy", async () => {
    const logged = (name: string) => `echo ${name} >> "$LOG"; echo 8128`;
    const { json, read, env, folder } = await project(
      { "sum.sh": logged("seed") },
      { reply: proposing(() => logged("new")) },
    );
    env.LOG = join(folder, "log");
    const { status, warnings, verdict } = await json(["--seed", "sum.sh", "--speed", "sh sum.sh", ...ONCE]);
    assert.match(verdict.sentence, /\d×/);
    assert.deepEqual([status, warnings, read("sum.sh")], ["finished", [], logged("seed")]);
    assert.match(read("log"), /seed\nnew\n/);
    assert.doesNotMatch(read("log"), /new\nnew/);
  });

  it("pays for no reflection on a program that prints nothing", async () => {
    const { json, requestsTo } = await project({ "sum.sh": "true" });
    const { error } = await json(["--seed", "sum.sh", "--speed", "sh sum.sh"]);
    assert.match(error!, /prints nothing/);
    assert.deepEqual(requestsTo("reflect"), []);
  });
});

describe("gepa apply", () => {
  const project = useProjects();
  const SOURCE = "\uFEFF# é\r\nP = 'Sort it.\\nNow.'\nx = 1\r\ny = 2";
  const optimized = async (files: Record<string, unknown>, args: string[]) => {
    const made = await project(files, {
      reply: proposing((parent) => parent.replace("Sort it.", LEARNED_RULE)),
    });
    const { runDir } = await made.json([...args, ...ONCE]);
    const write = (file: string, text: string | Buffer) => writeFileSync(join(made.folder, file), text);
    return { ...made, write, apply: (...more: string[]) => made.gepa(["apply", runDir, ...more]) };
  };
  const onPython = () => optimized({ "a.py": SOURCE }, ["--seed", "a.py#P", "--evaluator", HAS_RULE]);

  it("changes one line and no other byte, and can be repeated and reversed", async () => {
    const { apply, read } = await onPython();
    assert.match((await apply()).stderr, /Wrote c1 into a\.py/);
    assert.equal(read("a.py"), SOURCE.replace("Sort it.", LEARNED_RULE));
    assert.match((await apply()).stderr, /already hold c1/);
    await apply("--candidate", "c0");
    assert.equal(read("a.py"), SOURCE);
    assert.equal((await apply("--candidate", "c9")).exitCode, 2);
  });

  it("merges with lines added above, other quotes, and an edit elsewhere in the prompt", async () => {
    const { apply, read, write } = await onPython();
    write("a.py", 'import os\n\nP = """Sort it.\nNow, please."""\n');
    await apply();
    assert.equal(read("a.py"), `import os\n\nP = """${LEARNED_RULE}\nNow, please."""\n`);
  });

  it("writes no file where one has a conflict, or is in another encoding", async () => {
    const task = settings(
      { targets: { a: "a.md", b: "b.md" }, search: { components: "together" } },
      { type: "command", command: `grep -o "by air" "$GEPA_COMPONENTS_FILE" | wc -l` },
    );
    const { apply, read, write } = await optimized({ "a.md": "Sort it.\n", "b.md": "Sort it.\n", ...task }, [
      "--task",
      "t",
    ]);
    const faults: [string | Buffer, RegExp][] = [
      ["Sort it all.\n", /b\.md: c1 changes lines that were edited since the run/],
      [Buffer.from("Sort it.\ncafé\n", "latin1"), /b\.md: it is not UTF-8/],
    ];
    for (const [content, message] of faults) {
      write("b.md", content);
      const { exitCode, stderr } = await apply();
      assert.match(stderr, message);
      assert.deepEqual([exitCode, read("a.md")], [2, "Sort it.\n"]);
    }
  });

  it("skips a change to a line that was frozen since the run", async () => {
    const task = (target: unknown) => settings({ target }, { type: "command", command: HAS_RULE });
    const { apply, read, write } = await optimized({ "a.md": "Sort it.\n", ...task("a.md") }, [
      "--task",
      "t",
    ]);
    const [[file, frozen]] = Object.entries(task({ file: "a.md", frozen: ["Sort it."] }));
    write(file, typeof frozen === "string" ? frozen : JSON.stringify(frozen));
    assert.match((await apply()).stderr, /Skipped 1 change in a\.md.*\nSort it\.\nNothing was written/);
    assert.equal(read("a.md"), "Sort it.\n");
  });

  it("moves a selection's anchor in the settings", async () => {
    const notes = "Sort it.\nNot the prompt.\n";
    const task = settings(
      { target: { file: "a.md", anchor: anchorAt(notes, { start: 0, end: 8 }) } },
      { type: "command", command: HAS_RULE },
    );
    const { apply, read, json } = await optimized({ "a.md": notes, ...task }, ["--task", "t"]);
    await apply();
    assert.match(read(".vscode/settings.json"), /"starts": "Urgent parcels/);
    assert.equal((await json(["--task", "t", ...ONCE])).best!.text, LEARNED_RULE);
  });
});
