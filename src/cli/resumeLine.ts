import { shellWord } from "../shellWord";
import type { OptimizeFlags } from "./flags";

/** The command that goes on with a run, and ends as this one would have. */
export function resumeLine(runDir: string, flags: OptimizeFlags): string {
  if (process.argv[2] === "resume") return sameCommandLine();
  // A run keeps its task, and none of these.
  const { baseUrl, apiKeyEnv, output, report = [], stage, json, requireConfirmed, verbose } = flags;
  const words = [
    baseUrl !== undefined && ["--base-url", baseUrl],
    apiKeyEnv !== undefined && ["--api-key-env", apiKeyEnv],
    output !== undefined && ["--output", output],
    ...report.map((file) => ["--report", file]),
    stage !== undefined && [stage ? "--stage" : "--no-stage"],
    flags.withRows && ["--with-rows"],
    json && ["--json"],
    requireConfirmed && ["--require-confirmed"],
    verbose && ["--verbose"],
  ].flatMap((one) => (Array.isArray(one) ? one : []));
  return lineOf(["resume", runDir.replace(/^-/, "./-"), ...words]);
}

/** This very command, with these flags too. */
export function sameCommandLine(...flags: string[]): string {
  const words = process.argv.slice(2);
  return lineOf([...words, ...flags.filter((flag) => !words.includes(flag))]);
}

function lineOf(words: readonly string[]): string {
  return `Go on, in this folder, with: gepa ${words.map((word) => shellWord(word)).join(" ")}`;
}
