import type { RunState } from "../record/state";
import type { RunHeader, Version } from "../runs/header";
import { shellWord } from "../shellWord";
import { clip } from "../text/clip";
import { counted } from "../text/figures";
import { paragraphs } from "../text/quote";
import type { Fields } from "./details";
import { fenced, plain, table } from "./markdownText";
import type { Comparison } from "./panel/comparison";
import { sideBySide } from "./sideBySide";
import { seedAndLeader, sliceSentence, worseSlices } from "./slices";

// The parts of a report by which its reader can check the claim.

const MOST_SLICES = 10;
const CELL_CHARACTERS = 300;
/** What a pull request's body has left beside the diff. */
const MOST_ROW_CHARACTERS = 12_000;

export function figuresPart(state: RunState): string | undefined {
  const both = sideBySide(state);
  return (
    both &&
    table([
      ["", ...both.names, "change"],
      ...both.lines.map(({ name, figures, change }) => [name, ...figures, change]),
    ])
  );
}

export function slicesPart(state: RunState, showsValues: boolean): string | undefined {
  // In a move, no search row was run on the old model.
  if (!seedAndLeader(state) || state.rows.length < 2 || state.setup?.move) return undefined;
  const slices = worseSlices(state);
  if (slices.length === 0) return "No slice of the search rows got worse by more than one row.";
  const lines = slices
    .slice(0, MOST_SLICES)
    .map((slice) => `- ${plain(sliceSentence(state, slice, showsValues))}`);
  const rest = slices.length - lines.length;
  return paragraphs("### Slices that got worse", lines.join("\n"), rest > 0 && `And ${rest} more.`);
}

/** Holds the text of rows, so it is given only on request. */
export function rowsPart({ rows, total }: Comparison): string | undefined {
  const [first] = rows;
  if (!first) return undefined;
  const cell = (fields: Fields): string =>
    fields.map(([name, text]) => `${name}: ${clip(text, CELL_CHARACTERS)}`).join("; ");
  const outputOf = (fields: Fields): string =>
    cell(fields.filter(([name]) => /^(output|score|failed)$/.test(name)));
  let room = MOST_ROW_CHARACTERS;
  const lines = rows
    .map(({ place = "", fields, sides }) => [
      `${sides[1]?.isBetter ? "Fixed" : "Broken"}: ${place}`,
      cell(fields),
      ...sides.map((side) => outputOf(side.fields)),
    ])
    .filter((cells) => (room -= plain(cells.join(" | ")).length) >= 0);
  return paragraphs(
    "### Fixed and broken search rows",
    table([["", "row", ...first.sides.map(({ name }) => name)], ...lines]),
    total > lines.length && `${counted(total - lines.length, "more row")} changed.`,
  );
}

export function commitFact({ commit }: RunHeader): string | undefined {
  return (
    commit &&
    `Commit: ${commit.hash}${commit.isEdited ? ", with edits to the prompt's files that it doesn't have" : ""}`
  );
}

export function repeatPart({ task, flags, comparison, randomSeed, aim }: RunHeader): string | undefined {
  const given = flags ?? (task === undefined ? undefined : ["--task", task]);
  const against = comparison && againstWords(comparison.against);
  if (!given || (comparison && !against)) return undefined;
  const words = comparison
    ? [
        ...["compare", ...given, ...(against ?? [])],
        ...(comparison.model === undefined ? [] : ["--against-model", comparison.model]),
        ...(comparison.confirms ? ["--confirm"] : []),
      ]
    : [
        ...["optimize", ...given],
        ...(aim?.goal === undefined ? [] : ["--goal", aim.goal]),
        ...(aim?.newModel === undefined ? [] : ["--new-model", aim.newModel]),
        ...["--random-seed", String(randomSeed)],
      ];
  return paragraphs("To repeat it:", fenced(`gepa ${words.map((word) => shellWord(word)).join(" ")}`, "sh"));
}

/** Undefined for unsaved edits, which no command line has. */
function againstWords(version: Version): string[] | undefined {
  switch (version.kind) {
    case "saved":
      return undefined;
    case "same":
      return [];
    case "none":
      return ["--against", "none"];
    case "revision":
      return ["--against", version.commit ?? version.revision];
    case "file":
      return ["--against", version.file];
    case "run":
      return ["--against", [version.folder, version.candidate].filter(Boolean).join("#")];
  }
}
