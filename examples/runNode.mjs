import { spawnSync } from "node:child_process";

const TIMEOUT_SECONDS = 5;

/** Runs a script in its own process, so that a candidate that crashes or hangs can't take the evaluator along. */
export function runNode(args, input) {
  const start = performance.now();
  const { stdout, stderr, status, signal, error } = spawnSync(process.execPath, args, {
    input,
    encoding: "utf8",
    timeout: TIMEOUT_SECONDS * 1000,
    killSignal: "SIGKILL",
  });
  const milliseconds = performance.now() - start;
  if (status === 0) return { stdout, milliseconds };
  if (error?.code === "ETIMEDOUT") return { failure: `It did not finish within ${TIMEOUT_SECONDS} seconds.` };

  // Node's own stack frames tell reflection nothing.
  const message = stderr?.replace(/^(\s+at .*node:.*|Node\.js v.*)$/gm, "").trim();
  return { failure: message?.slice(-2000) || error?.message || `It exited with ${status ?? signal}.` };
}
