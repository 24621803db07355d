import assert from "node:assert/strict";
import { proposing, useProjects } from "../../support/cli";

const linesOf = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");

const PROMPTY = `---
name: Desk
model:
  api: chat
  configuration:
    api_key: \${env:A_KEY}
  parameters:
    temperature: 0.0
    max_tokens: 50
    response_format: \${file:format.json}
sample:
  depot: Leeds
---
system:
You work at {{depot}}.
{% for item in documents %}
- {{item.title}}
{% endfor %}

{% for turn in history %}
{{turn.role}}:
{{turn.content}}
{% endfor %}

user:
{{question}}
`;
const DESK_ROW = {
  question: "And a lamp?",
  documents: [{ title: "Rates" }, { title: "Hours" }],
  history: [
    { role: "user", content: "A pan?" },
    { role: "assistant", content: "road" },
  ],
  expected: "air",
};

describe("the request that is scored", () => {
  const project = useProjects();
  const sentBy = async (files: Record<string, unknown>, flags: string[]) => {
    const { jsonOf, models, requestsTo } = await project(files);
    const result = await jsonOf(["evaluate", ...models.slice(0, 4), ...flags]);
    return { ...result, sent: requestsTo("task")[0] };
  };

  it("is a logged conversation's, with the candidate for its system turn and without its answer", async () => {
    const call = { id: "a1", type: "function", function: { name: "weigh", arguments: '{"id":7}' } };
    const turns = [
      {
        role: "user",
        content: [
          { type: "text", text: "Send this." },
          { type: "image_url", image_url: { url: "data:image/png;base64,AA", detail: "low" } },
        ],
      },
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: "a1", content: "2 kg" },
    ];
    const tools = [{ type: "function", function: { name: "weigh", parameters: { type: "object" } } }];
    const messages = [
      { role: "developer", content: "Old." },
      ...turns,
      { role: "assistant", content: "road" },
    ];
    const { sent, score, stderr } = await sentBy(
      { "p.md": "New.", "log.jsonl": linesOf({ messages, tools }) },
      ["--seed", "p.md", "--dataset", "log.jsonl", "--scorer", "equals"],
    );
    assert.deepEqual(
      [sent.messages, sent.tools, score],
      [[{ role: "developer", content: "New." }, ...turns], tools, 1],
    );
    assert.doesNotMatch(stderr, /never sees/);
  });

  it("takes nested columns", async () => {
    const rows = [{ inputs: { question: "A lamp?" }, outputs: { answer: "road" } }];
    const columns = ["--input-column", "inputs", "--expected-column", "outputs.answer"];
    const { sent, score } = await sentBy({ "p.md": "Sort {{question}}", "rows.json": rows }, [
      "--seed",
      "p.md",
      "--dataset",
      "rows.json",
      "--scorer",
      "equals",
      ...columns,
    ]);
    assert.deepEqual([sent.messages, score], [[{ role: "user", content: "Sort A lamp?" }], 1]);
  });

  it("is a whole .prompt.yml's", async () => {
    const schema = { name: "way", strict: true, schema: { type: "object" } };
    const file = `modelParameters:\n  temperature: 1.0\n  topP: 0.5\nresponseFormat: json_schema\njsonSchema: '${JSON.stringify(schema)}'
messages:\n  - role: system\n    content: Sort it.\n  - role: user\n    content: "Parcel: {{input}}"
testData:\n  - input: lamp\n    expected: road\n`;
    const { sent } = await sentBy({ "a.prompt.yml": file }, [
      "--seed",
      "a.prompt.yml",
      "--dataset",
      "a.prompt.yml",
      "--scorer",
      "equals",
    ]);
    assert.deepEqual(sent.messages, [
      { role: "system", content: "Sort it." },
      { role: "user", content: "Parcel: lamp" },
    ]);
    assert.deepEqual(
      [sent.temperature, sent.top_p, sent.response_format],
      [1, 0.5, { type: "json_schema", json_schema: schema }],
    );
  });

  const desk = {
    "desk/a.prompty": PROMPTY,
    "desk/format.json": { type: "json_object" },
    "rows.json": [DESK_ROW],
  };
  const deskFlags = ["--seed", "desk/a.prompty", "--dataset", "rows.json", "--scorer", "equals"];

  it("is a Prompty file's, with its loops, parameters and sample", async () => {
    const { sent, stderr } = await sentBy(desk, deskFlags);
    assert.deepEqual(sent.messages, [
      { role: "system", content: "You work at Leeds.\n\n- Rates\n\n- Hours" },
      ...DESK_ROW.history,
      { role: "user", content: "And a lamp?" },
    ]);
    assert.deepEqual(
      [sent.temperature, sent.max_tokens ?? sent.max_completion_tokens, sent.response_format],
      [0, 50, { type: "json_object" }],
    );
    assert.match(
      stderr,
      /No column fills \{\{ depot \}\}, so every row takes the value in the prompt's file\./,
    );
  });

  it("is a newer Prompty file's, with its thread and options", async () => {
    const file = `---\nmodel:\n  id: m\n  options:\n    topP: 0.5\ninputs:\n  - name: history\n    kind: thread\n  - name: tone\n    default: kind\n---\nsystem:\nBe {{tone}}.\n\n{{history}}\n\nuser:\n{{question}}\n`;
    const { sent } = await sentBy({ ...desk, "desk/a.prompty": file }, deskFlags);
    assert.deepEqual(
      [sent.messages, sent.top_p],
      [
        [
          { role: "system", content: "Be kind." },
          ...DESK_ROW.history,
          { role: "user", content: "And a lamp?" },
        ],
        0.5,
      ],
    );
  });

  it("is never that of a proposal which broke the template", async () => {
    const swapped = (parent: string) => `{% endfor %}\n${parent.replace("{% endfor %}", "")}`;
    const { json, requestsTo } = await project(desk, { reply: proposing(swapped) });
    const { stderr } = await json([...deskFlags, "--max-iterations", "1"]);
    assert.match(stderr, /The proposal is not a valid template/);
    assert.equal(new Set(requestsTo("task").map(({ messages }) => messages[0].content)).size, 1);
  });

  it("is a condition of a run, which can't go on once the file's parameters have changed", async () => {
    const { json, jsonOf, write, model } = await project(desk);
    await json([...deskFlags, "--max-iterations", "1", "--run-dir", "run"]);
    write("desk/format.json", '{"type": "text"}');
    const { error } = await jsonOf(["resume", "run", "--base-url", model.url, "--max-iterations", "2"]);
    assert.match(error, /what the prompt's file adds to the request/);
  });

  it("has no margin under a dedent tag", async () => {
    const files = { "p.ts": "export const P = dedent`\n  Sort it.\n    Now.\n`;\n" };
    const { sent } = await sentBy(files, ["--seed", "p.ts#P", "--dataset", "few.csv", "--scorer", "equals"]);
    assert.equal(sent.messages[0].content, "Sort it.\n  Now.");
  });

  const refusals: [string, Record<string, unknown>, string[], RegExp][] = [
    [
      "a promptfoo project with two prompts, and none named",
      {
        "promptfooconfig.yaml": "prompts:\n  - Sort {{input}}\n  - file://p/b.txt\ntests: few.csv\n",
        "p/b.txt": "Route {{input}}",
      },
      ["--seed", "promptfooconfig.yaml", "--dataset", "few.csv", "--scorer", "equals"],
      /has 2 prompts[^]*1\. Sort \{\{input\}\}\s+2\. p\/b\.txt: Route/,
    ],
    [
      "a parameter from the environment",
      { ...desk, "desk/a.prompty": PROMPTY.replace("max_tokens: 50", "user: ${env:A_KEY}") },
      deskFlags,
      /\$\{env:A_KEY\} is not read from the environment/,
    ],
    [
      "a link out of the workspace",
      { ...desk, "desk/a.prompty": PROMPTY.replace("format.json", "../../format.json") },
      deskFlags,
      /outside the workspace/,
    ],
  ];
  for (const [name, files, flags, message] of refusals)
    it(`is not sent at all for ${name}`, async () => {
      const { sent, exitCode, error } = await sentBy(files, flags);
      assert.deepEqual([sent, exitCode], [undefined, 2]);
      assert.match(error, message);
    });
});
