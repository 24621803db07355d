import type { RunEvent } from "../record/events";
import { rowsRunBy, standardErrorOf } from "../record/measured";
import type { RunState } from "../record/state";
import { counted } from "../text/figures";
import { candidateScoreText, scaleOf, sizeText } from "./scores";
import { activityText, testingText, usageText } from "./summary";

/** A line for each event worth telling as it happens. */
export function progressLine(event: RunEvent, state: RunState): string | undefined {
  const scoreOf = (id: string): string => {
    const candidate = state.candidates.find((one) => one.id === id);
    if (!candidate) return "";
    const rows = state.validationRowIds.length;
    const isOfSample = state.setup?.mode === "generalize" && rowsRunBy(state, candidate) === rows;
    const [score, error] = [candidateScoreText(state, candidate), standardErrorOf(state, candidate)];
    if (!isOfSample) return score;
    const errorText = error ? ` (standard error ${sizeText(error, scaleOf(state.setup))})` : "";
    return `${score} on ${counted(rows, "row")}${errorText}`;
  };
  if (state.setup?.comparison && !["warned", "resumed"].includes(event.type))
    return event.type === "planned" || event.type === "testStarted" ? `${activityText(state)}.` : undefined;
  switch (event.type) {
    case "started":
      return event.setup.sealedRows > 0
        ? `Sealed for the verdict: ${counted(event.setup.sealedRows, "row")}.`
        : undefined;
    case "underpowered":
    case "warned":
      return `Warning: ${event.message}`;
    case "resumed":
      return `Resuming, after ${usageText(state)}.`;
    case "researched":
      return ["Web research used these sources:", ...event.findings.sources.map(({ url }) => url)].join(
        "\n  ",
      );
    case "proposed":
      if (event.candidate.origin === "examples")
        return `Trying ${event.candidate.id}, which is ${event.candidate.parents.join()} with rows as examples.`;
      return event.candidate.origin === "seed" ? "Scoring the seed." : undefined;
    case "admitted":
      return event.candidateId === state.candidates[0]?.id
        ? `The seed scores ${scoreOf(event.candidateId)}.`
        : undefined;
    case "led":
      return `${event.candidateId} leads, with ${scoreOf(event.candidateId)}.`;
    case "refused":
      // With one component, the end of the iteration says the same.
      return Object.keys(state.candidates[0]?.components ?? {}).length > 1
        ? `Iteration ${event.iteration}: "${event.component}" stays as it is. ${event.reason}`
        : undefined;
    case "iterationEnded":
      return `Iteration ${event.iteration}: ${event.result}. ${event.reason} [${usageText(state)}]`;
    case "testStarted":
      return `${testingText(state, state.leaderId ?? "", "the seed", "the sealed rows")} (${counted(2 * event.pairs, "call")}).`;
    default:
      return undefined;
  }
}
