import type { RunEvent } from "../engine/events";
import { validationMean } from "../engine/ranking";
import type { RunState } from "../engine/state";
import { counted, isPercentScale, scoreText } from "./figures";
import { usageText } from "./summary";

/** A line for each event worth telling as it happens. */
export function progressLine(event: RunEvent, state: RunState): string | undefined {
  switch (event.type) {
    case "warned":
      return `Warning: ${event.message}`;
    case "proposed":
      return event.iteration === 0 ? "Scoring the seed." : undefined;
    case "admitted": {
      const candidate = state.candidates.find(({ id }) => id === event.candidateId);
      const score = scoreText(candidate && validationMean(state, candidate), isPercentScale(state));
      const rows =
        state.setup?.mode === "single-task" ? "" : ` on ${counted(state.validationRowIds.length, "row")}`;
      return `${candidate === state.candidates[0] ? "The seed" : event.candidateId} scores ${score}${rows}.`;
    }
    case "iterationEnded":
      return `Iteration ${event.iteration}: ${event.result}. ${event.reason} [${usageText(state)}]`;
    default:
      return undefined;
  }
}
