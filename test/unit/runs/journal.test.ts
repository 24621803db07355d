import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TimedEvent } from "../../../src/record/events";
import { reduce } from "../../../src/record/reduce";
import { EMPTY_STATE } from "../../../src/record/state";
import { Journal, JOURNAL_FILE } from "../../../src/runs/journal";
import { temporaryFolder } from "../../support/editor/folders";

const HEADER = {
  targets: { prompt: { file: "a.md" } },
  reflectionModel: "reflect",
  randomSeed: 3,
  conditions: {},
  inputs: [],
};
const EVENTS: TimedEvent[] = [
  { at: 1, event: { type: "warned", message: "Two\nlines, naïve 📦" } },
  // Longer than one chunk of reading.
  { at: 2, event: { type: "reflected", iteration: 0, request: "é".repeat(600_000), reply: "" } },
  { at: 3, event: { type: "ended", ending: { status: "finished", stopReason: "budget" } } },
];

function saved() {
  const folder = join(temporaryFolder(), "run");
  const journal = Journal.create(folder, HEADER);
  for (const event of EVENTS) journal.append(event);
  journal.close();
  return { folder, journal, file: join(folder, JOURNAL_FILE) };
}

describe("a journal", () => {
  it("gives back its header, its state and each event", async () => {
    const written = saved();
    const { journal, state } = await Journal.load(written.folder);
    assert.deepEqual(journal.header, HEADER);
    assert.deepEqual(state, EVENTS.reduce(reduce, EMPTY_STATE));
    for (const source of [journal, written.journal])
      for (const [position, { event }] of EVENTS.entries())
        assert.deepEqual(await source.eventAt(position), event);
    await assert.rejects(journal.eventAt(EVENTS.length), /no event 3/);
  });

  it("leaves out a torn last line", async () => {
    const { folder, file } = saved();
    appendFileSync(file, '{"at":4,"event":{"ty');
    assert.equal((await Journal.load(folder)).state.events, EVENTS.length);
  });

  const faults: [line: number, text: string, message: RegExp][] = [
    [1, "{}", /line 1: this line of the run is damaged/],
    [2, '{"at":1,"eve', /line 2: this line of the run is damaged/],
    [4, '{"at":1,"event":{"type":"unheard-of"}}', /line 4: this line of the run is damaged/],
    [1, '{"format":3}', /a newer version saved this run \(format 3\)/],
    [1, JSON.stringify({ format: 2, ...HEADER, split: "../other.json" }), /line 1/],
  ];
  for (const [line, text, message] of faults) {
    it(`refuses ${text} on line ${line}`, async () => {
      const { folder, file } = saved();
      writeFileSync(
        file,
        readFileSync(file, "utf8")
          .split("\n")
          .with(line - 1, text)
          .join("\n"),
      );
      await assert.rejects(Journal.load(folder), { kind: "input", message });
    });
  }

  it("refuses an empty file", async () => {
    await assert.rejects(Journal.load(temporaryFolder({ [JOURNAL_FILE]: "" })), /the run is empty/);
  });

  it("never writes over a run", () => {
    assert.throws(() => Journal.create(saved().folder, HEADER), /already holds a run/);
  });
});
