import assert from "node:assert/strict";
import fc from "fast-check";

/**
 * For a property that holds trivially of an input which is refused or left alone. Code that did so with every
 * input would pass, so `check` says whether its input was put to the test, and at least `share` of them must be.
 */
export async function holdsOfMany<T>(
  inputs: fc.Arbitrary<T>,
  check: (input: T) => boolean | Promise<boolean>,
  { share, seed, numRuns }: { share: number; seed: number; numRuns: number },
): Promise<void> {
  let tested = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    if (await check(input)) tested++;
  });
  await fc.assert(property, { seed, numRuns });
  assert.ok(tested >= share * numRuns, `Only ${tested} of ${numRuns} inputs were put to the test.`);
}
