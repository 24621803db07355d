// `npm run bench [-- TABLE... --runs N --first-seed N --worlds NAME...]`. No real model is called.
import { Argument, Command, Option } from "commander";
import { strategies, time } from "./arena/tables";
import { WORLDS } from "./arena/worlds";
import { activation } from "./activation";
import { calibration, power } from "./calibration";
import { comparisons } from "./comparisons";
import { engineSpeed } from "./engineSpeed";
import { everyWrite } from "./everyWrite";
import { faults } from "./faults";
import { luck } from "./luck";
import { margins, metrics } from "./metrics";
import { nights } from "./nights";
import { oversize } from "./oversize";
import { panelSpeed } from "./panelSpeed";
import { promptSpeed } from "./promptSpeed";
import { reviewSpeed } from "./reviewSpeed";
import { rowSpeed } from "./rowSpeed";
import { scale } from "./scale";
import { targetSpeed } from "./targetSpeed";
import { workspaceReset } from "./workspaceReset";

const TABLES = {
  strategies,
  time,
  calibration,
  power,
  metrics,
  margins,
  luck,
  nights,
  comparisons,
  faults,
  writes: everyWrite,
  scale,
  engine: engineSpeed,
  targets: targetSpeed,
  review: reviewSpeed,
  prompts: promptSpeed,
  rows: rowSpeed,
  oversize,
  reset: workspaceReset,
  panel: panelSpeed,
  activation,
};

const program = new Command("npm run bench --")
  .addArgument(new Argument("[table...]", "all by default").choices(Object.keys(TABLES)))
  .option("--runs <n>", "for each world", Number, 100)
  .option("--first-seed <n>", "of the worlds", Number, 1)
  .addOption(
    new Option("--worlds <name...>", "for strategies")
      .choices(Object.keys(WORLDS))
      .default(Object.keys(WORLDS), "all"),
  )
  .parse();

for (const name of program.args.length > 0 ? program.args : Object.keys(TABLES)) {
  console.log(
    `\n${name}${["targets", "prompts", "rows", "oversize", "reset", "activation"].includes(name) ? "" : " (simulated)"}`,
  );
  console.table(await TABLES[name](program.opts()));
}
