/** A call, tag or macro that takes the margin off the string after it. Python's `textwrap.dedent` is read as quoting. */
const BEFORE_STRING = /(?<![\w$])(dedent|stripIndent|outdent|cleandoc|indoc!|formatdoc!)\s*[({]?\s*$/;

/** What the program does to a string before it sends it, judged by the code that stands before the string. */
export function dedenterAfter(code: string): (text: string) => string {
  const [, name] = BEFORE_STRING.exec(code) ?? [];
  if (name === undefined) return (text) => text;
  return (text) => {
    const [first = "", ...rest] = text.split("\n");
    const indents = rest.flatMap((line) => /^[ \t]*(?=\S)/.exec(line)?.[0].length ?? []);
    // The dedent package passes over lines that have no margin at all.
    const margin = Math.min(...indents.filter((indent) => indent > 0 || name !== "dedent"));
    const lines = rest.map((line) =>
      line.replace(/^[ \t]*/, (indent) => indent.slice(margin === Infinity ? 0 : margin)),
    );
    const dedented = [first, ...lines].join("\n");
    return name.endsWith("!") ? dedented.replace(/^\n/, "") : dedented.trim();
  };
}
