import { targetOnLine } from "../../targets/promptsIn";
import type { Target } from "../../targets/target";
import { TargetFile } from "../../targets/targetFile";

/**
 * `FILE:LINE` becomes the name or the marks of the string on that line, so that a saved run outlives the line.
 * Any other target stays as it is.
 * @param read gives a file's text, with `\n` for every line ending
 */
export async function withoutLine(target: Target, read: (file: string) => Promise<string>): Promise<Target> {
  const [, file, line] = /^(.+\.\w+):(\d+)$/.exec(target.file) ?? [];
  if (file === undefined) return target;
  return { ...target, ...targetOnLine(await TargetFile.open(file), await read(file), Number(line)) };
}
