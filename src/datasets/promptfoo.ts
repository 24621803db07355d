import { problemInFile } from "../problem";
import type { Json, Row } from "../record/row";
import { isRecord } from "../text/json";
import { assertionInCell, type Assertion } from "./assertions";
import { checksOf, DEFAULT_COLUMNS } from "./columns";
import { References } from "./references";
import type { Entry, Source } from "./source";
import { checkIn } from "./testChecks";

type Cells = Record<string, Json>;

const LINK = /^file:\/\//;
const DATA_FILE = /\.(?:json|ya?ml)$/i;
const TEXT_FILE = /\.(?:txt|md|j2|html?|csv|xml|json|ya?ml|sql)$/i;
const MOST_COMBINATIONS = 10_000;

export function isTest(value: Json): value is Cells {
  if (!isRecord(value)) return false;
  const { vars, assert } = value;
  return isRecord(vars) || isLink(vars) || (Array.isArray(assert) && assert.every(isRecord));
}

/** The tests of a configuration, from it and from the files that it names, each with what `defaultTest` adds. */
export async function testsOf(
  config: Cells,
  entryOf: (value: Json) => Entry,
  source: Source,
): Promise<Entry[]> {
  if (config.scenarios)
    throw problemInFile(source.file, undefined, "scenarios are not supported. List them as tests.");
  const references = new References(source, rootOf);
  const shared = await references.resolve(entryOf(config.defaultTest ?? {}), source);
  const defaults = cellsIn(await resolved(shared.value, shared.line, source));
  const entries: Entry[] = [];
  for (const written of [config.tests ?? []].flat()) {
    const { value, line } = await references.resolve(entryOf(written), source);
    for (const test of [value].flat()) {
      const elsewhere =
        typeof test === "string" ? /^(?!file:)\w+:\/\//.exec(test)?.input : cellsIn(test).path;
      if (typeof elsewhere === "string")
        throw problemInFile(
          source.file,
          line,
          `tests from ${elsewhere} are not supported. Save them as a file.`,
        );
      if (typeof test !== "string") entries.push({ value: test, line });
      else
        for (const linked of await source.linked(test.replace(LINK, ""), line))
          for (const entry of await linked.entries())
            entries.push({ file: linked.file, ...(await references.resolve(entry, linked)) });
    }
  }
  if (Object.keys(defaults).length === 0) return entries;

  const joined: Entry[] = [];
  for (const entry of entries) {
    const test = asTest(entry.value);
    const options = { ...cellsIn(defaults.options), ...cellsIn(test.options) };
    const vars = { ...cellsIn(defaults.vars), ...(await varsOf(test, entry, source)) };
    const assert = [options.disableDefaultAsserts ? [] : (defaults.assert ?? []), test.assert ?? []].flat();
    const metadata: Cells = defaults.metadata
      ? { metadata: { ...cellsIn(defaults.metadata), ...cellsIn(test.metadata) } }
      : {};
    joined.push({ ...entry, value: { ...defaults, ...test, options, vars, assert, ...metadata } });
  }
  return joined;
}

/** Turns promptfoo's tests into rows: their variables, and their assertions as `checks`. Other entries stay as they are. */
export async function asRows(entries: Entry[], source: Source): Promise<Entry[]> {
  const hasAssertions = (value: Json): boolean =>
    isRecord(value) && Object.keys(value).some((name) => name.startsWith("__expected"));
  if (!entries.some(({ value }) => isTest(value) || hasAssertions(value))) return entries;

  const rows: Entry[] = [];
  const references = new References(source, rootOf);
  for (const written of entries) {
    const entry = await references.resolve(written, source);
    const test = asTest(entry.value);
    const options = cellsIn(test.options);
    for (const name of ["prefix", "suffix"].filter((name) => options[name]))
      source.warn(1, `a test's ${name} is not added to the prompt.`);
    const assertions: Assertion[] = [];
    for (const assertion of [test.assert ?? []].flat(2).map(cellsIn))
      assertions.push({ ...assertion, value: await resolved(assertion.value, entry.line, source) });
    const transform = options.transform ?? options.postprocess;
    for (const vars of await combinationsOf(test, entry, source)) {
      const one = { ...entry, vars, transform, metadata: test.metadata, source };
      const checks = await Promise.all(assertions.map((assertion) => checkIn(one, assertion)));
      // A variable of the same name wins, and the variables come first, since a row is known by its first cell.
      rows.push({
        ...entry,
        value: {
          ...vars,
          ...answerIn(checks),
          ...vars,
          ...(checks.length > 0 && { checks: checks as Json[] }),
        },
      });
    }
  }
  return rows;
}

/** Each assertion that we can't run, with the first row that has it. */
export function unsupportedIn(rows: readonly Row[]): Map<string, Row> {
  const found = new Map<string, Row>();
  for (const row of rows)
    for (const { type, name } of checksOf(row).map(cellsIn))
      if (type === "unsupported" && typeof name === "string" && !found.has(name)) found.set(name, row);
  return found;
}

/** A row of a table has its assertions in columns that start with `__expected`. */
export function asTest(value: Json): Cells {
  if (isTest(value)) return value;
  const cells = cellsIn(value);
  const named = (pattern: RegExp): [string, Json][] =>
    Object.entries(cells).filter(([name]) => pattern.test(name));
  const assert = named(/^__expected/).flatMap(([, cell]): Assertion[] =>
    typeof cell === "string" && cell.trim()
      ? [{ ...assertionInCell(cell.trim()), metric: cells.__metric }]
      : [],
  );
  return {
    vars: Object.fromEntries(named(/^(?!__)/)),
    assert: assert as Json[],
    options: { prefix: cells.__prefix ?? "", suffix: cells.__suffix ?? "" },
    ...(cells.__providerOutput && { providerOutput: cells.__providerOutput }),
  };
}

/** A lone text to match is the row's right answer, by which rows are split evenly and labels are known. */
function answerIn(checks: readonly object[]): Cells {
  const [only, other] = (checks as Cells[]).filter(
    ({ type, negate }) => !negate && (type === "equals" || type === "contains"),
  );
  const text = only && !other && only.value;
  return typeof text === "string" && !text.includes("{{") ? { [DEFAULT_COLUMNS.expected]: text } : {};
}

/** A variable that is a list of texts gives a row for each. */
async function combinationsOf(test: Cells, { line, file }: Entry, source: Source): Promise<Cells[]> {
  const expands = !cellsIn(test.options).disableVarExpansion;
  let combinations: Cells[] = [{}];
  for (const [name, given] of Object.entries(await varsOf(test, { line, file }, source))) {
    const values: Json[] = [];
    for (const one of expands && Array.isArray(given) && typeof given[0] === "string" ? given : [given]) {
      if (!isLink(one)) values.push(one);
      else if (!TEXT_FILE.test(one))
        throw problemInFile(
          file ?? source.file,
          line,
          `the variable ${name} comes from ${one}, which is not a text file.`,
        );
      else
        for (const linked of await source.linked(one.replace(LINK, ""), line))
          values.push(
            /\.ya?ml$/.test(one) ? JSON.stringify((await rootOf(linked)) ?? null) : linked.text.trim(),
          );
    }
    if (combinations.length * values.length > MOST_COMBINATIONS)
      throw problemInFile(
        file ?? source.file,
        line,
        `this test's lists give more than ${MOST_COMBINATIONS} rows.`,
      );
    combinations = combinations.flatMap((others) => values.map((value) => ({ ...others, [name]: value })));
  }
  return combinations;
}

async function varsOf(test: Cells, { line, file }: Omit<Entry, "value">, source: Source): Promise<Cells> {
  const vars = (await resolved(test.vars, line, source)) ?? {};
  if (isRecord(vars)) return vars;
  throw problemInFile(
    file ?? source.file,
    line,
    "this test's vars are not names with values. A colon needs a plain space after it.",
  );
}

/** What a link to data or text stands for. A link to code stays a link. */
async function resolved(value: Json | undefined, line: number, source: Source): Promise<Json | undefined> {
  if (!isLink(value) || !TEXT_FILE.test(value)) return value;
  const [linked] = await source.linked(value.replace(LINK, ""), line);
  return linked && rootOf(linked);
}

async function rootOf(source: Source): Promise<Json | undefined> {
  if (!DATA_FILE.test(source.file)) return TEXT_FILE.test(source.file) ? source.text.trim() : undefined;
  const { YamlText } = await import("./yamlText");
  return new YamlText(source).documents[0];
}

function isLink(value: unknown): value is `file://${string}` {
  return typeof value === "string" && LINK.test(value);
}

function cellsIn(value: Json | undefined): Cells {
  return isRecord(value) ? value : {};
}
