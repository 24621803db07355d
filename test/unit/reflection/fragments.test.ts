import assert from "node:assert/strict";
import { textOf } from "../../support/revise";

const SLOW = "def is_prime(n):\n    found = [d for d in range(2, n) if n % d == 0]\n\n    return not found";
const FAST = "def is_prime(n: int):\n    return all(n % d for d in range(2, isqrt(n) + 1))";
const REST = "\n\n\ndef total(top):\n    return sum(filter(is_prime, range(2, top)))\n\n\nprint(total(9))\n";
const proposed = (reply: string, text: string) => textOf(reply, { text, kind: "text" as never });

describe("a reply that holds only a script's changed functions", () => {
  it("replaces those, and keeps the rest", async () =>
    assert.equal(await proposed(FAST, `# Sums primes.\n${SLOW}${REST}`), `# Sums primes.\n${FAST}${REST}`));

  it("brings its new imports and helpers along", async () => {
    const helper = "def is_even(n):\n    return n % 2 == 0";
    assert.equal(
      await proposed(
        `import sys\nfrom math import isqrt\n\n${FAST}\n\n${helper}`,
        `import sys\n${SLOW}${REST}`,
      ),
      `import sys\nfrom math import isqrt\n${helper}\n\n${FAST}${REST}`,
    );
  });

  it("takes a decorator with its function, and leaves out a remark above", async () =>
    assert.equal(await proposed(`# Faster.\n@cache\n${FAST}`, SLOW + REST), `@cache\n${FAST}${REST}`));

  it("ends a function at its closing brace", async () => {
    const script = (body: string) => `function half(n) {\n  return ${body};\n}`;
    const call = "\nconsole.log(half(8));\n";
    assert.equal(await proposed(script("n >> 1"), script("n / 2") + call), script("n >> 1") + call);
  });

  const whole = {
    "it runs something itself": [`${FAST}\nprint(17)`, SLOW + REST],
    "the script has none of its functions": ["def other():\n    pass", SLOW + REST],
    "the script only defines things": [FAST, `${SLOW}\n\ndef unused():\n    pass\n`],
  };
  for (const [why, [reply, script]] of Object.entries(whole))
    it(`is taken as whole where ${why}`, async () =>
      assert.equal(await proposed(reply, script), `${reply}\n`));

  it("is taken as whole where the text is a prompt", async () =>
    assert.equal(await textOf(FAST, { text: SLOW + REST }), `${FAST}\n`));
});
