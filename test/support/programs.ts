import which from "which";
import { installFromConda, programIn } from "../../scripts/tools/conda";

const PACKAGES = {
  python3: "python=3.12",
  go: "go-nocgo",
  java: "openjdk=21",
  rustc: "rust",
  ruby: "ruby",
  php: "php",
  kotlinc: "kotlin",
  actionlint: "actionlint",
};

export const PROGRAMS = Object.keys(PACKAGES) as (keyof typeof PACKAGES)[];

/** The one on the path, or else conda-forge's. */
export async function findProgram(name: keyof typeof PACKAGES): Promise<string> {
  const onPath = await which(name, { nothrow: true });
  if (onPath !== null) return onPath;
  const wanted = { name, spec: PACKAGES[name], downloadSize: "up to 300 MB", alternative: `install ${name}` };
  return programIn(await installFromConda(wanted), name);
}
