import { labelOfProgram, programsIn, type Program } from "../../datasets/codeCheck";
import { CodeRunner } from "../../evaluators/checks/code/codeRunner";
import { hashOf } from "../../hash";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import { clip } from "../../text/clip";
import { isRecord } from "../../text/json";
import type { Surroundings } from "../surroundings";
import type { Requests } from "./requests";
import { TIMEOUT_SECONDS } from "./taskCommands";

/** A dialog has room for no more. */
const SHOWN = { programs: 8, characters: 300 };

/** The code that the rows' assertions hold or name, once it is approved and loads. Undefined if they have none. */
export async function approvedCodeIn(
  rows: readonly Row[],
  without: readonly string[] | undefined,
  { folder, env, approve }: Surroundings,
): Promise<{ runner: CodeRunner; files: string[] } | undefined> {
  const { judges, transforms } = programsIn(rows, without);
  const all = [...judges, ...transforms];
  if (all.length === 0) return undefined;
  if (!approve)
    throw new Problem(
      "input",
      `The rows hold code, which would run with your permissions:\n${subjectOf(all)}\nTo run it, give --allow-code. To score without an assertion, give --without-assertion.`,
    );
  await approve({ kind: "code", subject: subjectOf(all) });
  const runner = new CodeRunner({ folder, env, timeoutSeconds: TIMEOUT_SECONDS });
  await runner.check(judges, transforms);
  return { runner, files: [...new Set(all.flatMap((program) => ("file" in program ? program.file : [])))] };
}

/** What an assertion's code is told of the request. */
export function sentFor(
  requests: Requests,
  components: Components,
  row: Row,
): { prompt: string; isStructured: boolean } {
  const { messages, options } = requests.for(components, row);
  const format = options.sampling?.response_format;
  return {
    prompt: requests.textFor?.(components, row) ?? messages.map(({ content }) => content).join("\n\n"),
    isStructured: isRecord(format) && format.type === "json_schema",
  };
}

/** It changes whenever any of them does, shown or not. */
function subjectOf(programs: readonly Program[]): string {
  const lines = [...new Set(programs.map((one) => `${one.language}: ${labelOfProgram(one)}`))].sort();
  const whole = lines.join("\n");
  const shown = lines
    .slice(0, SHOWN.programs)
    .map((line) => clip(line, SHOWN.characters))
    .join("\n");
  return shown === whole
    ? whole
    : `${shown}\nThis is only a part of ${lines.length} in all (${hashOf(whole)}). Read the rest in the tests.`;
}
