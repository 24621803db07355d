import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { describe, it } from "mocha";
import { temporaryFolder } from "../support/editor/folders";
import { candidatesFor, fileOf, KINDS, stringIn } from "../support/literals";
import { findProgram } from "../support/programs";

const SAMPLES = 40;

/** Each is a program that prints its strings as hexadecimal UTF-8, one to a line, with x as "<x>". */
const PROGRAMS: Record<
  string,
  { text: (strings: string[]) => string; run: (file: string) => Promise<string> }
> = {
  py: {
    text: (strings) =>
      `import textwrap\nfrom textwrap import dedent\nx = "<x>"\n${strings.map((one) => `print((${one}).encode().hex())\n`).join("")}`,
    run: async (file) => run(await findProgram("python3"), file),
  },
  mjs: {
    text: (strings) =>
      `const x = "<x>";\n${strings.map((one) => `console.log(Buffer.from(${one}).toString("hex"));\n`).join("")}`,
    run: (file) => run(process.execPath, file),
  },
  go: {
    text: (strings) =>
      `package main\nimport "fmt"\nfunc main() {\n${strings.map((one) => `fmt.Printf("%x\\n", ${one})\n`).join("")}}\n`,
    run: async (file) => run(await findProgram("go"), "run", file),
  },
  java: {
    text: (strings) =>
      `class Main { public static void main(String[] a) throws Exception {\n${strings.map((one) => `p(${one});\n`).join("")}}
      static void p(String s) throws Exception { System.out.println(java.util.HexFormat.of().formatHex(s.getBytes("UTF-8"))); } }`,
    run: async (file) => run(await findProgram("java"), "-Dfile.encoding=UTF-8", file),
  },
  rb: {
    text: (strings) =>
      `x = @x = "<x>"\n${strings.map((one) => `s = ${one}\nputs s.unpack1("H*")\n`).join("")}`,
    run: async (file) => run(await findProgram("ruby"), file),
  },
  php: {
    text: (strings) =>
      `<?php $x = "<x>"; $a = ["k" => $x]; $o = (object) ["a" => $x];\n${strings.map((one) => `$s = ${one};\necho bin2hex($s), "\\n";\n`).join("")}`,
    run: async (file) => run(await findProgram("php"), file),
  },
  kt: {
    text: (strings) =>
      `fun p(s: String) = println(s.toByteArray().joinToString("") { "%02x".format(it) })
      fun main() { val x = "<x>"\n${strings.map((one) => `p(${one})\n`).join("")}}`,
    run: async (file) => {
      const [java, kotlinc] = [await findProgram("java"), await findProgram("kotlinc")];
      // conda-forge's script finds the compiler by that prefix.
      await execa(kotlinc, [file, "-nowarn", "-include-runtime", "-d", `${file}.jar`], {
        env: { JAVACMD: java, CONDA_PREFIX: dirname(dirname(kotlinc)) },
      });
      return run(java, "-jar", `${file}.jar`);
    },
  },
  rs: {
    text: (strings) =>
      `fn p(s: &str) { for b in s.bytes() { print!("{:02x}", b) } println!() }
      fn main() { let x = "<x>";\n${strings.map((one) => `p(&${one});\n`).join("")}}`,
    run: async (file) => {
      await run(await findProgram("rustc"), "--edition=2021", "-o", `${file}.exe`, file);
      return run(`${file}.exe`);
    },
  },
};

async function run(program: string, ...args: string[]): Promise<string> {
  return (await execa(program, args, { stripFinalNewline: false })).stdout;
}

describe("a string that was written is read the same by the real", () => {
  for (const [kind, program] of Object.entries(PROGRAMS)) {
    it(kind, async () => {
      const cases: { source: string; expected: string }[] = [];
      for (const literal of KINDS[kind].literals) {
        const string = await stringIn(`a.${kind}#P`, fileOf(kind, literal));
        const [before, after] = fileOf(kind, literal).split(literal);
        for (const text of [
          string.text,
          ...fc.sample(candidatesFor(string), { seed: 2, numRuns: SAMPLES }),
        ]) {
          const source = string.write(text).slice(before.length, -after.length);
          cases.push({
            source,
            expected: string.interpolations.reduce((filled, one) => filled.replaceAll(one, "<x>"), text),
          });
        }
      }
      const file = `main.${kind}`;
      const folder = temporaryFolder({ [file]: program.text(cases.map(({ source }) => source)) });
      const lines = (await program.run(join(folder, file))).split("\n");
      assert.equal(lines.length, cases.length + 1);
      cases.forEach(({ source, expected }, at) =>
        assert.deepEqual(
          { source, value: Buffer.from(lines[at], "hex").toString() },
          { source, value: expected },
        ),
      );
    });
  }
});
