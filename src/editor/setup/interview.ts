/** Thrown through the steps of a set-up, so that they start again from the top. */
export class StartOver extends Error {}

export interface Question {
  /** The same on every pass, and different where the answer could mean something else. */
  id: string;
  title: string;
  isSecret?: boolean;
}

export interface Answered extends Question {
  answer: string;
}

/**
 * The state of a set-up, whose steps are ordinary code that asks questions. To go back or to try again, they run
 * again from the top, and each settled question answers itself. So no step needs a way back of its own.
 */
export class Interview {
  /** The questions of this pass, in order. */
  answered: Answered[] = [];
  private readonly settled = new Set<string>();
  private readonly results = new Map<string, unknown>();

  /** @param latest the last answer to each question, which outlives a set-up that is cancelled */
  constructor(private readonly latest = new Map<string, string>()) {}

  /** Runs the steps until they end. @param mend resolves once another pass should start, and throws to give up */
  async conduct<T>(steps: () => Promise<T>, mend: (error: unknown) => Promise<void>): Promise<T> {
    for (;;) {
      this.answered = [];
      try {
        return await steps();
      } catch (error) {
        if (!(error instanceof StartOver)) await mend(error);
      }
    }
  }

  /**
   * @param fits whether a settled answer can still be given
   * @param put asks the user, with their last answer filled in
   */
  async answer(
    question: Question,
    fits: (answer: string) => Promise<boolean> | boolean,
    put: (last: string | undefined, goBack: (() => Error) | undefined) => Promise<string>,
  ): Promise<string> {
    const { id } = question;
    // A step that asks twice has found the first answer wrong.
    if (this.answered.some((one) => one.id === id)) this.reopen(question);
    this.answered = this.answered.filter((one) => one.id !== id);

    const [last, before] = [this.latest.get(id), this.answered.at(-1)];
    const stands = last !== undefined && this.settled.has(id) && (await fits(last));
    const answer = stands ? last : await put(last, before && (() => this.reopen(before)));
    this.latest.set(id, answer);
    this.settled.add(id);
    this.answered.push({ ...question, answer });
    return answer;
  }

  /** The next pass asks this question again, and keeps every other answer that still fits. */
  reopen({ id }: Question): StartOver {
    this.settled.delete(id);
    return new StartOver();
  }

  /** Work that is slow or paid for is done on one pass only, unless it failed. */
  async once<T>(key: string, work: () => Promise<T>): Promise<T> {
    if (!this.results.has(key)) this.results.set(key, await work());
    return this.results.get(key) as T;
  }
}
