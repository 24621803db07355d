import assert from "node:assert/strict";
import fc from "fast-check";
import { describe, it } from "mocha";
import { Interview } from "../../../src/editor/setup/interview";

const BACK = Symbol("back");

/** An interview whose user gives these replies in turn, and a note of each question that they were shown. */
function interviewWith(replies: (string | typeof BACK)[], latest?: Map<string, string>) {
  const [interview, shown] = [new Interview(latest), [] as string[]];
  const ask = (id: string, fits: (answer: string) => boolean = () => true) =>
    interview.answer({ id, title: id }, fits, async (last, goBack) => {
      shown.push(last === undefined ? id : `${id} [${last}]`);
      const reply = replies.shift();
      if (reply === undefined) throw new Error("Cancelled.");
      if (reply === BACK) throw goBack!();
      return reply;
    });
  return { interview, shown, ask };
}

const giveUp = (error: unknown) => Promise.reject(error as Error);

describe("a set-up's interview", () => {
  it("goes back one question at a time, with each answer filled in", async () => {
    const { interview, shown, ask } = interviewWith(["a", "b", BACK, BACK, "A", "b", "c"]);
    const result = await interview.conduct(
      async () => [await ask("1"), await ask("2"), await ask("3")],
      giveUp,
    );
    assert.deepEqual(result, ["A", "b", "c"]);
    assert.deepEqual(shown, ["1", "2", "3", "2 [b]", "1 [a]", "2 [b]", "3"]);
  });

  it("asks only for the answer that is changed, and for those that then no longer fit", async () => {
    const { interview, shown, ask } = interviewWith([
      "bad.csv",
      "bad column",
      "model",
      "good.csv",
      "good column",
    ]);
    const steps = async () => {
      const file = await ask("file");
      await ask("column", (column) => column.startsWith(file.slice(0, 3)));
      await ask("model");
      if (file === "bad.csv") throw new Error("A bad row.");
    };
    await interview.conduct(steps, async () => void interview.reopen(interview.answered[0]));
    assert.deepEqual(shown.slice(3), ["file [bad.csv]", "column [bad column]"]);
  });

  it("takes a question that is asked twice for a wrong answer, and never gives that one again", async () => {
    const { interview, ask } = interviewWith(["wrong", "right", "model", BACK, "model", "light"]);
    const tried: string[] = [];
    await interview.conduct(async () => {
      do tried.push(await ask("key"));
      while (tried.at(-1) !== "right");
      return [await ask("model"), await ask("budget")];
    }, giveUp);
    assert.deepEqual(tried, ["wrong", "right", "right"]);
  });

  it("fills in the answers of one that was cancelled, and settles none of them", async () => {
    const latest = new Map<string, string>();
    const first = interviewWith(["a"], latest);
    await assert.rejects(
      first.interview.conduct(async () => [await first.ask("1"), await first.ask("2")], giveUp),
    );
    const second = interviewWith(["a"], latest);
    await second.interview.conduct(() => second.ask("1"), giveUp);
    assert.deepEqual(second.shown, ["1 [a]"]);
  });

  it("asks nothing twice and pays for nothing twice, whichever steps fail and however often", () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.nat(3), { minLength: 1, maxLength: 8 }), async (failures) => {
        const names = failures.map((_, at) => String(at));
        const { interview, shown, ask } = interviewWith([...names]);
        const [left, paid] = [[...failures], [] as string[]];
        const steps = async () => {
          for (const [at, name] of names.entries()) {
            await ask(name);
            await interview.once(name, async () => {
              if (left[at]-- > 0) throw new Error("Down.");
              paid.push(name);
            });
          }
        };
        await interview.conduct(steps, async () => undefined);
        assert.deepEqual([shown, paid], [names, names]);
      }),
      { seed: 1 },
    ));
});
