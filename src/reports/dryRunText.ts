import { textOfTurn } from "../datasets/conversation";
import type { DryRun, Exchange } from "../tasks/evaluate/dryRun";
import { counted, dollars } from "../text/figures";
import { indented, placeOf, rowText } from "./evaluationText";
import { durationText } from "./figures";

export function dryRunText(run: DryRun): string {
  const { rows, reflection, warnings } = run;
  const parts = [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...rows.flatMap(({ row, outcome, exchanges, ...sample }) => [
      `=== ${placeOf(row)} (${sampleText(sample)}) ===`,
      ...exchanges.map(exchangeText),
      `Result\n${indented(rowText({ row, outcomes: [outcome] }))}`,
    ]),
    `=== One reflection on these (${sampleText(reflection)}) ===`,
    ...reflection.exchanges.map(exchangeText),
    "=== A whole run ===",
    forecastText(run),
  ];
  return parts.join("\n\n");
}

export function forecastText({ forecast: { likely, greatest }, rows }: DryRun): string {
  const text = ({ calls, reflections, ...sample }: DryRun["forecast"]["likely"]): string =>
    `${sampleText(sample)}, for ${counted(calls, "evaluator call")} and ${counted(reflections, "reflection")}`;
  const failed = rows.filter(({ outcome }) => outcome.status === "failed").length;
  return [
    ...(failed > 0 ? [`${failed} of these ${rows.length} calls failed. Mend that before a run.`] : []),
    `Likely: ${text(likely)}.`,
    `Greatest: ${text(greatest)}.`,
    "Both are estimates from the calls above. Only a cost limit is a promise.",
  ].join("\n");
}

function sampleText({ cost, seconds }: Pick<DryRun["reflection"], "cost" | "seconds">): string {
  return `${cost === null ? "cost unknown" : dollars(cost)}, ${durationText(seconds)}`;
}

function exchangeText({ role, model, messages, options = {}, reply }: Exchange): string {
  const sent = Object.entries<unknown>({ ...options.sampling, ...options, sampling: undefined });
  return [
    ...messages.map(
      (message) => `To the ${role} model (${model}), as ${message.role}\n${indented(textOfTurn(message))}`,
    ),
    ...sent.flatMap(([name, value]) =>
      value === undefined ? [] : `With ${name}\n${indented(JSON.stringify(value))}`,
    ),
    `Its reply\n${indented(reply)}`,
  ].join("\n");
}
