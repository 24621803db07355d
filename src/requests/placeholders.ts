/** Any name that a column can have. */
const PLACEHOLDER = /\{\{\s*([^{}\n]+?)\s*\}\}|\$?\{([^{}\s](?:[^{}\n]*[^{}\s])?)\}/g;
/** `{{name}}` with a name like this is always a placeholder. Any other form is also ordinary text, and counts only if known. */
const USUAL_NAME = /^[\p{L}_][\p{L}\p{N}_. -]*$/u;

export interface Placeholder {
  name: string;
  /** As the text spells it, braces included. */
  written: string;
}

export function placeholdersIn(text: string, isKnown: (name: string) => boolean): Placeholder[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([written, double, single = ""]) =>
    USUAL_NAME.test(double ?? "") || isKnown(double ?? single) ? { name: double ?? single, written } : [],
  );
}

/** Fills in one pass, so that braces inside a value stay as they are. So does a placeholder with no value. */
export function fillPlaceholders(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(
    PLACEHOLDER,
    (written, double?: string, single?: string) => valueOf(double ?? single ?? "") ?? written,
  );
}
