import assert from "node:assert/strict";
import { plainProgramOf, scriptsIn } from "../../../src/evaluators/commandWords";

describe("a command's scripts:", () => {
  const cases: [command: string, scripts: string[]][] = [
    ["python3 eval.py --log out.txt", ["python3", "eval.py"]],
    ["./score {candidate} > log.txt 2>&1", ["./score"]],
    [`node "my tests/a.mjs" 'b c.TS'`, ["node", "my tests/a.mjs", "b c.TS"]],
    ["sh a.sh&&ruby b.rb|perl c.pl;(lua d.lua)", ["sh", "a.sh", "b.rb", "c.pl", "d.lua"]],
    ['run --config=a.py --hook="my b.js" "lr=1/c.py"', ["run", "a.py", "my b.js", "lr=1/c.py"]],
    ["SEED=1 python a.py", ["SEED", "a.py"]],
    ["python $HOME/a.py ${DIR}/b.py $(node c.js) '${'", ["python", "$HOME/a.py", "${DIR}/b.py", "c.js"]],
    ["python C#/a.py # then\npython b.py", ["python", "C#/a.py", "b.py"]],
    ["pytest tests/*.py", ["pytest", "tests/*.py"]],
    [
      String.raw`.venv\Scripts\python.exe tools\new.py`,
      [String.raw`.venv\Scripts\python.exe`, String.raw`tools\new.py`],
    ],
    [
      String.raw`"C:\Program Files\a.exe" "out\" \\host\b.ps1`,
      [String.raw`C:\Program Files\a.exe`, String.raw`\\host\b.ps1`],
    ],
    ["python a.py it's", ["python", "a.py"]],
    ["  ", []],
  ];
  for (const [command, scripts] of cases)
    it(JSON.stringify(command), () => assert.deepEqual(scriptsIn(command), scripts));
});

describe("a command's plainly named program:", () => {
  const cases: [command: string, program: string | undefined][] = [
    [" python3 a.py | tail", "python3"],
    ["./score", "./score"],
    [String.raw`bin\score.exe 1`, String.raw`bin\score.exe`],
    ["SEED=1 python a.py", undefined],
    ["$PYTHON a.py", undefined],
    ["2>log python a.py", undefined],
    ["f() { true; }; f", undefined],
    ["(cd a && make)", undefined],
    ["", undefined],
  ];
  for (const [command, program] of cases)
    it(JSON.stringify(command), () => assert.equal(plainProgramOf(command), program));
});
