import type { Check } from "../../datasets/checkSchema";
import type { Answer } from "../scorer";

export interface Grade {
  /** From 0 to 1. */
  score: number;
  /** Why it is below 1, in words for the reflection model. */
  complaint: string;
  /** Completes "the output must not", for a negated check. */
  claim: string;
}

export type Grader = (answer: Answer) => Grade;

/** Throws a plain error, which completes "the expected value", if that is unfit for the check. */
export type GraderMaker = (check: Check, expected: string) => Grader | Promise<Grader>;

export function passIf(
  passes: boolean,
  claim: string,
  complaint = `Wrong: the output must ${claim}.`,
): Grade {
  return { score: Number(passes), claim, complaint };
}

/** Reflection is told of so many faults in one output. */
const FAULTS_SHOWN = 8;

export function complaintOf(faults: readonly string[]): string {
  const more = faults.length > FAULTS_SHOWN ? `; and ${faults.length - FAULTS_SHOWN} more` : "";
  return `Wrong: ${faults.slice(0, FAULTS_SHOWN).join("; ")}${more}.`;
}

/** Where several answers are right, the one that the output comes nearest to counts. */
export function bestOf(graders: readonly Grader[], answers: readonly string[]): Grader {
  return (answer) => {
    const grades = graders.map((grader) => grader(answer));
    const best = grades.reduce((one, other) => (other.score > one.score ? other : one));
    const nearest =
      grades.find(({ complaint }) => best.score === 0 && complaint.startsWith("Nearly")) ?? best;
    const all = answers.map((one) => JSON.stringify(one)).join(", ");
    return { ...nearest, complaint: `${nearest.complaint} Any of these would do: ${all}.` };
  };
}
