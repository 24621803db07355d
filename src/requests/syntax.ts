import type { Json } from "../record/row";

/** What a row and a task give to a template. */
export interface Values {
  has(name: string): boolean;
  /** Undefined where this row has none. */
  get(name: string): Json | undefined;
}

/** A name that a template takes from outside. */
export interface Slot {
  name: string;
  /** As the template spells it. */
  written: string;
  /** The template has a way to do without it, such as a condition. */
  isOptional?: boolean;
}

/** One language of templates. Both methods throw where the text is not valid in it. */
export interface Syntax {
  name: SyntaxName;
  slotsIn(text: string, isKnown: (name: string) => boolean): Slot[];
  render(text: string, values: Values): string;
}

export const SYNTAX_NAMES = ["plain", "jinja", "mustache"] as const;
export type SyntaxName = (typeof SYNTAX_NAMES)[number];
