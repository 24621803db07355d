import { estimateTokenCount } from "tokenx";
import type { Message } from "./chatModel";

/** No context is this small, so a lower count is one that a server didn't really take. */
const SMALLEST_CONTEXT = 250;
/** A count this far below our estimate is seldom just another tokenizer's. */
const SUSPECT_SHARE = 0.6;
/** Ollama cuts a prompt to within a few tokens of its context, or of half of it, which is usually a power of two. */
const EDGE_TOKENS = 8;
const PADDING_WORDS = 64;

/** Sends these messages for a reply of a few tokens, and gives the prompt's tokens as the server counts them. */
export type CountTokens = (messages: readonly Message[]) => Promise<number | undefined>;

export function estimatedTokensIn(messages: readonly Message[]): number {
  return estimateTokenCount(messages.map(({ content }) => content).join("\n"));
}

/** Finds a server that drops part of a long prompt and answers as if it had read it all. The only sign is its count. */
export class CutPrompts {
  /** The server's tokens for one of ours, at the lowest that has been shown to be honest. */
  private rate = 1;
  /** The same, for each power of two that the context has been shown to pass. Only a halved prompt can end there. */
  private readonly ratesAtEdges = new Map<number, number>();

  /** @param mayTestOften a call is not known to cost anything */
  constructor(private readonly mayTestOften: boolean) {}

  /** An estimate can't prove a cut, so a suspect count is tested: if a longer prompt counts the same, it was cut. */
  async wasCut(messages: readonly Message[], counted: number, count: CountTokens): Promise<boolean> {
    if (counted < SMALLEST_CONTEXT) return false;
    const share = counted / estimatedTokensIn(messages);
    const edge = 2 ** Math.round(Math.log2(counted));
    const isAtEdge = counted > 1000 && Math.abs(counted - edge) <= EDGE_TOKENS;
    const testsEdge = isAtEdge && this.mayTestOften && this.rate > 0;
    if (share >= SUSPECT_SHARE * (testsEdge ? (this.ratesAtEdges.get(edge) ?? Infinity) : this.rate))
      return false;

    // A conversation loses its oldest turn first, so that is the one to lengthen.
    const oldest = messages.find(({ role }) => role !== "system") ?? messages[0];
    const text = " and".repeat(PADDING_WORDS);
    const padded = messages.map((one) =>
      one === oldest
        ? { ...one, content: one.content + text, parts: one.parts?.concat({ type: "text", text }) }
        : one,
    );
    // A far lower count is of a server that leaves out what it has cached.
    if (Math.abs(((await count(padded)) ?? Infinity) - counted) > EDGE_TOKENS) {
      this.rate = Math.min(this.rate, share);
      if (isAtEdge) this.ratesAtEdges.set(edge, share);
      return false;
    }
    if ((await count([{ role: "user", content: "Hi" }])) !== counted) return true;
    // It gives one count for everything.
    this.rate = 0;
    return false;
  }
}
