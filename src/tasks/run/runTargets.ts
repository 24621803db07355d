import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isInside } from "../../paths";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import type { RunState } from "../../record/state";
import { FileReview, type Proposal } from "../../review/fileReview";
import type { RunHeader } from "../../runs/header";
import type { Target } from "../../targets/target";
import { readTargets, type RawSettings, type SettingPath } from "../settings/readSettings";

/** A saved run's targets, as the workspace has them today. */
export class RunTargets {
  private readonly targets: Record<string, Target>;
  /** For those whose anchor is in the settings, and so must follow accepted edits. */
  private readonly paths = new Map<string, SettingPath>();

  constructor(
    header: RunHeader,
    private readonly settings: RawSettings,
    private readonly folder: string,
  ) {
    this.targets = { ...header.targets };
    for (const { task, component, target, path } of readTargets(settings)) {
      const saved = header.targets[component];
      const isTwin =
        saved?.file === target.file && ((saved.anchor && target.anchor) ?? (saved.literal && target.literal));
      if (task !== header.task || !isTwin) continue;
      this.targets[component] = target;
      this.paths.set(component, path);
    }
  }

  get all(): Record<string, Target> {
    return { ...this.targets };
  }

  /** By component, the lines that any task freezes in it today. Changing them would stop that task's next run. */
  frozenIn(settings: RawSettings): Record<string, string[] | undefined> {
    const configured = readTargets(settings).map(({ target }) => target);
    return Object.fromEntries(
      Object.entries(this.targets).map(([component, { file, name, frozen }]) => {
        const today = configured.filter((target) => target.file === file && target.name === name);
        return [component, today.length > 0 ? today.flatMap((target) => target.frozen ?? []) : frozen];
      }),
    );
  }

  /**
   * One review for each file.
   * @param read gives a file's text, with `\n` for every line ending
   * @param recorded see `FileReview.open`
   */
  async reviews(
    state: RunState,
    candidateId: string,
    read: (file: string) => Promise<string>,
    recorded?: Components,
  ): Promise<FileReview[]> {
    const proposal = proposalOf(state, candidateId);
    const all = Object.entries(this.targets);
    if (all.length === 0)
      throw new Problem("input", "This run's seed came from no file, so there is none to change.");
    const reviews: FileReview[] = [];
    for (const file of new Set(all.map(([, target]) => target.file))) {
      if (!isInside(this.folder, resolve(this.folder, file)))
        throw new Problem("input", `This run's target, ${file}, is outside the workspace folder.`);
      const own = Object.fromEntries(all.filter(([, target]) => target.file === file));
      reviews.push(await FileReview.open(file, own, await read(file), proposal, recorded));
    }
    for (const review of reviews) review.offer({ frozen: this.frozenIn(this.settings) });
    return reviews;
  }

  /** The changes to the settings that let their anchors follow an edit. */
  follow(moved: Record<string, Target>): [SettingPath, unknown][] {
    return Object.entries(moved).flatMap(([component, target]) => {
      const [path, key] = [this.paths.get(component), target.anchor ? "anchor" : "literal"] as const;
      if (!path || isDeepStrictEqual(target[key], this.targets[component]?.[key])) return [];
      this.targets[component] = target;
      return [[[...path, key], target[key]]];
    });
  }
}

export function proposalOf(state: RunState, candidateId: string): Proposal {
  const candidate = state.candidates.find(({ id, origin }) => id === candidateId && origin !== "trial");
  if (!candidate) throw new Problem("input", `This run has no candidate ${candidateId}.`);
  return { state, candidate };
}
