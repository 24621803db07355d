import { digest } from "../../text/digest";
import { parsedJson } from "../../text/json";
import { failedCommand, KEPT_CHARACTERS, plain } from "../commandOutput";
import { Crashed, RowFailed, type Answer, type Graded, type Taken } from "../scorer";
import type { Ran } from "./programCaller";
import { printedCallsIn } from "./report";

/**
 * What a program made of a row, for others to score. Throws `RowFailed`.
 * @param printsOutput what it prints is its output, unless it reports one
 */
export function answerFrom(ran: Ran, printsOutput: boolean): Answer {
  const { stdout, stderr, failure, report, recorded } = ran;
  const taken = takenIn(ran);
  if (failure) throw new Crashed(failedCommand(failure, stdout, stderr).error, taken);
  if (report.fault) throw new RowFailed(`The program can't be scored. ${report.fault}`);
  if (!printsOutput && (report.output ?? report.toolCalls) === undefined)
    throw new Crashed(failedCommand(`The program's result has no "output".`, stdout, stderr).error, taken);

  const text = report.output ?? (printsOutput ? plain(stdout) : "");
  const logs = {
    stdout: printsOutput && report.output !== undefined ? plain(stdout) : "",
    stderr: plain(stderr),
  };
  const diagnostics = Object.fromEntries(
    Object.entries(logs).flatMap(([name, log]) => (log ? [[name, digest(log, KEPT_CHARACTERS)]] : [])),
  );
  const seenCalls = recorded?.toolCalls.length ? recorded.toolCalls : printedCallsIn(parsedJson(text));
  return { text, cutOff: false, diagnostics, taken, toolCalls: report.toolCalls, seenCalls };
}

/** A scoring program's outcome, with what it says that it did. */
export function withReport(outcome: Graded, ran: Ran): Graded {
  const [{ output, toolCalls = [] }, taken] = [ran.report, takenIn(ran)];
  const shown = [output ?? [], toolCalls.map((call) => `Calls ${call.name}(${call.arguments})`)].flat();
  return {
    ...outcome,
    ...(shown.length > 0 && { output: digest(shown.join("\n"), KEPT_CHARACTERS) }),
    ...(taken && { taken }),
  };
}

/** The program's own account is the fuller one, since it can name steps that call no model. */
function takenIn({ report, recorded }: Ran): Taken | undefined {
  const recordedSteps = recorded?.steps.length ? recorded.steps : undefined;
  const steps = report.steps?.length ? report.steps : recordedSteps;
  return steps && { steps, recordedSteps };
}
