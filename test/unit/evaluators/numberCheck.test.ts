import assert from "node:assert/strict";
import fc from "fast-check";
import { number } from "../../../src/evaluators/checks/numberCheck";

const scoreOf = (text: string, expected: number | string) =>
  number({ type: "number" }, String(expected))({ text, cutOff: false }).score;

describe("the number check", () => {
  const cases: [output: string, right: number | string, wrong: number | string][] = [
    ["3 crates at 411.5 make 1,234.5.", 1234.5, 3],
    ["It is −4", -4, 4],
    ["It is -$5", -5, 5],
    ["Pages 3-4", 4, -4],
    ["So...5", 5, 0.5],
    ["About .5", 0.5, 5],
    ["1,2,3", 3, 2.3],
    ["3,5", 3.5, 5],
    ["0,750", "0,75", 750],
    ["1.234,5 €", 1234.5, 5],
    ["1.234.567", 1234567, 567],
    ["12\u202F750", 12750, 750],
    ["CHF 12’750.50", 12750.5, 750.5],
    ["₹12,34,567", 1234567, 567],
    ["Score: 1/5", 1, 5],
    ["Score: 3/4", 3, 4],
    ["5/5", 5, 1],
    ["5/5", "5/5", 5.5],
    ["评分：４／５", 4, 5],
    ["I give it **4.5** out of 5.", 4.5, 5],
    ["4 stars (out of 5)", 4, 5],
    ["12 out of 30 passed", 12, 30],
    ["The chance is 3/4.", 0.75, 3],
    ["The chance is 1/5.", 0.2, 5],
    ["1 1/2 cups", 1.5, 2],
    ["1½ cups", "3/2", 1],
    ["It is 25%.", 0.25, 2500],
    ["It is 25%.", 25, "0.25%"],
    ["0.25", "25%", 25],
    [String.raw`\boxed{12{,}750}`, 12750, 750],
    [String.raw`$\boxed{\$12,\!750}$ after 3 steps`, 12750, 3],
    [String.raw`\boxed{12\,750 \text{ m}^{2}}`, 12750, 2],
    [String.raw`\boxed{-\dfrac{3}{4}}`, -0.75, 4],
    [String.raw`\(2\frac12\)`, 2.5, 12],
    [String.raw`1.2 \times 10^{-3}`, 0.0012, -3],
    ["6.02 × 10²³", "6.02e23", 23],
    ["2^10", 1024, 10],
    ["It is 40 m².", 40, 2],
    ["40 kg of CO2, as x_1", 40, 2],
    ["It is 42 [3].", 42, 3],
    ["$1.5 million", 1500000, 5],
    ["$1.5 million", 1.5, 1500],
    ["12k", 12000, 1200],
    ["300", "300 K", 300000],
    ["3万5千円", 35000, 5],
    ["الجواب ١٢٬٧٥٠٫٥", 12750.5, 5],
    ["उत्तर ४२ है", 42, 2],
    ["**Answer:** 18\n\nThat took 3 steps.", 18, 3],
    ["So the answer is 42 (6 × 7).", 42, 7],
    ["The answer is 3 + 4 = 7.", 7, 3],
    ["If the answer is 5, it fails. So 7", 7, 5],
    ["答案是42，共3步", 42, 3],
    ["Score: 4\nIt misses 2 points.", 4, 2],
    ["There are forty-two.", 42, 2],
    ["Two thousand three hundred and five", 2305, 5],
    ["一共三百二十五个", 325, 5],
    ["One.", 1, 0],
  ];
  for (const [output, right, wrong] of cases)
    it(`reads ${JSON.stringify(output)} as ${right}, and not ${wrong}`, () =>
      assert.deepEqual([scoreOf(output, right), scoreOf(output, wrong)], [1, 0]));

  it("takes no ordinary word for a number", () =>
    assert.deepEqual([scoreOf("No one knows.", 1), scoreOf("不一定", 1)], [0, 0]));

  it("reads amounts as any of these languages prints them", () => {
    const locales = ["en", "de", "fr", "de-CH", "en-IN", "ar-EG", "fa", "bn", "my", "sv", "th-u-nu-thai"];
    const property = fc.property(fc.constantFrom(...locales), fc.integer(), (locale, cents) => {
      const written = (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
      assert.equal(scoreOf(`It is ${written}.`, cents / 100), 1, written);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
