import type { Components, Outcome, Step } from "../../record/events";
import { reducedSteps } from "../../record/steps";
import type { Taken, TakenStep } from "../scorer";

/** The most that a run keeps of one call's steps. */
const KEPT_OF_STEPS = 60_000;
/** A shorter piece of a prompt may stand in a request by chance. */
const TELLING_LENGTH = 12;
/** Line ends, and whatever a template or a format string may fill or escape. */
const BETWEEN_PIECES = /\n|[$#]?\{+[^{}\n]*\}+|[{}]|\$\w+|%(?:\(\w+\))?[-.\d]*[sdfv%]/;

/** Finds the prompts in a program's steps. */
export class Tracer {
  /** @param untraceable the components that are not sent as they are written, such as code or settings */
  constructor(private readonly untraceable: readonly string[] = []) {}

  /** In each step a prompt gives way to its name, so that no critic reads it and no journal repeats it. */
  read({ steps: taken, recordedSteps }: Taken, components: Components): Pick<Outcome, "steps" | "sent"> {
    const traceable = Object.entries(components).filter(([name]) => !this.untraceable.includes(name));
    const prompts = traceable.map(([name, text]) => {
      const pieces = piecesOf(text);
      const others = traceable.flatMap(([other, theirs]) => (other === name ? [] : theirs));
      return { name, text: text.trim(), pieces, marks: marksAmong(pieces, others) };
    });
    // One prompt may be a part of another.
    prompts.sort((one, other) => other.text.length - one.text.length);

    const marked = (all: readonly TakenStep[]): Step[] => {
      const steps: Step[] = [];
      for (const { continues, ...step } of all) {
        const found = prompts.filter(({ marks }) => marks.some((mark) => step.input.includes(mark)));
        const own = new Set([
          ...(steps[continues ?? -1]?.components ?? []),
          ...found.map(({ name }) => name),
          ...Object.keys(components).filter((name) => name === step.name),
        ]);
        const input = found.reduce(withoutPrompt, step.input);
        steps.push({
          ...step,
          number: steps.length + 1,
          input,
          ...(own.size > 0 && { components: [...own] }),
        });
      }
      return steps;
    };
    const steps = marked(taken);
    const all = recordedSteps && recordedSteps !== taken ? [...steps, ...marked(recordedSteps)] : steps;
    const seen = new Set(all.flatMap((step) => step.components ?? []));
    const cannotTell = (name: string): boolean =>
      !prompts.some((one) => one.name === name && one.marks.length > 0);
    return {
      steps: reducedSteps(steps, KEPT_OF_STEPS),
      // A program's own steps that show none of the prompts say nothing of which were sent.
      ...((seen.size > 0 || recordedSteps) && {
        sent: Object.keys(components).filter((name) => seen.has(name) || cannotTell(name)),
      }),
    };
  }
}

/** The parts of a prompt that reach the model as they are written. */
function piecesOf(text: string): string[] {
  return text.split(BETWEEN_PIECES).flatMap((piece) => piece.trim() || []);
}

/** The pieces by which a prompt is known: those that no other prompt has, if there are any. */
function marksAmong(pieces: readonly string[], others: readonly string[]): string[] {
  const longest = pieces.reduce((most, { length }) => Math.max(most, length), 0);
  const telling = pieces.filter(({ length }) => length >= Math.min(TELLING_LENGTH, longest));
  const own = telling.filter((piece) => !others.some((other) => other.includes(piece)));
  return own.length > 0 ? own : telling;
}

/** What filled its placeholders stays, since that is what the step was given. */
function withoutPrompt(
  input: string,
  { name, text, pieces }: { name: string; text: string; pieces: string[] },
): string {
  const label = `(the prompt "${name}")`;
  if (input.includes(text)) return input.replaceAll(text, () => label);
  let [shown, reached] = ["", 0];
  for (const piece of pieces) {
    const at = input.indexOf(piece, reached);
    const between = input.slice(reached, at);
    const follows = reached > 0 && between.trim() === "";
    if (at < 0 || (!follows && piece.length < TELLING_LENGTH)) continue;
    if (!follows) shown += between + (reached === 0 ? label : "(…)");
    reached = at + piece.length;
  }
  return shown + input.slice(reached);
}
