import assert from "node:assert/strict";
import { FEW_ROWS, inputOf, MANY_ROWS, useProjects } from "../../support/cli";
import type { ChatRequest } from "../../support/scriptedModel";

const refusal = (status: number, message: string) => ({ status, error: { message } });

describe("before a run spends,", () => {
  const project = useProjects();
  const refusing = (reply: (request: ChatRequest) => ReturnType<typeof refusal> | undefined) =>
    project({ "schema.json": { type: "object" } }, { reply, preflight: reply });

  it("the reflection model is tried once, with its parameters, for a cost and no count", async () => {
    const { json, jsonOf, model, requestsTo } = await project({}, { cost: 0.01 });
    const flags = ["--set", "reflectionModel.parameters.top_p=0.5", "--max-iterations", "1"];
    const { usage } = await json([...FEW_ROWS, ...flags, "--run-dir", "run"]);
    assert.deepEqual(
      [usage.evaluatorCalls, usage.reflections, usage.cost],
      [requestsTo("task").length, 1, (model.requests.length + 1) / 100],
    );
    const resume = ["resume", "run", "--base-url", model.url];
    await jsonOf([...resume, "--max-iterations", "2"]);
    await jsonOf([...resume, "--max-iterations", "3", "--reflection-model", "other"]);
    assert.deepEqual(
      model.preflights.map((request) => request.model),
      ["reflect", "other"],
    );
    assert.equal(model.preflights[0].top_p, 0.5);
  });

  const faults: [ReturnType<typeof refusal>, RegExp][] = [
    [
      refusal(403, "Not yours"),
      /needs a key: .*Not yours\. Check its provider's key, and the setting reflectionModel\.$/,
    ],
    [refusal(404, "Retired."), /was not found at .*Retired\. Check the setting reflectionModel\.$/],
    [refusal(400, "Bad top_p."), /refused its parameter top_p: .* Check the setting reflectionModel\.$/],
    [refusal(400, "No."), /refuses even a request of a few words\. Check the setting reflectionModel\.$/],
  ];
  for (const [reply, message] of faults)
    it(`a reflection model's "${reply.error.message}" stops it`, async () => {
      const { json, model } = await refusing(({ model }) => (model === "reflect" ? reply : undefined));
      const { error, status } = await json([...FEW_ROWS, "--set", "reflectionModel.parameters.top_p=5"]);
      assert.deepEqual([status, model.requests], ["failed", []]);
      assert.match(error!, /^The reflection model \(reflect\) /);
      assert.match(error!, message);
    });

  it("a refused schema stops it at the first row", async () => {
    const { json, model } = await refusing((request) =>
      request.response_format ? refusal(400, "No.") : undefined,
    );
    const { error, exitCode } = await json([...MANY_ROWS, "--set", "outputSchema=schema.json"]);
    assert.deepEqual([exitCode, model.requests.length], [2, 1]);
    assert.match(
      error!,
      /^The task model \(task\) .*taskModel, and what the task sends with it: output schema\.$/,
    );
  });

  it("a critic that refuses everything stops it at the first row", async () => {
    const { json, requestsTo } = await refusing(({ model }) =>
      model === "judge" ? refusal(400, "No.") : undefined,
    );
    const critic = ["--critic", "It is right.", "--critic-model", "judge"];
    const { error } = await json([...MANY_ROWS, ...critic]);
    assert.equal(requestsTo("task").length, 1);
    assert.match(error!, /^The critic model \(judge\) .*Check the setting criticModel\.$/);
  });

  it("a refusal of the first row alone fails that row, which is not tried again", async () => {
    let first: string | undefined;
    const { json, model } = await project(
      {},
      {
        reply: (request) =>
          inputOf(request) === (first ??= inputOf(request)) ? refusal(400, "No.") : undefined,
      },
    );
    const { status } = await json([...MANY_ROWS, "--max-iterations", "1"]);
    assert.deepEqual([status, inputOf(model.requests[1]) === first], ["finished", false]);
  });
});
