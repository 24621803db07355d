interface Tally {
  passed: number;
  failed: number;
}

/** One line of a runner that prints tests inside tests. Neither mark is set on one that was skipped. */
interface Listed {
  depth: number;
  passed: boolean;
  failed: boolean;
}

const total = (printed: string, pattern: RegExp): number =>
  [...printed.matchAll(pattern)].reduce((sum, [, count = "1"]) => sum + Number(count), 0);

/** Each gives no tests at all for the output of another runner. */
const RUNNERS: ((printed: string) => Tally)[] = [unittest, nodeTest, mocha, countsOnOneLine, goTest];

/** The share of tests that passed, if this is a test runner's output. Subtests count in their test's place. */
export function shareOfTestsPassed(printed: string, exitCode: number): number | undefined {
  const tally = RUNNERS.map((read) => read(printed)).find(({ passed, failed }) => passed + failed > 0);
  // Where all goes well, go test counts nothing.
  if (!tally) return exitCode === 0 && /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/m.test(printed) ? 1 : undefined;
  return tally.passed / (tally.passed + Math.max(tally.failed, exitCode === 0 ? 0 : 1));
}

/** Its failures count subtests, and its total doesn't. `pythonSubtests.ts` has it print the rest. */
function unittest(printed: string): Tally {
  const outcome = printed.match(/^(?:OK|FAILED)(?: \(.*\))?$/gm)?.join("\n") ?? "";
  const failed = total(outcome, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
  const failedSubtests = Array.from(
    printed.matchAll(/^(?:FAIL|ERROR): (\S+ \(\S+\)) [[(]/gm),
    ([, test]) => test,
  );
  const failedTests = failed - failedSubtests.length + new Set(failedSubtests).size;
  const ran = total(printed, /^Ran (\d+) tests? in /gm);
  const passedTests = Math.max(0, ran - failedTests - total(outcome, /skipped=(\d+)/g));
  const passedWhole = total(printed, /^Subtests passed: \d+\. Tests that passed by theirs: (\d+)\./gm);
  return { passed: passedTests - passedWhole + total(printed, /^Subtests passed: (\d+)\./gm), failed };
}

function nodeTest(printed: string): Tally {
  const tally = {
    passed: total(printed, /^[#ℹ] pass (\d+)$/gm),
    failed: total(printed, /^[#ℹ] (?:fail|cancelled) (\d+)$/gm),
  };
  // After the summary, failures are listed once more.
  const listing = printed.slice(0, printed.search(/^[#ℹ] tests \d+$/m) + 1);
  const listed = Array.from(
    listing.matchAll(/^( *)(ok(?= \d)|not ok(?= \d)|[✔✖▶﹣⚠]) (.*)/gm),
    ([, indent = "", mark = "", rest = ""]) => {
      const counts = !/ # (?:SKIP|TODO)\b/.test(rest);
      return {
        depth: indent.length,
        passed: counts && /^ok|✔/.test(mark),
        failed: counts && /^not|✖/.test(mark),
      };
    },
  );
  const isOneRun = total(printed, /^[#ℹ] tests \d+$/gm) === 1;
  return isOneRun && listed.some(({ depth }) => depth > 0) ? innermostOf(listed) : tally;
}

function mocha(printed: string): Tally {
  return { passed: total(printed, /^\s*(\d+) passing\b/gm), failed: total(printed, /^\s*(\d+) failing$/gm) };
}

/** pytest, Jest, Vitest and cargo. Jest and Vitest count files on other lines. */
function countsOnOneLine(printed: string): Tally {
  const lines =
    printed.match(/^(?:\s*Tests:?\s|test result:|[= ]*\d+ \w+.* in [\d.]+s).*/gm)?.join("\n") ?? "";
  // pytest counts a test beside its failed subtests: as failed, or if it is a unittest, as passed.
  const idsAfter = (word: string): Set<string | undefined> =>
    new Set(Array.from(printed.matchAll(new RegExp(`^${word}.*? (\\S+\\.py::\\S+)`, "gm")), ([, id]) => id));
  const [parents, failures] = [[...idsAfter("SUBFAIL")], idsAfter("FAILED")];
  const failedParents = parents.filter((id) => failures.has(id)).length;
  return {
    passed: Math.max(0, total(lines, /(\d+) (?:subtests )?passed/g) - (parents.length - failedParents)),
    failed: Math.max(0, total(lines, /(\d+) (?:subtests )?(?:failed|errors?)\b/g) - failedParents),
  };
}

function goTest(printed: string): Tally {
  const listed = Array.from(printed.matchAll(/^( *)--- (PASS|FAIL|SKIP): /gm), ([, indent = "", mark]) => ({
    depth: indent.length,
    passed: mark === "PASS",
    failed: mark === "FAIL",
  }));
  return innermostOf(listed.reverse());
}

/** A test with subtests, which are listed before it, counts only if it failed where none of them did. */
function innermostOf(listed: readonly Listed[]): Tally {
  const tally = { passed: 0, failed: 0 };
  const open: Listed[] = [];
  for (const test of listed) {
    const inner = open.splice(open.findLastIndex(({ depth }) => depth <= test.depth) + 1);
    if (test.passed && inner.length === 0) tally.passed++;
    if (test.failed && !inner.some(({ failed }) => failed)) tally.failed++;
    open.push(test);
  }
  return tally;
}
