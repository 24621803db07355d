// A small task with a known answer: a parcel goes to "air" or "road", and the seed doesn't say when.

export const SEED = "Sort each parcel.\nThe depot opens at six.\nAnswer air or road.\n";
export const LEARNED_RULE = "Urgent parcels go by air.";
export const REWORDED_OPENING = "Sort each parcel by how it should travel.";
/** What the scripted reflection makes of the seed: two hunks, with an unchanged line between them. */
export const IMPROVED = `${REWORDED_OPENING}\nThe depot opens at six.\nAnswer air or road.\n${LEARNED_RULE}\n`;

export const ROWS = ["lamp", "kettle", "atlas", "violin"].flatMap((thing) => [
  { input: `An urgent ${thing}`, expected: "air" },
  { input: `A ${thing}, no hurry`, expected: "road" },
]);

export const ROWS_CSV = `input,expected\n${ROWS.map(({ input, expected }) => `"${input}",${expected}\n`).join("")}`;

export function answer(prompt: string, input: string): string {
  return prompt.includes(LEARNED_RULE) && input.includes("urgent") ? "air" : "road";
}

export function reflect(request: string): string {
  const parent = /<current>\n([^]*?)\n<\/current>/.exec(request)?.[1];
  if (parent === undefined) return `<proposal>\n${SEED}</proposal>`;
  const reworded = parent.replace("Sort each parcel.", REWORDED_OPENING);
  return `<proposal>\n${reworded}\n${LEARNED_RULE}\n</proposal>`;
}
