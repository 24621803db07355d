// `npm run bench [-- TABLE... --runs N --first-seed N --worlds NAME...]`. No real model is called.
import { Argument, Command, Option } from "commander";
import { strategies, time } from "./arena/tables";
import { WORLDS } from "./arena/worlds";
import { activation } from "./activation";
import { calibration, power } from "./calibration";
import { engineSpeed } from "./engineSpeed";
import { everyWrite } from "./everyWrite";
import { faults } from "./faults";
import { luck } from "./luck";
import { nights } from "./nights";
import { oversize } from "./oversize";
import { panelSpeed } from "./panelSpeed";
import { promptSpeed } from "./promptSpeed";
import { rowSpeed } from "./rowSpeed";
import { scale } from "./scale";
import { targetSpeed } from "./targetSpeed";

const TABLES = {
  strategies,
  time,
  calibration,
  power,
  luck,
  nights,
  faults,
  writes: everyWrite,
  scale,
  engine: engineSpeed,
  targets: targetSpeed,
  prompts: promptSpeed,
  rows: rowSpeed,
  oversize,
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
    `\n${name}${["targets", "prompts", "rows", "oversize", "activation"].includes(name) ? "" : " (simulated)"}`,
  );
  console.table(await TABLES[name](program.opts()));
}
