import { accessSync, constants, existsSync, fstatSync, mkdirSync, statSync, type BigIntStats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { followed, isInside } from "../paths";
import { messageOf, Problem } from "../problem";
import type { RunHeader } from "../runs/header";
import { JOURNAL_FILE } from "../runs/journal";
import { IGNORE_FILE, RUN_FILES } from "../runs/keepOutOfGit";
import { SETTINGS_FILE } from "../tasks/settings/settingsText";
import type { OptimizeFlags } from "./flags";
import { userSettingsPath } from "./userSettings";

/** Finds now, and not after the run is paid for, an output that can't be written or would overwrite something. */
export function checkOutputs(
  { output, report = [], json }: OptimizeFlags,
  header: RunHeader,
  runFolder: string,
): void {
  const inputs = [
    ...Object.values(header.targets).map(({ file }) => file),
    ...header.inputs,
    SETTINGS_FILE,
    userSettingsPath(process.env),
  ];
  const taken = new Map(
    inputs.map((file) => [identityOf(file), "is one of the run's own inputs, which are never edited"]),
  );
  if (json ?? output === undefined)
    taken.set(identityIn(fstatSync(process.stdout.fd, { bigint: true })), "is where standard output goes");

  const outputs = [["--output", output], ...report.map((file) => ["--report", file])];
  for (const [flag = "", file] of outputs) {
    if (file === undefined) continue;
    const refusal = (cause: string): Problem =>
      new Problem("input", `${flag} ${file} ${cause}. Name another file.`);
    if (existsSync(file) && statSync(file).isDirectory()) throw refusal("is a folder");
    const identity = identityOf(file);
    if (identity === undefined) continue;
    const clash = isStoredData(file, runFolder) ? "belongs to a saved run" : taken.get(identity);
    if (clash) throw refusal(clash);
    taken.set(identity, `is also given to ${flag}`);
    try {
      // A file is replaced by a new one beside it, so its folder must be writable too.
      const folder = dirname(followed(resolve(file)));
      mkdirSync(folder, { recursive: true });
      for (const path of existsSync(file) ? [folder, file] : [folder]) accessSync(path, constants.W_OK);
    } catch (error) {
      throw refusal(`can't be written: ${messageOf(error)}`);
    }
  }
}

/** The same for every name of one file. Undefined for a pipe or a device, which any number may write to. */
function identityOf(file: string): string | undefined {
  return existsSync(file) ? identityIn(statSync(file, { bigint: true })) : followed(resolve(file));
}

function identityIn(stats: BigIntStats): string | undefined {
  return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
}

/** The new run's own files are not there yet, so they are known by their places. */
function isStoredData(file: string, runFolder: string): boolean {
  const path = followed(resolve(file));
  const [folder, own] = [dirname(path), followed(resolve(runFolder))];
  const isOfRun = folder === own || existsSync(join(folder, JOURNAL_FILE));
  return (
    (isOfRun && [...RUN_FILES, IGNORE_FILE].includes(basename(path))) ||
    isInside(path, own) ||
    isInside(resolve(".gepa", "splits"), path) ||
    path === followed(resolve(".gepa", ".gitignore"))
  );
}
