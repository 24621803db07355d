import assert from "node:assert/strict";
import { treePlaces, undominated } from "../../../src/webview/charts/layout";

describe("the panel's charts", () => {
  it("find the points that are unbeaten on two axes", () => {
    const points = [
      [1, 5],
      [1, 3],
      [2, 5],
      [3, 9],
      [4, 8],
    ].map(([x, y]) => ({ x, y }));
    assert.deepEqual(undominated(points, { x: -1, y: 1 }), [points[0], points[3]]);
  });

  it("give the leader's line the first lane, put a merge after both parents, and reuse a lane that is free", () => {
    const from = {
      a: [],
      b: ["a"],
      c: ["a"],
      d: ["b"],
      e: ["c", "d"],
      f: ["e"],
      g: ["f"],
      h: ["f"],
      orphan: ["gone"],
    };
    const nodes = Object.entries(from).map(([id, from]) => ({ id, from }));
    assert.deepEqual(Object.fromEntries([...treePlaces(nodes, "h")].map(([id, { x, y }]) => [id, [x, y]])), {
      a: [0, 0],
      c: [0, 1],
      e: [0, 3],
      f: [0, 4],
      h: [0, 5],
      orphan: [1, 0],
      b: [1, 1],
      d: [1, 2],
      g: [1, 5],
    });
  });
});
