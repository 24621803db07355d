interface Tally {
  passed: number;
  failed: number;
}

const total = (printed: string, pattern: RegExp): number =>
  [...printed.matchAll(pattern)].reduce((sum, [, count = "1"]) => sum + Number(count), 0);

/** Each gives no tests at all for the output of another runner. */
const RUNNERS: ((printed: string) => Tally)[] = [
  // Python's unittest
  (printed) => {
    const outcome = /^(?:OK|FAILED)\b.*/m.exec(printed)?.[0] ?? "";
    const failed = total(outcome, /(?:\(|, )(?:failures|errors)=(\d+)/g);
    const ran = total(printed, /^Ran (\d+) tests? in /gm);
    return { passed: Math.max(0, ran - failed - total(outcome, /skipped=(\d+)/g)), failed };
  },
  // node --test
  (printed) => ({
    passed: total(printed, /^[#ℹ] pass (\d+)$/gm),
    failed: total(printed, /^[#ℹ] fail (\d+)$/gm),
  }),
  // mocha
  (printed) => ({
    passed: total(printed, /^\s*(\d+) passing\b/gm),
    failed: total(printed, /^\s*(\d+) failing$/gm),
  }),
  // pytest, Jest, Vitest and cargo. The first two of them count files on other lines.
  (printed) => {
    const lines =
      printed.match(/^(?:\s*Tests:?\s|test result:|[= ]*\d+ \w+.* in [\d.]+s).*/gm)?.join("\n") ?? "";
    return { passed: total(lines, /(\d+) passed/g), failed: total(lines, /(\d+) (?:failed|errors?)\b/g) };
  },
  // go test -v
  (printed) => ({ passed: total(printed, /^--- PASS: /gm), failed: total(printed, /^--- FAIL: /gm) }),
];

/** The share of tests that passed, if this is a test runner's output. */
export function shareOfTestsPassed(printed: string, exitCode: number): number | undefined {
  const tally = RUNNERS.map((read) => read(printed)).find(({ passed, failed }) => passed + failed > 0);
  // Where all goes well, go test counts nothing.
  if (!tally) return exitCode === 0 && /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/m.test(printed) ? 1 : undefined;
  return tally.passed / (tally.passed + Math.max(tally.failed, exitCode === 0 ? 0 : 1));
}
