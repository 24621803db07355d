// An example in a prompt takes several lines, which mean nothing apart.

const ASKS = /^\W*(?:input|question|message|q)\b[^:\n]{0,12}:/i;
const ANSWERS = /^\W*(?:output|answer|label|expected|response|a)\b[^:\n]{0,12}:/i;
const OUR_EXAMPLE = /^\nInput: .*\nAnswer: (\S.*)$/;

/** Small models learn much more from this form than from an input and its answer on one line. */
export function exampleOf(input: string, answer: string): string {
  return `\nInput: ${input}\nAnswer: ${answer}`;
}

/** Undefined unless the statement is an example in our form. */
export function answerIn(statement: string): string | undefined {
  return OUR_EXAMPLE.exec(statement)?.[1];
}

export function isAnswer(line: string): boolean {
  return ANSWERS.test(line);
}

/** A text's lines, but an input stays with its answer and the blank line above. Line feeds join them again. */
export function statementsOf(text: string): string[] {
  const lines = text.split("\n");
  const opensExample = (at: number): boolean => {
    const [line = "", next = ""] = [lines[at], lines[at + 1]];
    return ASKS.test(line) && isAnswer(next);
  };
  const statements: string[] = [];
  for (let at = 0; at < lines.length;) {
    const length = lines[at] === "" && opensExample(at + 1) ? 3 : opensExample(at) ? 2 : 1;
    statements.push(lines.slice(at, at + length).join("\n"));
    at += length;
  }
  return statements;
}
