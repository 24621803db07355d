import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import { HAS_RULE, proposing, useProjects } from "../../support/cli";
import { notebookOf } from "../../support/notebook";
import { LEARNED_RULE } from "../../support/parcels";
import { findProgram } from "../../support/programs";

const ONCE = ["--max-iterations", "1"];
const CHECKED = ["--scorer", "equals", "--dataset", "few.csv", ...ONCE];
const PROMPT = 'PROMPT = "Sort each parcel by its town."\n';
const AGENT = `"""An agent for the depot, with one tool."""
QUERY = "SELECT town FROM parcels WHERE late"

class Route(BaseModel):
    van: str = Field(description="The van that takes it.")

def weigh(parcel):
    """Weighs one parcel, in grams."""
    log.info(f"The agent is weighing {parcel} now")
    raise ValueError("You are a parcel too heavy to weigh")

def helper():
    """Is no tool at all."""

agent = Agent(model="big", instructions="Route each parcel to a van.", tools=[weigh])
agent.run_sync("Where does this crate go?")
`;

describe("gepa targets", () => {
  const project = useProjects();

  it("lists prompts, and no log line, SQL, test data or ignored file", async () => {
    const { jsonOf } = await project({
      "app/agent.py": `\uFEFF${AGENT.replaceAll("\n", "\r\n")}`,
      "app/chat.ts":
        'ask({ messages: [{ role: "system", content: "Answer in one line." }, { role: "user", content: `${q}` }] });',
      "app/crew.yaml":
        "sorter:\n  backstory: You have sorted parcels for years.\n  home: The depot by the quay\n",
      "app/try.ipynb": notebookOf(["%pip install a", PROMPT]),
      "app/broken.toml": 'prompt = "Sort each',
      "prompts/reply.md": "Reply kindly.\n",
      "prompts/README.md": "These are our prompts.\n",
      "rows.json": Array.from({ length: 20 }, (_, n) => ({ prompt: `Where does crate ${n} go?` })),
      "tests/test_agent.py": PROMPT,
      ".gitignore": "build/\r\n*.gen.py\r\n",
      "build/a.py": PROMPT,
      "a.gen.py": PROMPT,
      "lib/.gitignore": "!kept.gen.py\nlocal.py\n",
      "lib/kept.gen.py": PROMPT,
      "lib/local.py": PROMPT,
      "node_modules/a/a.py": PROMPT,
      "env/pyvenv.cfg": "",
      "env/a.py": PROMPT,
    });
    const { targets, exitCode } = await jsonOf(["targets"]);
    assert.deepEqual(
      targets.map(({ target }) => target),
      [
        "app/agent.py#Route.van.description",
        "app/agent.py#weigh",
        "app/agent.py#agent.instructions",
        "app/agent.py:16",
        "app/chat.ts#messages.system",
        "app/crew.yaml#sorter.backstory",
        "app/try.ipynb#PROMPT",
        "lib/kept.gen.py#PROMPT",
        "prompts/reply.md",
      ],
    );
    assert.deepEqual(
      [exitCode, targets[1]],
      [
        0,
        {
          target: "app/agent.py#weigh",
          file: "app/agent.py",
          line: 8,
          text: "Weighs one parcel, in grams.",
          tasks: [],
        },
      ],
    );
  });

  it("gives each its task and last verdict, and says which targets are lost", async () => {
    const tasks = { sort: "./a.py#PROMPT", plain: "seed.txt", lost: "a.py#GONE", line: "a.py:1" };
    const { gepa, optimize, jsonOf } = await project(
      {
        "a.py": PROMPT,
        ".vscode/settings.json": {
          "gepa.tasks": Object.fromEntries(
            Object.entries(tasks).map(([name, target]) => [name, { target, evaluator: "e" }]),
          ),
          "gepa.evaluators": { e: { type: "command", command: HAS_RULE } },
        },
      },
      { reply: proposing((parent) => `${parent}\n${LEARNED_RULE}`) },
    );
    await optimize(["--task", "sort", ...ONCE]);
    const { stdout } = await gepa(["targets"]);
    assert.match(
      stdout,
      /^a\.py#PROMPT\n {2}Sort each parcel by its town\.\n {2}Task sort, last run: confirmed/m,
    );
    assert.match(stdout, /^seed\.txt\n.*\n {2}Task plain, not yet run/m);
    assert.match(stdout, /^a\.py#GONE\n.*nothing is named GONE/m);
    const { targets } = await jsonOf(["targets"]);
    assert.equal(
      targets.find(({ target }) => target === "a.py#PROMPT").tasks[0].lastRun.verdict,
      "confirmed",
    );
    assert.match((await optimize(["--task", "line"])).stderr, /a task can't name a line/);
  });

  it("says so where there is none", async () => {
    const { stdout, stderr, exitCode } = await (await project()).gepa(["targets"]);
    assert.deepEqual([stdout, exitCode], ["", 0]);
    assert.match(stderr, /No likely prompt/);
  });
});

describe("a prompt in a framework's code", () => {
  const project = useProjects();
  const ADDED = `${LEARNED_RULE} Reply as {"by": {"way": "air"}}.`;
  const adding = { reply: proposing((parent) => `${parent}\n${ADDED}`) };

  it("is escaped and indented before it is scored, and the program sends what the checks sent", async () => {
    const source =
      'def build():\n    text = """\n    Sort for {depot}.\n    """\n    return text.format(depot="Quay")\n\nprint(build(), end="")\n';
    const { json, gepa, folder, write, requestsTo } = await project({ "a.py": source }, adding);
    const { runDir } = await json(["--seed", "a.py:3", ...CHECKED, "--variable", "depot=Quay"]);
    write("a.py", `# The line has moved.\n${source}`);
    assert.equal((await gepa(["apply", runDir])).exitCode, 0);
    const { stdout } = await execa(await findProgram("python3"), [join(folder, "a.py")], {
      stripFinalNewline: false,
    });
    assert.equal(stdout, `\n    Sort for Quay.\n    ${ADDED}\n    `);
    assert.equal(requestsTo("task").at(-1)!.messages[0].content, stdout);
  });

  it("is sent with its role, where a list of messages is optimized", async () => {
    const source =
      'chat = ChatPromptTemplate.from_messages([\n("system", "Sort it."),\nMessagesPlaceholder(variable_name="history"),\n("human", "Parcel: {input}")])\n';
    const { json, requestsTo } = await project({ "a.py": source }, adding);
    await json(["--seed", "a.py#chat.*", ...CHECKED]);
    const [system, user, ...rest] = requestsTo("task")[0].messages;
    assert.deepEqual([system, user.role, rest], [{ role: "system", content: "Sort it." }, "user", []]);
    assert.match(user.content, /^Parcel: An? /);
  });

  it("is written into a notebook's cell", async () => {
    const { json, gepa, read } = await project({ "n.ipynb": notebookOf(['P = """Sort."""']) }, adding);
    await gepa(["apply", (await json(["--seed", "n.ipynb#P", ...CHECKED])).runDir]);
    assert.equal(read("n.ipynb"), notebookOf([`P = """Sort.\n${ADDED}"""`]));
  });

  it("is asked about in the file's own words", async () => {
    const { json } = await project({ "a.py": 'P = f"""Route to {", ".join(teams)}."""\n' });
    assert.match(
      (await json(["--seed", "a.py#P", ...CHECKED])).error!,
      /^Nothing fills \{", "\.join\(teams\)\}\. .* named join_teams\./,
    );
  });

  it("is refused with the real cause, and with nothing spent, in a language that can't be written", async () => {
    const { json, model } = await project({ "P.swift": 'let PROMPT = "Sort each parcel."\n' });
    for (const seed of ["P.swift#PROMPT", "P.swift:1"]) {
      const { error, exitCode } = await json(["--seed", seed, ...CHECKED]);
      assert.match(error!, /^P\.swift.*: strings can be found only in Python/);
      assert.equal(exitCode, 2);
    }
    assert.deepEqual(model.requests, []);
  });
});
