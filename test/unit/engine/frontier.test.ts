import assert from "node:assert/strict";
import { seededRandom } from "../../../src/engine/random";
import { chooseParent } from "../../../src/engine/search/parents";
import type { RunEvent, Setup } from "../../../src/record/events";
import { frontierOf } from "../../../src/record/frontier";
import { measuredScore, rowsRunBy } from "../../../src/record/measured";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";

type Result = number | null | "failed" | Record<string, number>;

/** Each candidate is a child of the one before, and null is a row that it has not run. */
function stateOf(results: Result[][], setup: Partial<Setup> = {}) {
  const events = [
    { type: "started", setup: { frontier: "instance", ...setup } },
    { type: "planned", validationRowIds: results[0].map((_, row) => `r${row}`) },
    ...results.flatMap((scores, index) => [
      {
        type: "proposed",
        iteration: 0,
        candidate: { id: `c${index}`, parents: index ? [`c${index - 1}`] : [] },
      },
      ...scores.flatMap((result, row) => {
        const outcome =
          result === "failed"
            ? { status: "failed" }
            : {
                status: "scored",
                ...(typeof result === "number"
                  ? { score: result }
                  : { score: 1 - index / 10, objectives: result }),
              };
        return result === null
          ? []
          : { type: "evaluated", candidateId: `c${index}`, rowId: `r${row}`, outcome };
      }),
      { type: "admitted", candidateId: `c${index}` },
    ]),
  ] as RunEvent[];
  return events.reduce((state, event) => reduce(state, { at: 0, event }), EMPTY_STATE);
}

const idsOn = (...given: Parameters<typeof stateOf>) =>
  [...frontierOf(stateOf(...given)).keys()].map(({ id }) => id).sort();

describe("the frontier", () => {
  const cases: [string, Result[][], string[]][] = [
    [
      "keeps a weak candidate that alone leads a row",
      [
        [1, 1, 0],
        [0, 0, 1],
      ],
      ["c0", "c1"],
    ],
    [
      "drops one whose rows others lead between them",
      [
        [1, 1, 0, 0],
        [0, 0, 1, 1],
        [0, 1, 0, 0],
      ],
      ["c0", "c1"],
    ],
    [
      "keeps the earlier of two equals",
      [
        [1, 0],
        [1, 0],
      ],
      ["c0"],
    ],
    [
      "takes negative scores",
      [
        [-3, -1],
        [-2, -5],
        [-9, -9],
      ],
      ["c0", "c1"],
    ],
    [
      "gives no row to a failure",
      [
        [1, 0],
        [0, "failed"],
      ],
      ["c0"],
    ],
  ];
  for (const [name, results, expected] of cases) it(name, () => assert.deepEqual(idsOn(results), expected));

  const objectives = [
    [
      { tone: 0.5, speed: 0.5 },
      { tone: 0.5, speed: 0.5 },
    ],
    [
      { tone: 0.9, speed: 0.6 },
      { tone: 0.9, speed: 0.6 },
    ],
    [
      { tone: 1, speed: 0 },
      { tone: 0, speed: 0 },
    ],
  ];
  const byType = { instance: ["c0"], objective: ["c1"], hybrid: ["c0", "c1"], cartesian: ["c1", "c2"] };
  for (const [frontier, expected] of Object.entries(byType))
    it(`of the type ${frontier} is ${expected.join(", ")}`, () =>
      assert.deepEqual(idsOn(objectives, { frontier } as Setup), expected));

  it("scores a candidate on the rows that it has run, and lends it none of its parent's", () => {
    const state = stateOf([
      [0, 0, 0, 1],
      [1, 0, null, null],
    ]);
    assert.deepEqual(
      [measuredScore(state, state.candidates[1]), rowsRunBy(state, state.candidates[1])],
      [0.5, 2],
    );
  });
});

describe("a parent", () => {
  const share = (selector, results: Result[][], id: string, race = false) => {
    const [state, random] = [stateOf(results), seededRandom(3)];
    const draws = Array.from({ length: 2000 }, () => chooseParent(state, { selector, race }, random)!.id);
    return Math.round((20 * draws.filter((drawn) => drawn === id).length) / draws.length) / 20;
  };
  const pair = [
    [1, 1, 1, 0],
    [0, 0, 0, 1],
  ];
  for (const [selector, expected] of Object.entries({
    pareto: 0.25,
    "current-best": 0,
    "epsilon-greedy": 0.05,
    "top-k": 0.25,
  }))
    it(`that leads one row of four is drawn by ${selector} at ${expected}`, () =>
      assert.equal(share(selector, pair, "c1"), expected));

  it("outside the top five is never drawn by top-k", () => {
    const results = [...Array.from({ length: 5 }, () => [1, 1, 0]), [0, 0, 1]];
    assert.deepEqual([share("top-k", results, "c5"), share("pareto", results, "c5")], [0, 0.35]);
  });

  it("shares a tied row with the stronger one, unless candidates race", () => {
    const results = [
      [1, 1, 1, 0],
      [1, 0, 0, 1],
    ];
    assert.deepEqual([share("pareto", results, "c1"), share("pareto", results, "c1", true)], [0.4, 0.25]);
  });
});
