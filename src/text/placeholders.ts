/** `{{name}}` is always a placeholder. `{name}` and `${name}` are also ordinary text, so they count only if known. */
const PLACEHOLDER = /\{\{\s*([\p{L}_][\p{L}\p{N}_. -]*?)\s*\}\}|\$?\{([\p{L}_][\p{L}\p{N}_.-]*)\}/gu;

export interface Placeholder {
  name: string;
  /** As the text spells it, braces included. */
  written: string;
}

export function placeholdersIn(text: string, isKnown: (name: string) => boolean): Placeholder[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([written, double, single = ""]) =>
    double !== undefined || isKnown(single) ? { name: double ?? single, written } : [],
  );
}

/** Fills in one pass, so that braces inside a value stay as they are. So does a placeholder with no value. */
export function fillPlaceholders(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(
    PLACEHOLDER,
    (written, double?: string, single?: string) => valueOf(double ?? single ?? "") ?? written,
  );
}
