// CommonJS, because mocha takes a reporter only as the whole result of require().
import { writeFileSync } from "node:fs";
import Mocha from "mocha";

/** Mocha's usual output, and at the end its counts in the file that TEST_TALLY names. */
export = function TallyReporter(runner: Mocha.Runner, options: Mocha.MochaOptions) {
  const Shown = options.reporterOptions?.dots ? Mocha.reporters.Dot : Mocha.reporters.Spec;
  const { stats } = new Shown(runner, options);
  runner.once("end", () => {
    writeFileSync(process.env.TEST_TALLY!, JSON.stringify({ passed: stats.passes, failed: stats.failures }));
  });
};
