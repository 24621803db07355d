import { DEFAULT_COLUMNS } from "../../src/datasets/columns";
import type { Revision } from "../../src/engine/ports";
import type { Reply } from "../../src/models/chatModel";
import type { Brief } from "../../src/reflection/brief";
import { ModelProposer } from "../../src/reflection/proposer";
import { fakeContext } from "./callContext";

export const KETTLE = "the teal kettle arrived with a cracked lid";
export const ROWS = [KETTLE, "a dented pan"].map((input, at) => ({
  id: input,
  value: { input, expected: "refund" },
  file: "rows.csv",
  line: at + 2,
}));

interface Given {
  text?: string;
  brief?: Partial<Brief>;
  revision?: Partial<Revision>;
}

/** Revisions by one real proposer, from given replies. */
export function reviser(
  reply: string | ((request: string) => Reply),
  { text = "Sort it.", brief, revision }: Given = {},
) {
  const model = {
    complete: async ([{ content }]) =>
      typeof reply === "string" ? { text: reply, cutOff: false } : reply(content),
  };
  const proposer = new ModelProposer(
    model as never,
    { kind: "prompt", columns: DEFAULT_COLUMNS, topScore: 1, ...brief },
    (name) => name === "name",
  );
  const traces = [{ row: ROWS[0], outcome: { status: "scored" as const, score: 0, diagnostics: {} } }];
  return (context = fakeContext()) =>
    proposer.revise({ parent: { text }, component: "text", traces, ...revision }, context);
}

export const revise = (...given: Parameters<typeof reviser>) => reviser(...given)();

export const textOf = async (reply: Parameters<typeof revise>[0], text?: string) => {
  const { proposal } = await revise(reply, { text });
  return "text" in proposal ? proposal.text : `refused: ${proposal.refusal}`;
};
