import assert from "node:assert/strict";
import fc from "fast-check";
import { candidatesFor, fileOf, KINDS, stringIn } from "../../support/literals";

const FAULT = 'Rule: say "hi"\n# path C:\\new ` """ { and \'\'\' ';

describe("any text can be written into", () => {
  for (const [kind, { literals }] of Object.entries(KINDS)) {
    for (const literal of literals) {
      it(`${kind}: ${JSON.stringify(literal)}`, async () => {
        const source = fileOf(kind, literal);
        const string = await stringIn(`a.${kind}#P`, source);
        const holds = (text: string) => {
          const written = string.write(text);
          const { text: read, interpolations } = string.read(written);
          assert.equal(read, text);
          assert.deepEqual(new Set(interpolations), new Set(string.interpolations));
          assert.ok(written.startsWith(source.slice(0, string.opensAt ?? string.start)));
          assert.equal(written.split("stays").length, source.split("stays").length);
        };
        assert.equal(string.write(string.text), source);
        holds(FAULT + string.interpolations.join(""));
        fc.assert(fc.property(candidatesFor(string), holds), { seed: 1, numRuns: 60 });
      });
    }
  }
});
