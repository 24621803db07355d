import type { Json } from "../record/row";
import { isRecord } from "../text/json";
import { promptFileChecks } from "./promptFile";
import { isTest, testsOf } from "./promptfoo";
import { onlyArray } from "./readJson";
import type { Entry, Source } from "./source";
import { YamlText } from "./yamlText";

/** A list of rows, a document for each, promptfoo's configuration, a `.prompt.yml`, or an object with one list. */
export async function readYaml(source: Source): Promise<Entry[]> {
  const yaml = new YamlText(source);
  const entryOf = (value: Json): Entry => ({ value, line: yaml.lineOf(value) });
  const [root, second] = yaml.documents;
  if (root === undefined) return [];
  if (second !== undefined || Array.isArray(root)) return yaml.documents.flat().map(entryOf);

  const document = (isRecord(root) ? root : {}) as Record<string, Json>;
  if ("tests" in document || "defaultTest" in document) return testsOf(document, entryOf, source);
  if (isTest(root)) return [entryOf(root)];
  if ("testData" in document || /\.prompt\.ya?ml$/i.test(source.file)) {
    const checks = promptFileChecks(document.evaluators);
    return (Array.isArray(document.testData) ? document.testData : []).map((row) => ({
      ...entryOf(row),
      value: isRecord(row) && checks.length > 0 ? { ...row, checks } : row,
    }));
  }
  const lists = Object.entries(document).flatMap(([name, value]) =>
    Array.isArray(value) ? [{ name: JSON.stringify(name), value }] : [],
  );
  return onlyArray(lists, source.file).map(entryOf);
}
