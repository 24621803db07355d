import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import which from "which";
import { CACHE } from "./paths";

export interface CondaPackage {
  readonly name: string;
  /** A conda match spec, such as `name=1.2.3`. */
  readonly spec: string;
  readonly downloadSize: string;
  /** What the user can install by hand when there is no conda tool. */
  readonly alternative: string;
}

/** Installs a package from conda-forge into the cache, once, and returns its prefix. */
export async function installFromConda(wanted: CondaPackage): Promise<string> {
  const prefix = join(CACHE, "conda", wanted.spec.replace(/[^\w.-]+/g, "-").replace(/-$/, ""));
  // Written last, so that an interrupted install is done again.
  const marker = join(prefix, ".installed");
  if (existsSync(marker)) return prefix;

  const tool = await findCondaTool();
  if (tool === undefined) {
    throw new Error(
      `Found no ${wanted.name}, and no micromamba, mamba or conda to install it with. ` +
        `Install one of those three, or ${wanted.alternative}.`,
    );
  }
  console.error(`Downloading ${wanted.spec} from conda-forge (${wanted.downloadSize}) into ${prefix}.`);
  await rm(prefix, { recursive: true, force: true });
  await mkdir(join(CACHE, "conda"), { recursive: true });
  await execa`${tool} create --quiet --yes --prefix ${prefix} --override-channels --channel conda-forge ${wanted.spec}`;
  await writeFile(marker, "");
  return prefix;
}

/** A program of such a package. On Windows they are not all in one folder, and their names have an ending. */
export function programIn(prefix: string, name: string): Promise<string> {
  const folders = ["bin", ".", "Library/bin", "Scripts"].map((folder) => join(prefix, folder));
  return which(name, { path: folders.join(delimiter) });
}

async function findCondaTool(): Promise<string | undefined> {
  const found = await Promise.all(
    ["micromamba", "mamba", "conda"].map((name) => which(name, { nothrow: true })),
  );
  return found.find((path) => path !== null);
}
