/** Sets a text apart in a request, in tags that it doesn't hold and so can't close. */
export function quoted(name: string, text: string): string {
  const tag = tagNotIn(text, name);
  return `<${tag}>\n${text}\n</${tag}>`;
}

export function tagNotIn(text: string, name: string): string {
  const lower = text.toLowerCase();
  for (let number = 1; ; number++) {
    const tag = number === 1 ? name : `${name}_${number}`;
    if (!lower.includes(`<${tag}>`) && !lower.includes(`</${tag}>`)) return tag;
  }
}

export type Paragraph = string | false | undefined;

export function paragraphs(...parts: Paragraph[]): string {
  return parts.filter(Boolean).join("\n\n");
}
