// Each reads `request.json` beside itself, loads its programs, calls the first if it is given arguments, and writes
// `reply.json`. The standard streams are left to the user's code.

const javascript = String.raw`
const { writeFileSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const { programs, given } = require("./request.json");

const compiled = (body) => new Function("output", "context", body);

// One line is an expression, which declarations may come before.
function inline(code) {
  if (code.includes("\n")) return compiled(code);
  const ends = /^\s*(const|let|var)\s/.test(code) ? [...code.matchAll(/;(?![\s;]*$)/g)] : [];
  for (const start of [...ends.map(({ index }) => index + 1).reverse(), 0]) {
    try {
      // This fails where the semicolon is inside a string or a block.
      compiled(code.slice(0, start));
      return compiled(code.slice(0, start) + " return " + code.slice(start));
    } catch {}
  }
  return compiled(code);
}

async function loaded({ code, file, name }) {
  if (code !== undefined) return inline(code.trimEnd());
  const exported = await import(pathToFileURL(resolve(file)));
  const found = [exported, exported.default, exported.default?.default]
    .map((holder) => (name ? holder?.[name] : holder))
    .find((one) => typeof one === "function");
  if (!found) throw new Error("it exports no function" + (name ? " " + name : ""));
  return found;
}

async function reply() {
  for (const [at, program] of programs.entries()) {
    let run;
    try {
      run = await loaded(program);
    } catch (error) {
      return { unfit: at, error: String(error) };
    }
    if (!given) continue;
    try {
      return { value: await run(...given) };
    } catch (error) {
      return { error: String(error) };
    }
  }
  return {};
}

reply().then((result) => {
  writeFileSync(join(__dirname, "reply.json"), JSON.stringify(result));
  process.exit(0);
});
`;

const python = String.raw`
import asyncio, dataclasses, importlib.util, inspect, json, math, os, sys, textwrap

here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(here, "request.json"), encoding="utf-8") as file:
    request = json.load(file)

def loaded(program):
    if "code" in program:
        code = program["code"]
        body = textwrap.indent(code, "    ") if "\n" in code else "    return " + code
        names = {"json": json, "math": math}
        exec("def main(output, context):\n" + body, names)
        return names["main"]
    path = os.path.abspath(program["file"])
    sys.path.insert(0, os.path.dirname(path))
    spec = importlib.util.spec_from_file_location(os.path.basename(path)[:-3], path)
    found = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, found)
    spec.loader.exec_module(found)
    for name in program["name"].split("."):
        found = getattr(found, name)
    return found

def told(error):
    return type(error).__name__ + ": " + str(error)

def plain(value):
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    return value.tolist() if hasattr(value, "tolist") else vars(value)

def reply():
    for at, program in enumerate(request["programs"]):
        try:
            run = loaded(program)
        except Exception as error:
            return json.dumps({"unfit": at, "error": told(error)})
        if "given" not in request:
            continue
        try:
            value = run(*request["given"])
            if inspect.iscoroutine(value):
                value = asyncio.run(value)
            return json.dumps({"value": value}, default=plain, allow_nan=False)
        except Exception as error:
            return json.dumps({"error": told(error)})
    return "{}"

text = reply()
with open(os.path.join(here, "reply.json"), "w", encoding="utf-8") as file:
    file.write(text)
`;

export const RUNNERS = {
  javascript: { file: "runner.cjs", source: javascript },
  python: { file: "runner.py", source: python },
};
