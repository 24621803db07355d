import type { EditKind, Proposer, Revision } from "../engine/ports";
import type { CallContext, Reflection } from "../ledger/calls";
import { RequestRefused, TimedOut, type ChatModel, type WebSearch } from "../models/chatModel";
import { Problem } from "../problem";
import type { Components, Findings } from "../record/events";
import { rowsWith } from "../record/row";
import { clip } from "../text/clip";
import { placeholdersIn } from "../text/placeholders";
import type { CopiedRows } from "./copiedRows";
import { asWholeScript } from "./fragments";
import { tidySettings } from "./generationSettings";
import { readProposal } from "./reply";
import {
  draftRequest,
  reconcileRequest,
  researchRequest,
  revisionRequest,
  rewordingRequests,
  type Brief,
  type ReflectionRequest,
} from "./request";

/** The most characters of one input, output or diagnostic: each time a request overflows, the next is tried. */
const FIELD_LENGTHS = [3000, 800, 200];
const FINDINGS_LENGTH = 4000;
/** A reflection that times out is skipped. This many in a row are an outage. */
const MOST_TIMEOUTS = 3;

/** Asks a chat model for new text. */
export class ModelProposer implements Proposer {
  private timeouts = 0;
  /** Whether the model gives a list when it is asked to reword. Unknown until it has been asked. */
  private rewords?: boolean;

  constructor(
    private readonly model: ChatModel,
    private brief: Brief,
    /** Whether a row or a variable fills a placeholder of this name. */
    private readonly isFilled: (name: string) => boolean,
    private readonly copiedRows: CopiedRows | undefined,
    private readonly search?: WebSearch,
  ) {}

  /** Even a small model can reword an input, and labelled examples are what a classifier learns most from. */
  get favouredKind(): EditKind | undefined {
    return this.brief.labels?.size ? "example" : undefined;
  }

  async research(
    seed: Components,
    known: Findings | undefined,
    context: CallContext,
  ): Promise<Findings | undefined> {
    const findings = known ?? (await this.search?.(researchRequest(this.brief, seed), context));
    this.brief = { ...this.brief, findings: findings && clip(findings.text, FINDINGS_LENGTH) };
    return findings;
  }

  async draft(component: string, lastRefusal: string | undefined, context: CallContext): Promise<Reflection> {
    const reflection = await this.ask([draftRequest(this.brief, component, lastRefusal)], "", context);
    return withText(reflection, (text) => `${text}\n`);
  }

  async revise(revision: Revision, context: CallContext): Promise<Reflection> {
    const parent = revision.parent[revision.component] ?? "";
    const { placeholders: kept = [], ranges } = this.brief.components?.[revision.component] ?? {};
    const placeholders = [
      ...new Set([...kept, ...placeholdersIn(parent, this.isFilled).map(({ written }) => written)]),
    ];
    const requests = FIELD_LENGTHS.map((length) =>
      revisionRequest(this.brief, revision, placeholders, length),
    );
    const reflection = (await this.reword(revision, context)) ?? (await this.ask(requests, parent, context));
    const { proposal } = reflection;
    if ("refusal" in proposal) return reflection;
    if (ranges) return withText(reflection, (text) => tidySettings(text, ranges));
    const shown = [
      ...revision.traces.map(({ row }) => row),
      ...rowsWith(proposal.alsoShown ?? [], this.brief.rows ?? []),
    ];
    const isPrompt = this.brief.kind === "prompt";
    const text = isPrompt ? proposal.text : asWholeScript(proposal.text, parent);
    const own = this.copiedRows?.withoutCopies(text, parent, shown, isPrompt) ?? { text };
    return "refusal" in own
      ? { ...reflection, proposal: own }
      : withText(reflection, () => spacedLike(parent, own.text));
  }

  async reconcile(one: string, other: string, context: CallContext): Promise<Reflection> {
    const request = reconcileRequest(this.brief, one, other);
    try {
      const reply = await this.model.complete([{ role: "user", content: request.text }], context);
      const proposal = readProposal(reply, request, one);
      return withText({ request: request.text, reply: reply.text, proposal }, (text) =>
        spacedLike(one, text),
      );
    } catch (error) {
      // Two whole texts may overflow a model that takes one, and the search can do without the merge.
      if (!(error instanceof RequestRefused || error instanceof TimedOut)) throw error;
      return { request: request.text, reply: "", proposal: { refusal: error.message } };
    }
  }

  /** Undefined where rewording doesn't suit the revision, or the model. */
  private async reword(revision: Revision, context: CallContext): Promise<Reflection | undefined> {
    const requests = this.rewords === false ? [] : rewordingRequests(this.brief, revision, FIELD_LENGTHS);
    if (requests.length === 0) return undefined;
    const reflection = await this.ask(requests, revision.parent[revision.component] ?? "", context);
    if ("text" in reflection.proposal) this.rewords = true;
    // A timeout leaves no reply, and says nothing of what the model can write.
    else if (reflection.reply !== "") this.rewords ??= false;
    return this.rewords === false ? undefined : reflection;
  }

  private async ask(
    longestFirst: ReflectionRequest[],
    parent: string,
    context: CallContext,
  ): Promise<Reflection> {
    let refusal = "";
    for (const request of longestFirst) {
      try {
        const reply = await this.model.complete([{ role: "user", content: request.text }], context);
        const proposal = readProposal(reply, request, parent, [...new Set(this.brief.labels?.values())]);
        this.timeouts = 0;
        return { request: request.text, reply: reply.text, proposal };
      } catch (error) {
        if (error instanceof TimedOut && ++this.timeouts < MOST_TIMEOUTS)
          return { request: request.text, reply: "", proposal: { refusal: error.message } };
        if (!(error instanceof RequestRefused)) throw error;
        refusal = error.message;
        if (!error.tooLong) break;
      }
    }
    throw new Problem("system", refusal, { action: "chooseModels" });
  }
}

function withText(reflection: Reflection, change: (text: string) => string): Reflection {
  const { proposal } = reflection;
  return "text" in proposal
    ? { ...reflection, proposal: { ...proposal, text: change(proposal.text) } }
    : reflection;
}

/** A proposal must drop into its parent's place, with the same white space around it. */
function spacedLike(parent: string, text: string): string {
  const leading = parent.slice(0, parent.length - parent.trimStart().length);
  return leading + text.trim() + parent.slice(parent.trimEnd().length);
}
