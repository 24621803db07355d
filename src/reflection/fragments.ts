// Asked for a whole script, a model often sends back only the functions that it changed.

const CONTINUES = /^(?:[\s)\]}]|end\b|$)/;
const OPENS_FUNCTION = /^([^(=]*\b(?:def|function|func|fn|sub)\b[^(]*)\(/;
const REMARK = /^(?:#|\/\/|["'])/;
const DECORATORS = /^(?:@.*\n)+/;
const IMPORTS = /^(?:import|from|use|require)\b/;

/** The parent with those functions in place of its own. Any other reply is taken to be whole, and comes back as it is. */
export function asWholeScript(reply: string, parent: string): string {
  const [sent, blocks] = [blocksOf(reply).filter((block) => !REMARK.test(block)), blocksOf(parent)];
  const placeOf = (block: string): number => {
    const name = functionIn(block);
    const places = blocks.flatMap((own, at) => (name !== undefined && functionIn(own) === name ? at : []));
    return places.length === 1 ? (places[0] ?? -1) : -1;
  };
  const isDefinition = (block: string): boolean => functionIn(block) !== undefined || IMPORTS.test(block);
  const replacements = new Map(sent.map((block) => [placeOf(block), block]));
  replacements.delete(-1);
  // In a script that only defines things, a function that is left out may have been dropped on purpose.
  const runs = (block: string): boolean => !isDefinition(block) && !REMARK.test(block);
  if (replacements.size === 0 || !sent.every(isDefinition) || !blocks.some(runs)) return reply;

  const first = Math.min(...replacements.keys());
  const added = sent.filter(
    (block) => placeOf(block) < 0 && !blocks.some((own) => own.trim() === block.trim()),
  );
  const helpers = added.filter((block) => !IMPORTS.test(block)).map((block) => `${block.trimEnd()}\n\n`);
  const imports = added.filter((block) => IMPORTS.test(block)).map((block) => `${block.trimEnd()}\n`);
  const firstDefinition = blocks.findIndex(isDefinition);
  const lastImport = blocks.findLastIndex((block, at) => at < first && IMPORTS.test(block));
  const importsAt = lastImport >= 0 ? lastImport + 1 : firstDefinition;
  return blocks
    .flatMap((own, at) => [
      ...(at === importsAt ? imports : []),
      ...(at === first ? helpers : []),
      (replacements.get(at) ?? own).trimEnd() + own.slice(own.trimEnd().length),
    ])
    .join("");
}

/** Each line that starts at the margin, with those that hang from it. */
function blocksOf(script: string): string[] {
  const blocks: string[] = [];
  for (const line of script.split(/(?<=\n)/)) {
    const hangs = CONTINUES.test(line) || blocks.at(-1)?.replace(DECORATORS, "") === "";
    blocks.push((hangs ? (blocks.pop() ?? "") : "") + line);
  }
  return blocks;
}

function functionIn(block: string): string | undefined {
  return OPENS_FUNCTION.exec(block.replace(DECORATORS, "").split("\n", 1)[0] ?? "")?.[1]?.trim();
}
