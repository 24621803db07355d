// The extension's page and the manual's first page, both made from the README.
import { readFile, writeFile } from "node:fs/promises";

const DOCS_SECTION = /^## Docs\n[^]*?(?=^## )/m;
const OPEN_THE_MANUAL =
  "## Docs\n\nThe manual comes with the extension. Press F1 and run **GEPA: Open the Manual**.\n\n";

export async function writePages(outdir) {
  const readme = (await readFile("README.md", "utf8")).replaceAll("\r\n", "\n");
  await writeFile(`${outdir}/page.md`, await selfContained(readme));
  const [contents] = DOCS_SECTION.exec(readme);
  await writeFile(
    `${outdir}/manual.md`,
    contents.replace("## Docs", "# The GEPA manual").replaceAll("](docs/", "](../docs/"),
  );
}

/** VS Code shows an extension's page with no folder around it, so no path of ours works there. */
async function selfContained(readme) {
  const [, picture] = /!\[[^\]]*\]\(([^)]+\.png)\)/.exec(readme);
  return (
    readme
      .replace(DOCS_SECTION, OPEN_THE_MANUAL)
      // The commands, and the paragraph on them, are for a clone.
      .replace(/^```sh\n[^]*?^```\n\n.*\n\n/m, "")
      .replaceAll(/(?<!!)\[([^\]]+)\]\((?!https:)[^)]+\)/g, "$1")
      .replace(`(${picture})`, `(data:image/png;base64,${await readFile(picture, "base64")})`)
  );
}
