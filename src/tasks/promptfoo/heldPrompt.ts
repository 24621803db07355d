import { resolve } from "node:path";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import type { Seed } from "../build/seed";
import { chosenAmong, type Project } from "./project";
import { promptsOf, type ProjectPrompt } from "./prompts";

export interface HeldPrompt {
  prompt: ProjectPrompt;
  /** Read from the files as they would be with a candidate in them, so what is scored is what gets written. */
  rawWith: (components: Components) => string;
}

/**
 * The project's prompt that changes with a task's targets.
 * @param wanted decides between those that share a file
 */
export async function heldPrompt(
  project: Project,
  seed: Seed,
  folder: string,
  wanted: string | undefined,
): Promise<HeldPrompt> {
  const filesWith = (components: Components): ((file: string) => string | undefined) => {
    const files = new Map(
      [...seed.filesWith(components)].map(([file, text]) => [resolve(folder, file), text]),
    );
    return (file) => files.get(resolve(folder, file));
  };
  const all = await promptsOf(project);
  const before = filesWith(seed.texts);
  const marked = seed.components.map(({ name, text }) =>
    filesWith({ ...seed.texts, [name]: `${text.trimEnd()} x` }),
  );
  const holding = all.filter((one) => marked.every((after) => one.rawIn(after) !== one.rawIn(before)));
  const prompt = holding.length > 1 ? chosenAmong(all, wanted, "prompt", project) : holding[0];
  if (!prompt || !holding.includes(prompt))
    throw new Problem(
      "input",
      `The task's targets are not all parts of one prompt of ${project.source.file}.`,
      {
        action: "editSetting",
        path: ["gepa.tasks"],
      },
    );
  return { prompt, rawWith: (components) => prompt.rawIn(filesWith(components)) };
}
