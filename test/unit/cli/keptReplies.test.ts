import assert from "node:assert/strict";
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { FEW_ROWS, inputOf, MANY_ROWS, useProjects } from "../../support/cli";
import { startScriptedModel } from "../../support/scriptedModel";

describe("model replies that are kept", () => {
  const projects = useProjects();
  const project = async () => {
    const made = await projects({}, { cost: 0.01 });
    made.env.GEPA_REUSE_REPLIES = undefined;
    /** How many requests an evaluation of eight rows makes. */
    const requestsOf = async (...flags: string[]) => {
      made.model.requests.length = 0;
      const { exitCode, stderr } = await made.gepa(["evaluate", ...FEW_ROWS, ...made.models, ...flags]);
      assert.equal(exitCode, 0, stderr);
      return made.model.requests.length;
    };
    return { ...made, requestsOf };
  };

  it("leave a second run only the noise and the verdict to pay for", async () => {
    const { json, model, folder, sealedInputs, requestsTo } = await project();
    const first = await json(MANY_ROWS);
    const paid = model.requests.splice(0).length;
    // Without the split, the first verdict doesn't stand in for the second.
    rmSync(join(folder, ".gepa/splits"), { recursive: true });
    const { verdict, usage, stderr } = await json(MANY_ROWS);
    const sealed = await sealedInputs();
    const others = model.requests.map(inputOf).filter((input) => !sealed.includes(input));
    assert.deepEqual(
      [verdict, model.requests.length - others.length, requestsTo("reflect")],
      [first.verdict, 36, []],
    );
    assert.ok(
      others.length > 0 && others.every((input) => others.filter((one) => one === input).length === 2),
    );
    assert.deepEqual(
      [first.usage.reusedCalls, usage.reusedCalls, usage.cost],
      [0, paid - model.requests.length, (model.requests.length + 1) / 100],
    );
    assert.match(stderr, new RegExp(`${usage.reusedCalls} model calls reused`));
  });

  it("answer only the same request at the same endpoint", async () => {
    const { requestsOf, write } = await project();
    assert.deepEqual(
      [await requestsOf(), await requestsOf(), await requestsOf("--set", "taskModel.temperature=0.3")],
      [8, 0, 8],
    );
    const other = await startScriptedModel();
    await requestsOf("--base-url", other.url).finally(other.close);
    write("seed.txt", "Other.");
    assert.deepEqual([other.requests.length, await requestsOf()], [8, 8]);
  });

  it("never stand in for a measurement of noise, cost or time", async () => {
    const { requestsOf, optimize, model } = await project();
    await requestsOf();
    assert.deepEqual(
      [await requestsOf("--repeats", "2"), await requestsOf("--objectives", "latency")],
      [16, 8],
    );
    await optimize([...FEW_ROWS, "--dry-run"]);
    assert.equal(model.requests.length, 8 + 4);
  });

  it("stay out of git, lapse when old or torn, and can be cleared", async () => {
    const { requestsOf, gepa, folder, write } = await project();
    await requestsOf();
    write(".gepa/.gitignore", "");
    await execa("git", ["init", "-q"], { cwd: folder });
    const seen = await execa("git", ["ls-files", "-o", "--exclude-standard", ".gepa/replies"], {
      cwd: folder,
    });
    assert.equal(seen.stdout, "");

    const [old, torn] = readdirSync(join(folder, ".gepa/replies")).filter((name) => name.endsWith(".json"));
    utimesSync(join(folder, ".gepa/replies", old), 0, 0);
    write(`.gepa/replies/${torn}`, '{"text":"ro');
    assert.equal(await requestsOf(), 2);
    assert.equal((await gepa(["clear-replies"])).stdout, "Cleared 8 kept replies.\n");
    assert.equal(await requestsOf(), 8);
  });
});
