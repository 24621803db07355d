import { clip } from "../text/clip";
import { digest, mostTelling } from "../text/digest";
import type { Step } from "./events";

/** With less of its input and output than this, a step says too little. */
const LEAST_STEP_LENGTH = 400;
const HEADING_LENGTH = 60;

/**
 * A long trace within about this many characters. Its steps are shortened, and then the least telling are left out.
 * @param component the prompt whose steps are kept before others
 */
export function reducedSteps(steps: readonly Step[], room: number, component?: string): Step[] {
  const lengthOf = ({ input, output, error = "" }: Step): number =>
    input.length + output.length + error.length + HEADING_LENGTH;
  const each = Math.max(LEAST_STEP_LENGTH, evenShare(steps.map(lengthOf), room) - 2 * HEADING_LENGTH);
  const shortened = steps.map((step) => (lengthOf(step) <= each ? step : shortenedTo(step, each)));
  const parts = shortened.map((step) => ({
    text: [titleOf(step), step.error, step.input, step.output].filter(Boolean).join("\n"),
    length: lengthOf(step),
    weight: step.error !== undefined ? 2 : Number(step.components?.includes(component ?? "") ?? false),
  }));
  return mostTelling(parts, Math.max(room, parts[0]?.length ?? 0)).flatMap((at) => shortened[at] ?? []);
}

/** Steps as models and terminals show them. Their numbers show where some are left out. */
export function stepsText(steps: readonly Step[]): string {
  return steps
    .map((step) => [titleOf(step), ...partsOf(step).map(([name, text]) => `${name}: ${text}`)].join("\n"))
    .join("\n\n");
}

export function titleOf({ number, name, components = [] }: Step): string {
  const about = [...new Set([...components, ...(name === undefined ? [] : [name])])];
  return about.length > 0 ? `step ${number} (${about.join(", ")})` : `step ${number}`;
}

export function partsOf({ input, output, error = "" }: Step): [name: string, text: string][] {
  return Object.entries({ input, output, error }).filter(([, text]) => text !== "");
}

/** The most that any one may take, if those that need less leave the rest to the others. */
function evenShare(lengths: readonly number[], room: number): number {
  for (const [at, length] of lengths.toSorted((one, other) => one - other).entries()) {
    const share = Math.floor(room / (lengths.length - at));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}

function shortenedTo(step: Step, length: number): Step {
  const { input, output, error } = step;
  const share = evenShare([input.length, output.length, error?.length ?? 0], length);
  return {
    ...step,
    input: digest(input, share),
    output: digest(output, share),
    ...(error !== undefined && { error: clip(error, share) }),
  };
}
