import type { Components } from "../../record/events";
import { placeholdersIn, type Placeholder } from "../../requests/placeholders";

/** Why a text can't take its parent's place, if it can't. Finding that out costs nothing. */
export function faultOf(
  components: Components,
  parent: Components | undefined,
  isFilled: (name: string) => boolean,
  maxLength = Infinity,
): string | undefined {
  for (const [name, text] of Object.entries(components)) {
    if (text === parent?.[name]) continue;
    if (text.length > maxLength)
      return `The proposal has ${text.length} characters, and the limit is ${maxLength}.`;
    const control = controlsIn(text).find((one) => !parent?.[name]?.includes(one));
    if (control) return `The proposal holds the control character ${JSON.stringify(control)}.`;
    if (!parent) continue;
    const [before, after] = [placeholdersIn(parent[name] ?? "", isFilled), placeholdersIn(text, isFilled)];
    const lost = firstMissing(before, after);
    if (lost) return `The proposal lost the placeholder ${lost}.`;
    const invented = firstMissing(after, before);
    if (invented) return `The proposal invented the placeholder ${invented}.`;
  }
  return undefined;
}

/** Unseen in a diff, they would steer a terminal that prints the prompt. */
export function controlsIn(text: string): string[] {
  return text.match(/[^\P{Cc}\n\t]/gu) ?? [];
}

/** `{{ name }}` is the same as `{{name}}`, but `{name}` is not: the user's program fills only one of the two. */
function firstMissing(wanted: Placeholder[], present: Placeholder[]): string | undefined {
  const spelling = ({ written }: Placeholder): string => written.replaceAll(" ", "");
  const spellings = new Set(present.map(spelling));
  return wanted.find((placeholder) => !spellings.has(spelling(placeholder)))?.written;
}
