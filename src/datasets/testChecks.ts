import { sep } from "node:path";
import { messageOf, problemInFile } from "../problem";
import type { Json } from "../record/row";
import { checkOf, type Assertion } from "./assertions";
import type { Check, UnsupportedCheck } from "./checkSchema";
import type { CodeCheck, Program } from "./codeCheck";
import type { Entry, Source } from "./source";

type Cells = Record<string, Json>;

const SCRIPT = /^file:\/\/(.+\.(?:[cm]?[jt]s|py))(?::([\w.$]+))?$/;
/** More than a column's name, which a check fills by itself. */
const HAS_LOGIC = /\{%|\{\{[^}]*[|(]/;

/** One of promptfoo's tests, with one value for each of its variables. */
export interface TestCase extends Omit<Entry, "value"> {
  vars: Cells;
  transform: Json | undefined;
  metadata: Json | undefined;
  source: Source;
}

/** An assertion as a check of that test. Its code is filled in here, so that what is approved is what runs. */
export async function checkIn(
  test: TestCase,
  given: Assertion,
): Promise<Check | CodeCheck | UnsupportedCheck> {
  const { type, threshold, config } = given;
  const name = typeof type === "string" ? type.replace(/^not-/, "") : "";
  const language = name === "javascript" || name === "python" ? name : undefined;
  const value = await filled(given.value, language ? /\{[{%#]/ : HAS_LOGIC, test);
  const transforms = [test.transform, given.transform].filter(Boolean);
  const judge = language ? await programOf(value, language, test) : checkOf({ ...given, value });
  if (judge && "type" in judge && transforms.length === 0) return judge;

  const full = transforms.length > 0 ? `${name} with a transform` : name;
  const programs = await Promise.all(transforms.map((one) => programOf(one, "javascript", test)));
  if (
    !judge ||
    ("type" in judge && judge.type === "unsupported") ||
    !programs.every((one) => one !== undefined)
  )
    return { type: "unsupported", name: full };
  const { weight, metric } = given;
  return {
    type: "code",
    name: full,
    ...(programs.length > 0 && { transforms: programs }),
    judge: "type" in judge ? (checkOf({ type: name, value }) as Check) : judge,
    ...(threshold !== undefined && { threshold: Number(threshold) }),
    ...(config !== undefined && { config }),
    ...(test.metadata !== undefined && { metadata: test.metadata }),
    ...(type !== name && { negate: true }),
    ...(weight !== undefined && { weight: Number(weight) }),
    ...(typeof metric === "string" && metric !== "" && { objective: metric }),
  };
}

async function programOf(
  value: Json | undefined,
  language: Program["language"],
  { source, line }: TestCase,
): Promise<Program | undefined> {
  if (typeof value !== "string" && typeof value !== "boolean" && typeof value !== "number") return undefined;
  const code = String(value);
  const [, path, name] = SCRIPT.exec(code) ?? [];
  if (path === undefined) return /^(?:file:\/\/|package:|\s*$)/.test(code) ? undefined : { language, code };
  const [script] = await source.linked(path, line);
  const file = script?.file.replaceAll(sep, "/") ?? path;
  return { language: path.endsWith(".py") ? "python" : "javascript", file, ...(name && { name }) };
}

async function filled(value: Json | undefined, needs: RegExp, test: TestCase): Promise<Json | undefined> {
  if (typeof value !== "string" || !needs.test(value)) return value;
  const { NunjucksTemplate } = await import("../requests/nunjucks/nunjucks");
  try {
    return new NunjucksTemplate(value).render(test.vars);
  } catch (error) {
    // A check that keeps its template is unsupported, and the user may go without it.
    if (needs === HAS_LOGIC) return value;
    const cause = `an assertion's code can't be filled as a template: ${messageOf(error)}.`;
    throw problemInFile(test.file ?? test.source.file, test.line, cause);
  }
}
