import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { withProject } from "../../../src/cli/projectFlags";
import { loadRows } from "../../../src/datasets/loadRows";
import { ChecksScorer } from "../../../src/evaluators/checks/checksScorer";
import { providersFrom } from "../../../src/models/providers";
import { approvedCodeIn } from "../../../src/tasks/build/rowCode";
import { Seed } from "../../../src/tasks/build/seed";
import { loadTaskRows } from "../../../src/tasks/build/taskRows";
import { withProjectModel } from "../../../src/tasks/promptfoo/projectModel";
import { projectRequestsOf } from "../../../src/tasks/promptfoo/projectRequests";
import type { Task } from "../../../src/tasks/settings/readSettings";
import type { Surroundings } from "../../../src/tasks/surroundings";
import { temporaryFolder } from "../../support/editor/folders";

const CONFIG = "evals/promptfooconfig.json";
const TEST = { vars: { q: "Why?" }, assert: [{ type: "contains", value: "a" }] };
const GATEWAY = "http://127.0.0.1:9/v1";
const user = (content: string) => ({ role: "user", content });

async function opened(config: object, files: Record<string, unknown> = {}, flags = {}, env = {}) {
  const folder = temporaryFolder({
    [CONFIG]: { prompts: ["Ask {{q}}"], providers: ["openai:gpt-4.1"], tests: [TEST], ...config },
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`evals/${name}`, text])),
  });
  const [, named] = await withProject({ seed: CONFIG, ...flags }, {}, folder);
  const asked: object[] = [];
  const given: Surroundings = {
    folder,
    env,
    models: { lookUp: () => Promise.reject(new Error("not the project's")) },
    approve: (one) => Promise.resolve(void asked.push(one)),
  };
  const mine = () => providersFrom({ mine: { baseUrl: GATEWAY } }, {});
  const { task, surroundings } = await withProjectModel({ task: named as Task, surroundings: given }, mine);
  const seed = await Seed.load(task.targets, (file) =>
    Promise.resolve(readFileSync(join(folder, file), "utf8")),
  );
  const { rows } = await loadRows(folder, CONFIG);
  const requests = await projectRequestsOf(task, task.promptfoo!, seed, rows, surroundings);
  return { task, seed, requests, surroundings, asked, rows, ...requests.for(seed.texts, rows[0]) };
}

describe("a promptfoo project's split", () => {
  const stopping = { id: "openai:gpt-4.1", config: { stop: ["{{other}}"] } };
  const cases: [string, object, sent: string[], units: number][] = [
    ["leaves out a var named input that is never sent", { prompts: ["Ask {{topic}}"] }, ["topic"], 2],
    [
      "takes in a var that another names",
      { defaultTest: { vars: { q: "Is {{inner}} fine?", inner: "{{input}}" } } },
      ["q", "inner", "input"],
      8,
    ],
    [
      "leaves out a var that is named by one which stays as it is written",
      { prompts: ["{{topic}} {{q}}"], defaultTest: { vars: { q: "{{input}} {{nothing}}" } } },
      ["topic", "q"],
      2,
    ],
    [
      "reads Nunjucks that is no Jinja",
      { prompts: ['{% if topic === "b" %}B{% elseif other %}{{other | dump}}{% endif %}'] },
      ["topic", "other"],
      4,
    ],
    [
      "takes in the provider's vars",
      { prompts: ["{{topic}}"], providers: [stopping] },
      ["topic", "other"],
      4,
    ],
  ];
  const tests = Array.from({ length: 8 }, (_, at) => ({
    ...TEST,
    vars: { input: `n${at}`, topic: `a${at % 2}`, other: `o${at >> 2}` },
  }));
  for (const [name, config, sent, units] of cases)
    it(name, async () => {
      const { task, seed, requests, surroundings } = await opened({ tests, ...config });
      const evaluators: Task["evaluators"] = [{ name: "checks", weight: 1, settings: { type: "checks" } }];
      const { all } = await loadTaskRows({ ...task, dataset: CONFIG, evaluators }, surroundings.folder, {
        seed,
      });
      assert.deepEqual(
        [requests.sentColumns.toSorted(), new Set(all.map(({ unit }) => unit)).size],
        [sent.toSorted(), units],
      );
    });
});

describe("a promptfoo project's prompt", () => {
  const chat = [{ role: "system", content: "Be kind." }, user("{{q}}")];
  const sentChat = (system: string) => [{ role: "system", content: system }, user("Why?")];
  const cases: [string, object, Record<string, unknown>, string | undefined, string, object[]][] = [
    ["inline", { prompts: "Ask {{q}}" }, {}, undefined, CONFIG, [user("Ask Why?!")]],
    ["by its label", { prompts: ["a", { raw: "B {{q}}", label: "b" }] }, {}, "b", CONFIG, [user("B Why?!")]],
    [
      "in a text file",
      { prompts: ["p.txt"] },
      { "p.txt": "\nA {{q}}" },
      undefined,
      "evals/p.txt",
      [user("A Why?!")],
    ],
    [
      "after a line of ---",
      { prompts: ["file://p.txt"] },
      { "p.txt": "A {{q}}\n---\n\nB {{q}}\n---\nC {{q}}\n" },
      "2",
      "evals/p.txt",
      [user("B Why?!")],
    ],
    [
      "in Markdown, with its header",
      { prompts: { "file://p.md": "mine" } },
      { "p.md": "---\na: b\n---\n{{q}}" },
      undefined,
      "evals/p.md",
      [user("---\na: b\n---\nWhy?!")],
    ],
    [
      "among the files of a pattern",
      { prompts: ["file://**/*.j2"] },
      { "a.j2": "A {{q}}", "more/b.j2": "B {{q}}" },
      "evals/more/b.j2",
      "evals/more/b.j2",
      [user("B Why?!")],
    ],
    [
      "as JSON messages",
      { prompts: ["file://c.json"] },
      { "c.json": chat },
      undefined,
      "evals/c.json",
      sentChat("Be kind.!"),
    ],
    [
      "as YAML messages that link a file",
      { prompts: [{ id: "file://c.yaml" }] },
      {
        "c.yaml": "- role: system\n  content: file://s.md\n- role: user\n  content: '{{q}}'",
        "s.md": "Be brief.",
      },
      undefined,
      "evals/s.md",
      sentChat("Be brief.!"),
    ],
  ];
  for (const [name, config, files, prompt, file, messages] of cases)
    it(`${name} is the target, and is sent with a candidate in it`, async () => {
      const { seed, requests, rows } = await opened(config, files, { prompt });
      assert.equal(seed.targets.prompt.file, file);
      assert.deepEqual(requests.for({ prompt: `${seed.texts.prompt}!` }, rows[0]).messages, messages);
    });

  it("takes no proposal that would part it in two, lose a variable or call a function", async () => {
    const { requests } = await opened({ prompts: ["file://p.txt"] }, { "p.txt": "A {{q}}" });
    assert.equal(requests.faultOf({ prompt: "B {{ q | trim }}" }), undefined);
    assert.match(requests.faultOf({ prompt: "A {{q}}\n---\nB" })!, /a line of --- parts/);
    assert.match(requests.faultOf({ prompt: "A" })!, /lost the placeholder \{\{q\}\}/);
    assert.match(requests.faultOf({ prompt: "{{ q.trim() }}" })!, /the call of trim/);
  });

  it("warns of a variable that no test has, and of one that is never sent", async () => {
    const { requests } = await opened({ prompts: ["Ask {{question}}"] });
    assert.match(requests.warnings.join(" "), /No test fills \{\{question\}\}.*never sees them: q\./);
  });

  const provided = (options: object) => ({ providers: [{ id: "openai:gpt-4.1", ...options }] });
  const refusals: [object, RegExp][] = [
    [{ prompts: ["A {{q}}", "B {{q}}"] }, /has 2 prompts.*--prompt.*\n {2}1\. A \{\{q\}\}\n {2}2\. B/],
    [{ providers: ["openai:a", "openai:b"] }, /has 2 providers.*--provider.*\n {2}1\. openai:a/],
    [{ prompts: ["file://make.py:prompt"] }, /make\.py:prompt is made by a program/],
    [{ prompts: ["file://../../out.txt"] }, /not a relative path inside the workspace/],
    [{ prompts: ["{{q}} {{env.HOME}}"] }, /\{\{env\}\} is not filled from the environment/],
    [{ prompts: ["{{q}} {{expected}}"] }, /would show the model the answer/],
    [{ providers: ["file://agent.py"] }, /the provider file:\/\/agent\.py is not supported.*--task-model/],
    [{ providers: ["openai:embedding:small"] }, /openai:embedding:small is not supported/],
    [provided({ config: { mcp: {} } }), /setting mcp is not supported/],
    [provided({ config: { tools: "file://tools.py:all" } }), /tools\.py:all is not JSON or YAML/],
    [provided({ transform: "output.a" }), /provider's transform/],
    [
      provided({ config: { apiBaseUrl: "http://127.0.0.1:8/v1", apiKeyEnvar: "A_KEY" } }),
      /where a key of yours/,
    ],
    [{ extensions: ["file://hook.js:all"] }, /its extensions/],
    [{ env: { OPENAI_BASE_URL: GATEWAY } }, /its env sets OPENAI_BASE_URL/],
    [{ defaultTest: { options: { prefix: "Hi" } } }, /a test's own prefix/],
    [{ tests: [{ ...TEST, provider: "echo" }] }, /a test's own provider/],
    [{ tests: "huggingface://datasets/a/b" }, /tests from huggingface:\/\/datasets\/a\/b are not supported/],
  ];
  for (const [config, cause] of refusals)
    it(`is refused by name for ${JSON.stringify(config)}`, () => assert.rejects(opened(config), cause));
});

describe("a promptfoo project's provider", () => {
  const usual = { temperature: 0, max_tokens: 1024 };
  const cases: [unknown, unknown, object][] = [
    ["openai:gpt-4.1", "openai/gpt-4.1", usual],
    [
      { id: "openai:chat:ft:gpt-4.1:org", config: { temperature: 1, stop: ["x"], passthrough: { n: 1 } } },
      { name: "openai/ft:gpt-4.1:org", api: "chat" },
      { temperature: 1, max_tokens: 1024, stop: ["x"], n: 1 },
    ],
    [
      { "openai:o3": { config: { temperature: 1, max_tokens: 5, reasoning_effort: "low" } } },
      "openai/o3",
      { reasoning_effort: "low" },
    ],
    [
      { id: "openai:responses:gpt-4.1", config: { max_output_tokens: 9 } },
      { name: "openai/gpt-4.1", api: "responses" },
      { temperature: 0, max_output_tokens: 9 },
    ],
    [{ id: "openrouter:a/b:free", config: { omitDefaults: true } }, "openrouter/a/b:free", {}],
    ["anthropic:messages:claude-x", "anthropic/claude-x", usual],
    [
      { id: "anthropic:claude-x", config: { top_p: 0.5 } },
      "anthropic/claude-x",
      { max_tokens: 1024, top_p: 0.5 },
    ],
    [{ id: "ollama:chat:qwen3:4b", config: { num_predict: 7 } }, "ollama/qwen3:4b", { max_tokens: 7 }],
    [{ id: "openai:m", config: { apiBaseUrl: `${GATEWAY}/`, apiKeyEnvar: "A_KEY" } }, "mine/m", usual],
  ];
  for (const [provider, model, sampling] of cases)
    it(`${JSON.stringify(provider)} gives the task's model and its parameters`, async () => {
      const { task, options } = await opened({ providers: [provider] });
      assert.deepEqual([task.taskModel, options], [model, { sampling }]);
    });

  it("has its $refs, files and variables resolved, under the prompt's own settings", async () => {
    const tool = { name: "look", description: "For {{q}}", strict: true };
    const { options } = await opened(
      {
        prompts: [{ raw: "{{q}}", config: { top_p: 0.1 } }],
        providers: ["file://provider.yaml", "openai:other"],
      },
      {
        "provider.yaml": "id: openai:m\nlabel: filed\nconfig: { temperature: 1.0, top_p: 0.9 }",
      },
      { provider: "filed" },
      { OPENAI_MAX_TOKENS: "50" },
    );
    assert.deepEqual(options, { sampling: { temperature: 1, max_tokens: 50, top_p: 0.1 } });
    const referring = await opened(
      {
        providers: [{ id: "openai:m", config: { $ref: "#/shared" } }],
        shared: { tools: "file://tools.json" },
      },
      { "tools.json": [{ type: "function", function: tool }] },
    );
    assert.deepEqual(referring.options.tools, [{ ...tool, description: "For Why?" }]);
  });

  it("at an address of its own needs approval, and gets none of the user's keys", async () => {
    const apiBaseUrl = "http://127.0.0.1:8/v1";
    const config = { providers: [{ id: "openai:m", config: { apiBaseUrl } }] };
    const { task, surroundings, asked } = await opened(config, {}, {}, { OPENAI_API_KEY: "mine" });
    const { endpoint, model } = await surroundings.models.lookUp(task.taskModel as string);
    assert.deepEqual(
      [endpoint, model],
      [{ provider: { name: apiBaseUrl, baseUrl: apiBaseUrl }, key: undefined }, "m"],
    );
    assert.deepEqual(asked, [{ kind: "address", subject: apiBaseUrl }]);
  });
});

describe("an assertion's code", () => {
  const FILES = {
    "a.cjs": "module.exports = { long: (output, { config }) => output.length > config.least };",
    "a.mjs": "export default async (output) => ({ pass: false, score: 0.25, reason: `Not ${output}.` });",
    "a.py":
      "from b import WORD\ndef get_assert(output, context):\n    print('noise')\n    return WORD in output",
    "b.py": "WORD = 'ä'",
    "broken.py": "import nothing_like_this",
    "marks.cjs": "require('fs').writeFileSync('ran', ''); module.exports = () => true;",
  };
  const prepared = async (assertions: object[], approve?: Surroundings["approve"], without?: string[]) => {
    const folder = temporaryFolder({ ...FILES, "t.json": [{ vars: { q: "a" }, assert: assertions }] });
    const { rows } = await loadRows(folder, "t.json");
    const surroundings = { folder, env: process.env, approve } as Surroundings;
    return { folder, rows, code: () => approvedCodeIn(rows, without, surroundings) };
  };
  const scored = async (assertion: object, answer: object) => {
    const { rows, code } = await prepared([assertion], () => Promise.resolve());
    const scorer = new ChecksScorer({
      checks: [],
      columns: { input: "input", expected: "expected" },
      critic: () => Promise.reject(new Error("no critic")),
      runner: (await code())?.runner,
      isPromptfoo: true,
    });
    await scorer.checkRows(rows);
    const context = { signal: new AbortController().signal } as Parameters<ChecksScorer["evaluate"]>[2];
    return scorer.evaluate({}, rows[0], context, { text: "", cutOff: false, ...answer });
  };
  const call = { toolCalls: [{ name: "look", arguments: "{}" }] };
  const cases: [object, string | object, number, RegExp?][] = [
    [{ type: "javascript", value: "output === context.vars.q && '{{q}}' === 'a'" }, "a", 1],
    [{ type: "javascript", value: "const [x] = output.split(';'); x === 'a';" }, "a;b", 1],
    [{ type: "javascript", value: "const n = 2;\nreturn output.length / n;" }, "a", 0.5],
    [{ type: "javascript", value: "output.length", threshold: 5 }, "abc", 0, /it gave 3/],
    [{ type: "not-javascript", value: "output === 'a'" }, "a", 0, /must not pass `output === 'a'`/],
    [{ type: "not-javascript", value: "JSON.parse(output).a" }, "prose", 0, /SyntaxError/],
    [{ type: "javascript", value: "file://a.cjs:long", config: { least: 2 } }, "abc", 1],
    [{ type: "javascript", value: "file://a.mjs" }, "b", 0.25, /Not b\./],
    [{ type: "javascript", value: "output[0].function.name === 'look'" }, call, 1],
    [{ type: "contains", value: '"name":"look"' }, call, 1],
    [
      { type: "not-equals", value: "x", transform: "JSON.parse(output).a" },
      '{"a":"x"}',
      0,
      /must not be "x"/,
    ],
    [{ type: "python", value: "json.loads(output)['a'] == context['vars']['q']" }, '{"a":"a"}', 1],
    [{ type: "python", value: "if output:\n  return {'pass': True, 'score': 0.5}\nreturn False" }, "a", 0.5],
    [{ type: "python", value: "file://a.py" }, "bär", 1],
  ];
  for (const [assertion, answer, score, feedback = /^/] of cases)
    it(`${JSON.stringify(assertion)} gives ${score}`, async () => {
      const outcome = await scored(assertion, typeof answer === "string" ? { text: answer } : answer);
      assert.equal(outcome.score, score);
      assert.match(outcome.diagnostics.feedback ?? "", feedback);
    });

  it("that gives no verdict fails the row", () =>
    assert.rejects(
      scored({ type: "javascript", value: "output" }, { text: "maybe" }),
      /must give true, false/,
    ));

  it("that can't be loaded is refused before any output", async () => {
    for (const [type, value, cause] of [
      ["python", "file://broken.py", /broken\.py: .*No module named 'nothing_like_this'/],
      ["javascript", "file://a.cjs:short", /exports no function short/],
      ["javascript", "output ===", /"output ===" can't be loaded: SyntaxError/],
    ] as const)
      await assert.rejects((await prepared([{ type, value }], () => Promise.resolve())).code(), cause);
  });

  it("is not even loaded unless it is approved", async () => {
    const marks = [{ type: "javascript", value: "file://marks.cjs" }];
    const unasked = await prepared(marks);
    await assert.rejects(unasked.code(), /javascript: marks\.cjs\nTo run it, give --allow-code/);
    const refused = await prepared(marks, () => Promise.reject(new Error("No.")));
    await assert.rejects(refused.code(), /No\./);
    const dropped = await prepared(marks, undefined, ["javascript"]);
    assert.equal(await dropped.code(), undefined);
    const given = await prepared(marks, () => Promise.resolve());
    await given.code();
    const ran = [unasked, refused, dropped, given].map(({ folder }) => existsSync(join(folder, "ran")));
    assert.deepEqual(ran, [false, false, false, true]);
  });

  it("is asked about anew when a part that the question has no room for changes", async () => {
    const subjects = new Set<string>();
    for (const last of ["9 > 0", "9 > 1"]) {
      const values = [...Array.from({ length: 9 }, (_, at) => `${at} > 0`), last];
      const assertions = values.map((value) => ({ type: "javascript", value }));
      await (await prepared(assertions, ({ subject }) => Promise.resolve(void subjects.add(subject)))).code();
    }
    assert.equal(subjects.size, 2);
  });
});
