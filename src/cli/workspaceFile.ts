import { readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import { Problem } from "../problem";

const workspaceSchema = z.object({
  folders: z.array(z.looseObject({ path: z.string().optional() })),
  settings: z.record(z.string(), z.unknown()),
});

/**
 * The settings of the multi-root workspace that a folder is part of: those of the nearest `.code-workspace` file, in
 * it or above it, that lists the folder and has settings of ours. `GEPA_WORKSPACE_FILE` names one elsewhere.
 */
export async function workspaceSettingsFor(
  folder: string,
  env: NodeJS.ProcessEnv,
  read: (file: string) => Promise<unknown>,
): Promise<Record<string, unknown>> {
  if (env.GEPA_WORKSPACE_FILE) {
    const named = workspaceSchema.safeParse(await read(resolve(folder, env.GEPA_WORKSPACE_FILE))).data;
    if (named) return named.settings;
    throw new Problem(
      "input",
      `GEPA_WORKSPACE_FILE: ${env.GEPA_WORKSPACE_FILE} is no workspace file with settings.`,
    );
  }
  for (let above = folder; ; above = dirname(above)) {
    const found = new Map<string, Record<string, unknown>>();
    for (const file of workspaceFilesIn(above, folder)) {
      // One further up may well be another project's, whose faults must not stop this one.
      const text = await (above === folder ? read(file) : read(file).catch(() => undefined));
      const { folders = [], settings = {} } = workspaceSchema.safeParse(text).data ?? {};
      const listsIt = folders.some(
        ({ path }) => path !== undefined && relative(resolve(above, path), folder) === "",
      );
      if (listsIt && Object.keys(settings).some((key) => key.startsWith("gepa."))) found.set(file, settings);
    }
    if (found.size > 1)
      throw new Problem(
        "input",
        `${[...found.keys()].join(" and ")} each have settings for this folder. Name one in GEPA_WORKSPACE_FILE.`,
      );
    const [settings] = found.values();
    if (settings || above === dirname(above)) return settings ?? {};
  }
}

/** Settings name commands, so a file counts only if it has the folder's owner. Anyone can write to a folder like /tmp. */
function workspaceFilesIn(above: string, folder: string): string[] {
  try {
    const { uid } = statSync(folder);
    return readdirSync(above)
      .filter((name) => name.endsWith(".code-workspace"))
      .map((name) => join(above, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.uid === uid);
  } catch {
    // A folder above may be one that can be passed through, and not listed.
    return [];
  }
}
