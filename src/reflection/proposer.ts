import type { CallContext, Proposal, Proposer, Reflection, Revision } from "../engine/ports";
import { RequestRefused, type ChatModel } from "../models/chatModel";
import { Problem } from "../problem";
import { placeholdersIn, type Placeholder } from "../text/placeholders";
import { readProposal } from "./reply";
import { draftRequest, revisionRequest, type Brief, type ReflectionRequest } from "./request";

/** The most characters of one input, output or diagnostic: each time a request overflows, the next is tried. */
const FIELD_LENGTHS = [3000, 800, 200];

/** Asks a chat model for new text. */
export class ModelProposer implements Proposer {
  constructor(
    private readonly model: ChatModel,
    private readonly brief: Brief,
    /** Whether a row or a variable fills a placeholder of this name. */
    private readonly isFilled: (name: string) => boolean,
  ) {}

  async draft(_component: string, context: CallContext): Promise<Reflection> {
    const reflection = await this.ask([draftRequest(this.brief)], "", context);
    const { proposal } = reflection;
    return "text" in proposal ? { ...reflection, proposal: { text: `${proposal.text}\n` } } : reflection;
  }

  async revise(revision: Revision, context: CallContext): Promise<Reflection> {
    const parent = revision.parent[revision.component] ?? "";
    const placeholders = [...new Set(placeholdersIn(parent, this.isFilled).map(({ written }) => written))];
    const requests = FIELD_LENGTHS.map((length) =>
      revisionRequest(this.brief, revision, placeholders, length),
    );
    const reflection = await this.ask(requests, parent, context);
    const { proposal } = reflection;
    return "text" in proposal
      ? { ...reflection, proposal: this.fittedTo(parent, proposal.text) }
      : reflection;
  }

  private async ask(
    longestFirst: ReflectionRequest[],
    parent: string,
    context: CallContext,
  ): Promise<Reflection> {
    let refusal = "";
    for (const { text, tag } of longestFirst) {
      try {
        const reply = await this.model.complete([{ role: "user", content: text }], context);
        return { request: text, reply: reply.text, proposal: readProposal(reply, tag, parent) };
      } catch (error) {
        if (!(error instanceof RequestRefused)) throw error;
        refusal = error.message;
        if (!error.tooLong) break;
      }
    }
    throw new Problem("system", refusal, { action: "chooseModels" });
  }

  /** A proposal must drop into its parent's place: the same placeholders, and the same white space around it. */
  private fittedTo(parent: string, text: string): Proposal {
    const [before, after] = [placeholdersIn(parent, this.isFilled), placeholdersIn(text, this.isFilled)];
    const lost = firstMissing(before, after);
    if (lost) return { refusal: `The proposal lost the placeholder ${lost}.` };
    const invented = firstMissing(after, before);
    if (invented) return { refusal: `The proposal invented the placeholder ${invented}.` };
    const leading = parent.slice(0, parent.length - parent.trimStart().length);
    return { text: leading + text.trim() + parent.slice(parent.trimEnd().length) };
  }
}

/** `{{ name }}` is the same as `{{name}}`, but `{name}` is not: the user's program fills only one of the two. */
function firstMissing(wanted: Placeholder[], present: Placeholder[]): string | undefined {
  const spelling = ({ written }: Placeholder): string => written.replaceAll(" ", "");
  const spellings = new Set(present.map(spelling));
  return wanted.find((placeholder) => !spellings.has(spelling(placeholder)))?.written;
}
