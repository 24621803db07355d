// The extension's page and the manual's first page, both made from the README.
import { copyFile, readFile, writeFile } from "node:fs/promises";

const PICTURE = "media/real-run.png";
const DOCS_SECTION = /^## Docs\n[^]*?(?=^## )/m;
const PICTURE_AND_CAPTION = /^!\[.*\n\n.*\n\n/m;
const OPEN_THE_MANUAL =
  "## Docs\n\nThe manual comes with the extension. Press F1 and run **GEPA: Open the Manual**.\n\n";

export async function writePages(outdir) {
  const readme = (await readFile("README.md", "utf8")).replaceAll("\r\n", "\n");
  await writeFile(`${outdir}/page.md`, selfContained(readme));
  const [[contents], [picture]] = [DOCS_SECTION.exec(readme), PICTURE_AND_CAPTION.exec(readme)];
  const manual = contents.replace("## Docs\n\n", () => `# The GEPA manual\n\n${picture}`);
  await writeFile(
    `${outdir}/manual.md`,
    manual.replaceAll("](docs/", "](../docs/").replace(PICTURE, "manual.png"),
  );
  // A preview may load only what is in its own folder.
  await copyFile(PICTURE, `${outdir}/manual.png`);
}

/** VS Code shows an extension's page with no folder around it, and draws only pictures that are on the web. */
function selfContained(readme) {
  return (
    readme
      .replace(DOCS_SECTION, OPEN_THE_MANUAL)
      .replace(PICTURE_AND_CAPTION, "")
      // The commands, and the paragraph on them, are for a clone.
      .replace(/^```sh\n[^]*?^```\n\n.*\n\n/m, "")
      .replaceAll(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, "$1")
  );
}
