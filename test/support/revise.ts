import type { Revision } from "../../src/engine/ports";
import type { CallContext } from "../../src/ledger/calls";
import type { Reply } from "../../src/models/chatModel";
import { CopiedRows } from "../../src/reflection/copiedRows";
import { ModelProposer } from "../../src/reflection/proposer";
import type { Brief } from "../../src/reflection/request";

export const KETTLE = "the teal kettle arrived with a cracked lid";
export const LABEL = "refund for a damaged item";
export const ROWS = [KETTLE, "a dented pan"].map((input) => ({
  id: input,
  value: { input, expected: LABEL },
}));

/** One revision by the real proposer, from a given reply. */
export async function revise(
  reply: string | ((request: string) => Reply),
  more: Partial<Revision & Brief> & { text?: string; log?: string } = {},
) {
  const { text = "Sort it.", log = "", kind, rejected = [], lastRefusal, ...brief } = more;
  const model = {
    complete: async ([{ content }]) =>
      typeof reply === "string" ? { text: reply, cutOff: false } : reply(content),
  };
  const isCode = (kind as string) === "text";
  const proposer = new ModelProposer(
    model as never,
    { ...brief, kind: isCode ? "text" : "prompt" },
    () => false,
    new CopiedRows(ROWS),
  );
  const traces = [{ row: ROWS[0], outcome: { status: "scored" as const, score: 0, diagnostics: { log } } }];
  const revision = {
    parent: { text },
    component: "text",
    traces,
    rejected,
    lastRefusal,
    kind: isCode ? undefined : kind,
  };
  return proposer.revise(revision, {} as CallContext);
}

export const textOf = async (...given: Parameters<typeof revise>) => {
  const { proposal } = await revise(...given);
  return "text" in proposal ? proposal.text : `refused: ${proposal.refusal}`;
};
