import fc from "fast-check";
import { targetOf } from "../../src/targets/target";
import { TargetFile } from "../../src/targets/targetFile";

const FENCE = '"""';

/** For each kind of file: ways to write the string P. */
export const KINDS: Record<string, { wrap: (literal: string, name: string) => string; literals: string[] }> =
  {
    py: {
      wrap: (literal, name) => `${name} = ${literal}  # stays\n`,
      literals: [
        '"Sort it.\\nBe caf\\u00e9."',
        "'Sort it.'",
        'r"Sort \\d it."',
        `${FENCE}Sort it.\nBe \\\nbrief.\n${FENCE}`,
        "r'''Sort\n\\n it.'''",
        'f"Sort {x} as {{json}}."',
        `rf${FENCE}Sort {x}\n\\d it.${FENCE}`,
        '(\n    "Sort it.\\n"\n    f"Use {x}.\\n"  # why\n    \'Be brief.\'\n)',
        '"Sort " + "it."',
        `textwrap.dedent(${FENCE}\\\n    Sort it.\n      Be brief.\n  \n    End.\n    ${FENCE})`,
        `dedent(\n    f${FENCE}\n    Sort {x}.\n    ${FENCE}\n)`,
      ],
    },
    mjs: {
      wrap: (literal, name) => `const ${name} = ${literal}; // stays\n`,
      literals: [
        '"Sort\\u{1F4E6} it."',
        "'Sort it.'",
        "`Sort ${x}\nit.`",
        "String.raw`Sort \\d ${x}`",
        '"Sort it.\\n" +\n  `Use ${x}.`',
      ],
    },
    ts: {
      wrap: (literal, name) => `export const ${name}: string = ${literal} as const; // stays\n`,
      literals: ['"Sort it."', "`Sort ${x}\nit.`"],
    },
    go: {
      wrap: (literal, name) => `const ${name} = ${literal} // stays\n`,
      literals: ['"Sort caf\\xc3\\xa9."', "`Sort\nit.`", '"Sort it.\\n" +\n\t"Be brief."'],
    },
    java: {
      wrap: (literal, name) => `static final String ${name} = ${literal}; // stays\n`,
      literals: [
        '"Sort it.\\tNow."',
        `${FENCE}\n    Sort it.  \n      Be \\\n    brief.\n\n    ${FENCE}`,
        `${FENCE}\n    Sort it.\n    End.${FENCE}`,
        '"Sort it.\\n"\n    + "Be brief."',
      ],
    },
    cs: {
      wrap: (literal, name) => `var ${name} = ${literal}; // stays\n`,
      literals: [
        '"Sort it."',
        '@"Sort ""it"".\nC:\\new"',
        '$"Sort {x} as {{json}}."',
        '$@"Sort {x}\nnow."',
        `${FENCE}Sort "it".${FENCE}`,
        `${FENCE}\n    Sort it.\n      Be brief.\n    ${FENCE}`,
        `$${FENCE}\n    Sort {x}.\n    ${FENCE}`,
        `$$${FENCE}\n    Sort {{x}} as {json}.\n    ${FENCE}`,
      ],
    },
    rs: {
      wrap: (literal, name) => `let ${name} = ${literal}; // stays\n`,
      literals: [
        '"Sort\\u{e9} \\\n    it."',
        '"Sort\nit."',
        'r#"Sort "it"."#',
        'r"Sort it."',
        'format!("Sort {x} as {{json}}.")',
        'format!(r#"Sort {x}."#)',
      ],
    },
    rb: {
      // Nothing may follow a heredoc's terminator on its line.
      wrap: (literal, name) => `${name} = ${literal}\n# stays\n`,
      literals: [
        '"Sort caf\\xc3\\xa9\\s\\u{1F4E6 41}\\101\\q #{x}."',
        '"Sort #@x\nit."',
        "'Sort \\d \\'it\\' \\\\ #{y}.'",
        "%q(Sort (it)\n\\) now.)",
        "%Q[Sort [#{x}].]",
        '"Sort it.\\n" \\\n  "Use #{x}.\\n" \\\n  \'Be brief.\'',
        '"Sort " + "it."',
        "<<TEXT\nSort #{x}.\n  Be\\tbrief.\nTEXT",
        "<<-TEXT\n  Sort it.\n  TEXT",
        "<<~TEXT.freeze # stays\n    Sort #{x}.\n\n  \n      \n      Be \\\n    brief.\\n  Now.\n    \\tEnd.\n  TEXT",
        "<<~TEXT\n\n\tSort it.\n\t\tNow.\nTEXT",
        "<<~'TEXT'\n  Sort \\d #{y} \\\n    it.\nTEXT",
        '<<~"THE END"\n  #{x} is\n   "it".\nTHE END',
        "<<~TEXT\nTEXT",
      ],
    },
    kt: {
      wrap: (literal, name) => `val ${name} = ${literal} // stays\n`,
      literals: [
        '"Sort caf\\u00e9 for \\$5, $x and ${x}."',
        '"Sort it.\\n" +\n    "Use $x."',
        `${FENCE}Sort \\d "it" for \${'$'}y.\n  Use $x.${FENCE}`,
        `${FENCE}\n    Sort $x.\n\n      Be brief.\n  \n    End.\n${FENCE}.trimIndent()`,
        `${FENCE}\n    |Sort it.\n    |\n    |  Be brief.\n    ${FENCE}.trimMargin()`,
        `${FENCE}Sort it.\n    |Now.${FENCE}.trimMargin()`,
      ],
    },
    php: {
      wrap: (literal, name) => `$${name} = ${literal}; // stays\n`,
      literals: [
        "'Sort \\d \\'it\\' \\\\ $y.'",
        '"Sort caf\\xc3\\xa9\\u{1F4E6}\\101\\q \\$5 $x and {$x}."',
        "\"Sort $o->a,\n$a[k] and {$a['k']}.\"",
        "\"Sort it.\\n\"\n    . 'Be brief.'",
        '<<<TEXT\n    Sort "$x\\".\n\n      Be\\tbrief.\n    TEXT',
        "<<<'TEXT'\nSort \\d $y.\nTEXT",
      ],
    },
    json: {
      wrap: (literal, name) => `{ "a": 1, /* stays */ "${name}": ${literal}, "z": [] }\n`,
      literals: ['"Sort \\u00e9\\/it.\\nNow."'],
    },
    toml: {
      wrap: (literal, name) => `${name} = ${literal} # stays\n`,
      literals: ['"Sort it."', "'Sort C:\\it.'", `${FENCE}\nSort \\\n   it.\n${FENCE}`, "'''\nSort\nit.'''"],
    },
    yaml: {
      wrap: (literal, name) => `a: 1\n${name}: ${literal}\n\nz: [] # stays\n`,
      literals: [
        ...[
          "Sort it now # stays",
          "Sort it\n  now",
          "'Sort ''it''.'",
          '"Sort\\tit."',
          '"Sort\\n\\\n  \\ it\n\n  now\n  too."',
          "| # stays\n    Sort it.\n\n      Be brief.",
        ],
        ...[">-\n  Sort it\n  now.\n\n  End.", "|+\n  Sort it."],
      ],
    },
  };

const FRAMES: Record<string, (body: string) => string> = {
  php: (body) => `<?php\n${body}`,
  go: (body) => `package main\n${body}`,
  java: (body) => `class Main {\n${body}}\n`,
  rs: (body) => `fn main() {\n${body}}\n`,
};

export function fileOf(kind: string, literal: string): string {
  const body = KINDS[kind].wrap(literal, "P");
  return FRAMES[kind]?.(body) ?? body;
}

/** The string that `FILE#NAME` names in a text, and a way to write another there. */
export async function stringIn(setting: string, source: string) {
  const target = targetOf(setting);
  const reader = await TargetFile.open(target.file, [target]);
  return {
    ...reader.placeOf(target, source),
    write: (text: string) => reader.rewritten(source, [{ target, text }]).source,
    read: (other: string) => reader.placeOf(target, other),
  };
}

const AWKWARD = [
  ...[
    "Sort",
    "it.",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\t",
    '"',
    '""',
    '"""',
    "'",
    "'''",
    "`",
    "\\",
    "\\n",
    "\\u0041",
    "\\N{DASH}",
  ],
  ...[
    "{",
    "}",
    "{{",
    "}}",
    "${",
    "$",
    "{y}",
    "${y}",
    "#",
    " # ",
    '"#',
    ": ",
    "- ",
    "---",
    "%s",
    "//",
    "no",
    "12",
    "#{y}",
    "#@y",
    "#$",
    "(",
    "]",
    "\nTEXT\n",
  ],
  ...["é", "📦", "\r", "\0", "\x1b", "\x85", "\u2028", "\u3000", "\uFEFF", "\u202E"],
];

/** Edits of a text and wholly new ones, full of what trips up quoting. They keep its interpolations. */
export function candidatesFor({
  text,
  interpolations,
}: {
  text: string;
  interpolations: readonly string[];
}): fc.Arbitrary<string> {
  const junk = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 6 }).map((parts) => parts.join(""));
  const words = text.split(/(\s)/);
  const edited = fc
    .tuple(fc.nat(words.length), fc.nat(2), junk)
    .map(([at, removed, added]) => words.toSpliced(at, removed, added).join(""))
    .filter((candidate) => interpolations.every((written) => candidate.includes(written)));
  return fc.oneof(
    edited,
    fc.tuple(junk, junk).map((sides) => sides.join(interpolations.join(" "))),
  );
}
