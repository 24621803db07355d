import { anchorAt, type Span } from "./anchor";
import { isMarkdown } from "./fileKinds";
import { bodyStartOf } from "./formats";
import { nameOf } from "./names";
import type { Outline } from "./outline";
import type { Target } from "./target";
import type { TargetFile } from "./targetFile";

/** Ranges to start from. The settings keep them, where the user can change them. */
const USUAL_RANGES: Record<string, [number, number]> = {
  temperature: [0, 1],
  top_p: [0.1, 1],
  frequency_penalty: [0, 2],
  presence_penalty: [0, 2],
};

/** The selection as it is, or the whole file if that is what it holds, or nothing. */
export function selectionTarget(file: string, source: string, span: Span | undefined): Target {
  const selected = span && source.slice(span.start, span.end).trim();
  return span && selected && selected !== source.trim() ? { file, anchor: anchorAt(source, span) } : { file };
}

/** The generation settings on the cursor's line with those beside them, or the JSON Schema that the file is. */
export function otherComponentAt(reader: TargetFile, source: string, offset: number): Target | undefined {
  const { file } = reader;
  // Many headers are not strict YAML, which is no concern of the text below.
  if (isMarkdown(file) && offset >= bodyStartOf(source)) return undefined;
  return reader.inOutline(source, "", (outline, names) => {
    const isSchema =
      /\.jsonc?$/i.test(file) && ["type", "properties"].every((key) => names.entries(key).length > 0);
    return settingsAt(outline, file, source, offset) ?? (isSchema ? { file, outputSchema: true } : undefined);
  });
}

function settingsAt({ entries }: Outline, file: string, source: string, offset: number): Target | undefined {
  const settings = entries.filter(
    ({ path, start, end }) =>
      Object.hasOwn(USUAL_RANGES, path.at(-1) ?? "") && /^[\d.]+$/.test(source.slice(start, end)),
  );
  const here = settings.find(
    ({ start, end }) =>
      offset <= end && /^\w*["']?\s*[:=]?\s*$/.test(source.slice(Math.min(offset, start), start)),
  );
  if (!here) return undefined;
  const parentOf = (entry: typeof here): string => nameOf({ ...entry, path: entry.path.slice(0, -1) });
  const ranges = settings
    .filter((entry) => parentOf(entry) === parentOf(here))
    .map(({ path, start, end }): [string, [number, number]] => {
      const [key = "", value] = [path.at(-1), Number(source.slice(start, end))];
      const [lowest, highest] = USUAL_RANGES[key] ?? [0, 1];
      return [key, [Math.min(lowest, value), Math.max(highest, value)]];
    });
  return { file, name: parentOf(here) || undefined, ranges: Object.fromEntries(ranges) };
}
