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
