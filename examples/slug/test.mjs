// Tests the module named by the first argument, and prints the failures on one line, as JSON.
import { pathToFileURL } from "node:url";
import { CASES } from "./cases.mjs";

const { slugify } = await import(pathToFileURL(process.argv[2]).href);
if (typeof slugify !== "function") {
  console.error("The module must have `export function slugify(title)`.");
  process.exit(1);
}

const failures = CASES.flatMap(([title, slug]) => {
  const call = `slugify(${JSON.stringify(title)})`;
  try {
    const result = slugify(title);
    return result === slug ? [] : [`${call} returned ${JSON.stringify(result)}, not "${slug}"`];
  } catch (error) {
    return [`${call} threw ${error}`];
  }
});
console.log(`\nFailures: ${JSON.stringify(failures)}`);
