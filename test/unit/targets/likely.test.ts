import assert from "node:assert/strict";
import { MENTIONS_MODELS } from "../../../src/targets/likely";
import { promptsIn } from "../../../src/targets/promptsIn";
import { TargetFile } from "../../../src/targets/targetFile";

const [YES, NO] = ["Sort each parcel.", "No van was free."];

describe("the likely prompts of", () => {
  const cases: Record<string, string> = {
    "a.go": `package a\nconst systemPrompt = \`${YES}\`\nfunc f() { log.Printf("${NO}"); e := errors.New("${NO}") }\n`,
    "A.java": `class A {\n@Tool("${YES}")\nint f() { throw new IllegalStateException("${NO}"); }\n}\n`,
    "A.cs": `var m = new SystemChatMessage("${YES}"); // OpenAI\nConsole.WriteLine("${NO}");\n`,
    "a.kt": `val agent = AIAgent(systemPrompt = "${YES}")\nfun f() = println("${NO}")\n`,
    "a.rb": `chat.with_instructions(<<~T)\n  ${YES}\nT\nputs "${NO}"\n`,
    "a.php": `<?php $m = [['role' => 'system', 'content' => '${YES}']]; echo '${NO}';`,
    "a.rs": `fn f() { let a = openai.agent("m").preamble("${YES}").build(); println!("${NO}"); }`,
    "a.ts": `const prompt = dedent\`${YES}\`;\nrl.question("${NO}");\nconst page = { description: "${NO}" };`,
    "a.py": `text = "${YES}"\nllm.invoke(text)\nother = "${NO}"\nprint(other)\nclick.option("-a", prompt="${NO}")\ngetpass(prompt="${NO}")\n`,
    "a.json": `{"description": "${NO}", "tools": [{"description": "${YES}"}]}`,
    "a.toml": `title = "${NO}"\n[agent]\ninstructions = "${YES}"\n`,
  };
  for (const [file, source] of Object.entries(cases))
    it(file, async () => {
      assert.match(source, MENTIONS_MODELS);
      const found = promptsIn(await TargetFile.open(file), source);
      assert.deepEqual(
        found.map(({ text }) => text.trim()),
        [YES],
      );
    });
});
