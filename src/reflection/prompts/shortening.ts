import type { Brief } from "../brief";

/** A model keeps to a count of words better than to one of characters, so it is given both. */
export function shorteningAim(kind: Brief["kind"], current: string, shareToKeep: number): string {
  const [characters, words] = [current.length, current.split(/\s+/).length].map((count) =>
    Math.floor(shareToKeep * count),
  );
  return `Write a shorter ${kind} that scores at least as high. It has ${current.length} characters now, and yours must have at most ${characters ?? 0}, or about ${words ?? 0} words.`;
}

export function shorteningAdvice(kind: Brief["kind"]): string {
  if (kind === "text") return "Keep all that the score depends on, and cut the rest.";
  return [
    "It will be tested on new inputs of this kind. The model sees only its request, and none of this.",
    "- Cut first what changes no answer: repetition, reasons, courtesy, decoration, what the model would do anyway, and examples that teach the same thing twice.",
    "- Keep the exact form of the answer, the rules and examples that decide the most inputs, and every fact or convention that the model could not guess.",
    "- Keep everything that the author requires, such as a rule of safety or tone, even if no row here tests it. Say it in fewer words.",
    "- Keep the wording and the order of what stays, where you can: a model's answers shift with every rewording. A weak model needs plain sentences and a few worked examples, and can't follow shorthand.",
    "- If the results show a common mistake that a few words would mend, mend it.",
    "- If a version that was tried lost score, work out what it dropped that mattered, and cut elsewhere.",
  ].join("\n");
}
