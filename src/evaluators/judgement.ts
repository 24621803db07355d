import { parseTree } from "jsonc-parser";
import { isRecord, jsonValuesIn, parsedJson } from "../text/json";

const MENTIONED_SCORE = /\bscore\b[\\"'*\s]*(?:[:=]|is|of|to)[\\"'*\s]*(-?\d*\.?\d+)/gi;

/**
 * The object in which a critic gives its own judgement, or why none is sure to be that. A critic may quote what it
 * judges, and an output may hold a judgement of itself.
 */
export function ownJudgementIn(reply: string, judged: string): Record<string, unknown> | string {
  const bare = reply.trim().replace(/^```\w*\s([^]*)```$/, "$1");
  const whole = parsedJson(bare);
  if (isRecord(whole)) {
    const keys = parseTree(bare)?.children?.map(({ children }): unknown => children?.[0]?.value) ?? [];
    return keys.indexOf("score") === keys.lastIndexOf("score") ? whole : "It has two scores.";
  }
  const isOwn = ({ feedback, score }: Record<string, unknown>): boolean =>
    score !== undefined &&
    typeof feedback === "string" &&
    !(
      scoresIn(judged).includes(Number(score)) &&
      [feedback, JSON.stringify(feedback)].some((one) => judged.includes(one))
    );
  const own = jsonValuesIn(reply).flat().filter(isRecord).filter(isOwn);
  const [first] = own;
  if (!first) return "It holds no JSON object with its own feedback and score.";
  const explained = [Number(first.score), ...scoresIn(judged)];
  const isSure =
    own.every(({ score }) => score === first.score) &&
    scoresIn(reply).every((score) => explained.includes(score));
  return isSure ? first : "It has two scores.";
}

/** A number in quotes is still that number, and so is "4/5" on a scale that ends at 5. */
export function scoreOf(given: unknown, [lowest, highest]: readonly [number, number]): number | undefined {
  const [, digits, over = highest] =
    (typeof given === "string" && /^\s*(-?\d*\.?\d+)\s*(?:\/\s*(\d+)\s*)?$/.exec(given)) || [];
  const score = digits !== undefined && Number(over) === highest ? Number(digits) : given;
  return typeof score === "number" && score >= lowest && score <= highest ? score : undefined;
}

function scoresIn(text: string): number[] {
  return Array.from(text.matchAll(MENTIONED_SCORE), ([, digits]) => Number(digits));
}
