import assert from "node:assert/strict";
import { execa } from "execa";
import {
  FEW_ROWS,
  HAS_RULE,
  MANY_ROWS,
  parcelRows,
  proposing,
  SEED_FLAGS,
  useProjects,
} from "../../support/cli";
import { madeUp, urlWith } from "../../support/madeUp";
import { LEARNED_RULE, SEED } from "../../support/parcels";
import { useServers } from "../../support/server";

describe("nothing leaks:", () => {
  const project = useProjects();
  const serve = useServers();
  /** Every secret here has this in it, which no escape changes. */
  const MARK = madeUp("mark", 6);
  const OUTPUTS = ["--max-iterations", "1", "--run-dir", "run", "--report", "a.csv", "-v"];

  it("an environment that an evaluator prints as a Python dict reaches no model, journal or export", async () => {
    const variables = {
      LAB_API_KEY: `a${MARK}`,
      QUOTED_SECRET: `b'"\\${MARK}`,
      LINES_TOKEN: `cé\n${MARK}`,
      DATABASE_URL: urlWith("postgres", "app", `d%40${MARK}`),
      DB_PASS: `e${MARK}`,
      GH_PAT: `f${MARK}`,
      MYSQL_PWD: `g${MARK}`,
      SENTRY_DSN: `https://h${MARK}@errors.invalid/1`,
    };
    const script = [
      "import json, os",
      `seen = {name: os.environ[name] for name in ${JSON.stringify(Object.keys(variables))}}`,
      "loaded = open('.env').read().split('=')[1]",
      "print(seen, json.dumps(seen), json.dumps(str(seen)), [loaded])",
    ];
    const { optimize, env, read, model } = await project({
      ".env": `SERVICE_KEY=i${MARK}`,
      "show.py": script.join("\n"),
    });
    Object.assign(env, variables);
    const { stderr } = await optimize([
      ...SEED_FLAGS,
      "--evaluator",
      `python3 show.py; ${HAS_RULE}`,
      ...OUTPUTS,
    ]);
    for (const text of [stderr, read("run/journal.jsonl"), read("a.csv"), JSON.stringify(model.requests)])
      assert.deepEqual([text.includes("'DB_PASS': '[key]'"), text.includes(MARK)], [true, false]);
  });

  it("a critic isn't shown a secret that the program printed, and a check still reads the real output", async () => {
    const { jsonOf, env, model, models } = await project(
      { "rubric.md": "Is it polite?", "few.csv": "input,expected\nA lamp,^<a\\w{6}>$\n" },
      { reply: () => '{"feedback": "Fine.", "score": 1}' },
    );
    env.DB_PASS = `a${MARK}`;
    const flags = ["evaluate", ...models, ...SEED_FLAGS, "--output-command", 'echo "<$DB_PASS>"'];
    const scoring = ["--dataset", "few.csv", "--critic", "rubric.md", "--scorer", "regex"];
    const { exitCode, stderr } = await jsonOf([...flags, ...scoring, "--min-score", "1"]);
    assert.equal(exitCode, 0, stderr);
    const sent = JSON.stringify(model.requests);
    assert.deepEqual([sent.includes("<[key]>"), sent.includes(MARK)], [true, false]);
  });

  it("a service's refusal that quotes its address ends the run without the token", async () => {
    const { url } = await serve((request) => [404, { error: `Cannot POST ${request.url}` }]);
    const { optimize, read } = await project();
    const { stderr } = await optimize([...SEED_FLAGS, "--http", `${url}/?token=a${MARK}`, ...OUTPUTS]);
    for (const text of [stderr, read("run/journal.jsonl")])
      assert.deepEqual([text.includes("token=[key]"), text.includes(MARK)], [true, false]);
  });

  it("what is staged or posted holds no address from a row, and no reason", async () => {
    const rows = parcelRows(60).map((row, at) => ({ ...row, input: `${row.input} for p${at}@post.example` }));
    let count = 0;
    const { json, read } = await project(
      { "many.json": rows },
      {
        reply: ({ model, messages: [{ content }] }) => {
          const quote = /\w+ crate \S+ for \S+example/.exec(content)?.[0];
          const copied = count++ === 0 ? ` As for ${quote}` : "";
          if (model === "reflect")
            return `It failed on ${quote}.\n<proposal>\n${SEED}${LEARNED_RULE}${copied}\n</proposal>`;
          return void count--;
        },
      },
    );
    const { staged, stderr } = await json([...MANY_ROWS, "--stage", "--report", "a.md"]);
    assert.match(stderr, /holds an email address from a row/);
    const [result] = /\.gepa.*/.exec(staged!)!;
    assert.doesNotMatch(read(`${result}/journal.jsonl`) + read("a.md"), /post\.example|crate/);
  });

  it("git ignores a run's files in --run-dir, and still sees the user's own files there", async () => {
    const { optimize, folder, read } = await project({ "own/.gitignore": "*.log", "own/notes.md": "" });
    const command = ["--seed", "seed.txt", "--evaluator", "echo 0.5", "--max-iterations", "1"];
    await optimize([...command, "--run-dir", "run", "--output", "run/best.txt"]);
    await optimize([...FEW_ROWS, "--run-dir", "own"]);
    assert.match(read("run/project-files.json"), /few\.csv/);
    await execa("git", ["init", "-q"], { cwd: folder });
    const { stdout } = await execa("git", ["ls-files", "-o", "--exclude-standard", "run", "own"], {
      cwd: folder,
    });
    assert.deepEqual(stdout.split("\n"), ["own/.gitignore", "own/notes.md", "run/best.txt"]);
    assert.equal(read("own/.gitignore"), "*.log\n/journal.jsonl\n/lock\n/project-files.json\n");
  });

  it("escape sequences stay text in reports, in JSON and on a terminal, and a pipe gets the exact prompt", async () => {
    const sequences = "\u001b[2J\u009b31m\u0007";
    const { optimize, gepa, cli, folder, env } = await project(
      {
        "seed.txt": `${SEED}${sequences}\n`,
        "few.csv": `input,expected\nurgent${sequences},air\nslow,road\n`,
      },
      { reply: proposing((parent) => `${LEARNED_RULE}\n${parent}`) },
    );
    assert.ok((await optimize([...FEW_ROWS, "--run-dir", "run"])).stdout.includes(sequences));
    const onTerminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    const printed = await Promise.all([
      gepa(["show", "run", "--format", "markdown"]),
      gepa(["show", "run", "--format", "csv"]),
      gepa(["show", "run", "--json"]),
      execa("python3", ["-c", onTerminal, process.execPath, cli, "resume", "run"], {
        cwd: folder,
        env,
        input: "",
      }),
    ]);
    for (const { stdout } of printed) {
      assert.match(stdout, /\\(x|u00)1b\[2J\\(x|u00)9b/);
      assert.doesNotMatch(stdout, /[^\P{Cc}\r\n]/u);
    }
  });
});
