import { stringIn } from "../support/literals";

const LINES = 10_000;

/** Each file is one unit of code over and over, with the target at its end. */
const FILES: Record<string, [unit: (n: number) => string, frame: (body: string) => string]> = {
  py: [
    (n) => `def f${n}(a, b):\n    c = a + b * ${n}\n    d = {"k": f"v {c}"}\n    return g(d, x="y")\n\n`,
    (body) => `${body}P = "Sort it."\n`,
  ],
  ts: [
    (n) => `function f${n}(a: number) {\n  const d = { k: \`v \${a + ${n}}\` };\n  return g(d, "y");\n}\n\n`,
    (body) => `${body}const P = "Sort it.";\n`,
  ],
  go: [
    (n) => `func f${n}(a int) string {\n\tc := a + ${n}\n\treturn g(c, "y")\n}\n\n`,
    (body) => `package a\n${body}const P = "Sort it."\n`,
  ],
  java: [
    (n) => `String f${n}(int a) {\n  int c = a + ${n};\n  return g(c, "y");\n}\n\n`,
    (body) => `class A {\n${body}String P = "Sort it.";\n}\n`,
  ],
  cs: [
    (n) => `string F${n}(int a) {\n  var c = a + ${n};\n  return G(c, $"y {c}");\n}\n\n`,
    (body) => `class A {\n${body}string P = "Sort it.";\n}\n`,
  ],
  rs: [
    (n) => `fn f${n}(a: i32) -> String {\n    let c = a + ${n};\n    g(c, "y")\n}\n\n`,
    (body) => `${body}const P: &str = "Sort it.";\n`,
  ],
  yaml: [(n) => `k${n}:\n  a: ${n}\n  b: |\n    Some text.\n\n`, (body) => `${body}P: Sort it.\n`],
  toml: [(n) => `[k${n}]\na = ${n}\nb = "Some text."\nc = [1, 2]\n\n`, (body) => `P = "Sort it."\n${body}`],
  json: [
    (n) => `"k${n}": {\n  "a": ${n},\n  "b": "Some text.",\n  "c": [1, 2]\n},\n`,
    (body) => `{\n${body}"P": "Sort it."\n}\n`,
  ],
};

/** The time to find a named string in a long file: first with its parser yet to load, and then after each edit. */
export async function targetSpeed() {
  const table = {};
  for (const [kind, [unit, frame]] of Object.entries(FILES)) {
    const source = frame(Array.from({ length: LINES / 5 }, (_, n) => unit(n)).join(""));
    const times: number[] = [];
    for (let edit = 0; edit < 8; edit++) {
      const started = performance.now();
      await stringIn(`a.${kind}#P`, source + "\n".repeat(edit));
      times.push(Math.round(performance.now() - started));
    }
    table[kind] = { "first ms": times[0], "later ms, median": times.slice(1).sort((a, b) => a - b)[3] };
  }
  return table;
}
