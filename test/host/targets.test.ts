import assert from "node:assert/strict";
import * as vscode from "vscode";
import { LEARNED_RULE, REWORDED_OPENING } from "../support/parcels";
import type { ScriptedModel } from "../support/scriptedModel";
import { until } from "../support/until";
import {
  closeEverything,
  createFile,
  openPreviews,
  optimize,
  review,
  setTask,
  textOf,
  type,
  useScriptedModel,
} from "./support";

const { executeCommand } = vscode.commands;
const replace = async (uri: vscode.Uri, text: string) => {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, 1000, 0), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
};
const lensesOn = async (uri: vscode.Uri) => {
  await vscode.workspace.openTextDocument(uri);
  const lenses = await executeCommand<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uri);
  return lenses.map(({ command }) => command!.title).join(" | ");
};

describe("targets, in the extension host:", () => {
  let model: ScriptedModel;
  const proposing = (edit: (parent: string) => string) =>
    (model.options.reply = ({ model, messages }) => {
      const parent = /<current>\n([^]*?)\n<\/current>/.exec(messages[0].content)?.[1];
      return model === "reflect" && parent ? `<proposal>\n${edit(parent)}\n</proposal>` : undefined;
    });

  before(async () => (model = await useScriptedModel()));
  after(() => model.close());
  afterEach(async () => {
    model.options.reply = undefined;
    await closeEverything();
  });

  it("two hunks on one line of a CRLF file, through a broken edit and a formatter", async () => {
    const file = await createFile(
      "one.py",
      "\uFEFFx = 1\r\nP = 'Sort each parcel.\\nThe depot opens at six.\\nAnswer air or road.'",
    );
    await setTask("one.py#P");
    const preview = await review(await optimize(file));
    assert.match(await lensesOn(preview), /Accept \| \S+ Reject \| 1 of 2/);
    await type(file, 0, "(");
    await until(async () => assert.match(await lensesOn(preview), /the file doesn't parse/));
    await replace(file, 'x = 1\n\nP = "Sort each parcel.\\nThe depot opens at ten.\\nAnswer air or road."');
    await executeCommand("gepa.review.accept", preview, 0);
    assert.equal(
      await textOf(file),
      `x = 1\r\n\r\nP = "${REWORDED_OPENING}\\nThe depot opens at ten.\\nAnswer air or road."`,
    );
  });

  it("a hunk that moves a placeholder is taken only after the one that puts it back", async () => {
    const source = 'P = f"""{input}\nSort it.\nNow.\nEnd."""\n';
    const file = await createFile("moved.py", source);
    await setTask("moved.py#P");
    proposing(() => `Sort it.\nNow.\n{input}\nEnd.`);
    const preview = await review(await optimize(file));
    await executeCommand("gepa.review.accept", preview, 0);
    assert.equal(await textOf(file), source);
    await executeCommand("gepa.review.accept", preview, 1);
    await executeCommand("gepa.review.accept", preview, 0);
    assert.equal(await textOf(file), 'P = f"""Sort it.\nNow.\n{input}\nEnd."""\n');
  });

  it("Accept All changes no file while one has a conflict", async () => {
    const [one, other] = [await createFile("a.yml", "p: Sort it\n"), await createFile("b.md", "Send it\n")];
    await setTask(undefined, { targets: { a: "a.yml#p", b: "b.md" }, search: { components: "together" } });
    proposing((parent) => (parent.includes(" now") ? parent : `${parent} now`));
    const preview = await review(await optimize(one));
    await type(other, 0, " soon", "Send it".length);
    await executeCommand("gepa.review.acceptAll", preview);
    assert.deepEqual([await textOf(one), await textOf(other)], ["p: Sort it\n", "Send it soon\n"]);
    await replace(other, "Send it\n");
    await executeCommand("gepa.review.acceptAll", preview);
    assert.deepEqual(
      [await textOf(one), await textOf(other), openPreviews()],
      ["p: Sort it now\n", "Send it now\n", []],
    );
  });

  it("steps between the candidates of the frontier", async () => {
    const file = await createFile("frontier.md", "Sort.\n");
    await setTask("frontier.md", {
      strategy: "reference",
      budget: { maxIterations: 2 },
      search: { minibatchSize: 8 },
    });
    let count = 0;
    model.options.reply = ({ model, messages: [{ content }, input] }) => {
      if (model === "reflect") return ["lamp", "kettle atlas"][count++];
      return input.content.includes("urgent") && content.includes(input.content.split(" ")[2])
        ? "air"
        : "road";
    };
    await review(await optimize(file));
    for (const [command, text] of [
      ["next", "kettle atlas\n"],
      ["previous", "lamp\n"],
    ]) {
      await executeCommand(`gepa.review.${command}`);
      await until(async () => assert.deepEqual(await Promise.all(openPreviews().map(textOf)), [text]));
    }
  });

  it("a lens is on prompt files and targets only, and can be turned off", async () => {
    const [skill, plain] = [
      await createFile("SKILL.md", LEARNED_RULE),
      await createFile("plain.md", LEARNED_RULE),
    ];
    assert.deepEqual([await lensesOn(skill), await lensesOn(plain)], ["$(sparkle) Optimize", ""]);
    await setTask({ file: "plain.md", frozen: [LEARNED_RULE] });
    assert.match(await lensesOn(plain), /Optimize.*Frozen/);
    await executeCommand("gepa.unfreeze", plain, LEARNED_RULE);
    await until(async () => assert.doesNotMatch(await lensesOn(plain), /Frozen/));
    await vscode.workspace.getConfiguration("gepa").update("codeLens", false);
    assert.deepEqual([await lensesOn(skill), await lensesOn(plain)], ["", ""]);
  });
});
