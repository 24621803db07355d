import type { KnownRow, Proposer, Revision, Suspicion } from "../engine/ports";
import type { CallContext, Reflection } from "../ledger/calls";
import { RequestRefused, TimedOut, type ChatModel, type WebSearch } from "../models/chatModel";
import { Problem } from "../problem";
import type { Components, Findings, Quote } from "../record/events";
import { clip } from "../text/clip";
import { placeholdersIn } from "../requests/placeholders";
import type { Brief } from "./brief";
import { privacyWarning, withExamples } from "./examples";
import { tidySettings } from "./guards/generationSettings";
import { blamedIn, blameRequest } from "./prompts/blame";
import { draftRequest, researchRequest } from "./prompts/firstText";
import { revisionRequest, type ReflectionRequest } from "./prompts/revision";
import { readProposal } from "./replies/proposal";

/** The most characters of one input, output or diagnostic: each time a request overflows, the next is tried. */
const FIELD_LENGTHS = [3000, 800, 200];
const FINDINGS_LENGTH = 4000;
/** A reflection that times out is skipped. This many in a row are an outage. */
const MOST_TIMEOUTS = 3;
const CUT_OFF_WARNING =
  "A reply of the reflection model was cut off, so it is now asked for short ones. To give it room, raise its maxOutputTokens.";

/** Asks a chat model for new text. */
export class ModelProposer implements Proposer {
  private timeouts = 0;
  /** A model's limit on a reply stays as it is, so the same request would be cut off again and again. */
  private wasCutOff = false;

  constructor(
    private readonly model: ChatModel,
    private brief: Brief,
    /** Whether a row or a variable fills a placeholder of this name. */
    private readonly isFilled: (name: string) => boolean,
    private readonly search?: WebSearch,
  ) {}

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
    return withText(
      reflection,
      (text) => this.brief.components?.[component]?.fitted?.(`${text}\n`) ?? `${text}\n`,
    );
  }

  async revise(revision: Revision, context: CallContext): Promise<Reflection> {
    const parent = revision.parent[revision.component] ?? "";
    const { placeholders: kept = [], ranges, fitted } = this.brief.components?.[revision.component] ?? {};
    const placeholders = [
      ...new Set([...kept, ...placeholdersIn(parent, this.isFilled).map(({ written }) => written)]),
    ];
    const requests = FIELD_LENGTHS.map((length) =>
      revisionRequest(this.brief, revision, placeholders, length, this.wasCutOff),
    );
    const reflection = await this.ask(requests, parent, context);
    if (ranges) return withText(reflection, (text) => tidySettings(text, ranges));
    return fitted ? withText(reflection, fitted) : reflection;
  }

  blame(suspicion: Suspicion): ((context: CallContext) => Promise<Reflection>) | undefined {
    if (!this.brief.runsProgram && !suspicion.failures.some(({ outcome }) => outcome.steps)) return undefined;
    return async (context) => {
      const texts = FIELD_LENGTHS.map((length) => blameRequest(this.brief, suspicion, length));
      const reflection = await this.ask(
        texts.map((text) => ({ text, tag: "fault", rows: [] })),
        "",
        context,
      );
      return { ...reflection, proposal: blamedIn(reflection.reply, suspicion.suspects) };
    };
  }

  withExamples(parent: Components, rows: readonly KnownRow[], most: number): Components | undefined {
    return withExamples(this.brief, parent, rows, most, this.isFilled);
  }

  warningOn(rows: readonly KnownRow[]): string | undefined {
    return privacyWarning(this.brief, rows);
  }

  quotesIn(components: Components): Quote[] {
    return this.brief.rowText?.quotesIn(components) ?? [];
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
        this.timeouts = 0;
        if (reply.cutOff && !this.wasCutOff) context.warn(CUT_OFF_WARNING);
        this.wasCutOff ||= reply.cutOff;
        return { request: request.text, reply: reply.text, proposal: readProposal(reply, request, parent) };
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
