import assert from "node:assert/strict";
import { Experience } from "../../../src/engine/experience";
import { newMemory } from "../../../src/engine/memory";
import { seededRandom } from "../../../src/engine/random";

describe("the kind of edit asked for", () => {
  const rulesIn1000 = (experience: Experience) => {
    const random = seededRandom(1);
    return Array.from({ length: 1000 }, () => experience.nextKind("Sort it.", random)).filter(
      (kind) => kind === "rule",
    ).length;
  };

  it("starts with the favoured one", () => {
    assert.equal(rulesIn1000(new Experience(newMemory(), "example")), 0);
  });

  it("comes up less after an unusable reply than after a lost race", () => {
    const [lost, unusable] = (["lost", "unusable"] as const).map((result) => {
      const experience = new Experience(newMemory());
      experience.noteResult("rule", result);
      return rulesIn1000(experience);
    });
    assert.ok(unusable < 0.8 * lost, `${unusable} against ${lost}`);
  });
});
