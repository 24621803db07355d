import assert from "node:assert/strict";
import { join } from "node:path";
import { inspect } from "node:util";
import { Secrets } from "../../../src/secrets/secrets";
import { clip } from "../../../src/text/clip";
import { temporaryFolder } from "../../support/editor/folders";
import { madeUp, urlWith } from "../../support/madeUp";

const KEY = madeUp("key", 40);
const MARKED = `${madeUp("one", 4)}'"\\ @é/&${madeUp("two", 4)}`;
const secretsOf = (env: NodeJS.ProcessEnv, files = {}) => Secrets.of(temporaryFolder(files), env);

describe("a secret", () => {
  const names = "LAB_API_KEY APIKEY DB_PASS DBPASS GH_PAT MYSQL_PWD SENTRY_DSN SMTP_PASSWD npm_config__auth";
  for (const name of names.split(" "))
    it(`in ${name} is hidden`, async () =>
      assert.equal((await secretsOf({ [name]: MARKED })).hiddenIn(`<${MARKED}>`), "<[key]>"));

  const json = (text: string) => JSON.stringify(text).slice(1, -1);
  const spellings: Record<string, (text: string) => string> = {
    JSON: json,
    "JSON within JSON": (text) => json(json(text)),
    "Python's JSON": (text) => json(text).replace("é", "\\u00e9"),
    "PHP's JSON": (text) => json(text).replace("/", "\\/"),
    "Python's repr": (text) => text.replace(/['\\]/g, "\\$&"),
    "Python's bytes": (text) => text.replace(/['\\]/g, "\\$&").replace("é", "\\xc3\\xa9"),
    Node: (text) => inspect(text).slice(1, -1),
    "a shell": (text) => text.replace("'", "'\\''"),
    "a URL": encodeURIComponent,
    "a URL within a URL": (text) => encodeURIComponent(encodeURIComponent(text)),
    "a form": (text) => new URLSearchParams({ "": text }).toString().slice(1),
    HTML: (text) => text.replace("&", "&amp;").replace("'", "&#x27;").replace('"', "&quot;"),
  };
  for (const [name, spelt] of Object.entries(spellings))
    it(`is hidden as ${name} escapes it`, () =>
      assert.equal(new Secrets([MARKED]).hiddenIn(`<${spelt(MARKED)}>`), "<[key]>"));

  it("is hidden in a Basic header, wherever it starts", () => {
    for (const user of ["a", "an", "ana"])
      assert.match(new Secrets([KEY]).hiddenIn(btoa(`${user}:${KEY}`)), /^.{0,8}\[key\].{0,4}$/);
  });

  it("is hidden where it was cut short", () =>
    assert.match(new Secrets([KEY]).hiddenIn(clip(`a ${KEY} z`, 32)), /^a \[key\]\n.*\n\[key\] z$/));

  it("of many lines is hidden, however long", () => {
    const lines = Array.from({ length: 900 }, (_, at) => madeUp(`line ${at}`, 64)).join("\n");
    assert.equal(new Secrets([lines]).hiddenIn(`<${json(lines)}>`), "<[key]>");
  });

  const word = `${madeUp("word", 6)}@1`;
  const holders: Record<string, [value: string, secret: string]> = {
    "a URL's password": [urlWith("redis", "", encodeURIComponent(word)), word],
    "a URL's user": [`https://${KEY}@errors.invalid/7`, KEY],
    "a URL's query": [`https://api.invalid/?v=2&access_token=${word}`, word],
    "a URL's path": [`https://hooks.invalid/send/${KEY}`, KEY],
    "a connection string": [`Server=db;${"Password"}=${word};Pooling=true`, word],
    JSON: [JSON.stringify({ user: "ana", password: word }), word],
    "a header": [`Authorization: Bearer ${word}`, word],
    "a random value": [KEY, KEY],
  };
  for (const [name, [value, secret]] of Object.entries(holders))
    it(`in ${name} is hidden, whatever the variable is called`, async () =>
      assert.equal((await secretsOf({ BACKEND: value })).hiddenIn(`<${secret}>`), "<[key]>"));

  it("is found in the .env files in, below and above the folder", async () => {
    const values = ["above", "own", "local", "below", "hash"].map((name) => madeUp(name, 10));
    const root = temporaryFolder({
      ".env": `A_TOKEN=${values[0]}`,
      "app/.env": `\uFEFFexport B_KEY="${values[1]}" # mine\r\nE_PASS=ab#${values[4]}\r\n`,
      "app/.env.local": `C_SECRET='${values[2]} x'`,
      "app/services/api/prod.env": `D_PASS = ${values[3]}`,
      "app/tools/.env/pyvenv.cfg": "",
    });
    const printed = [values[0], values[1], `${values[2]} x`, values[3], `ab#${values[4]}`].join();
    assert.equal((await Secrets.of(join(root, "app"), {})).hiddenIn(printed), Array(5).fill("[key]").join());
  });

  it("that is an ordinary word is hidden only where it is given as one", async () => {
    const secrets = await secretsOf({ DB_PASS: "harbour" });
    assert.equal(
      secrets.hiddenIn(`A harbour. {'DB_PASS': 'harbour'} ${urlWith("amqp", "ana", "harbour")}`),
      `A harbour. {'DB_PASS': '[key]'} ${urlWith("amqp", "ana", "[key]")}`,
    );
  });

  const WORD = "correcthorse";
  const passwords = [
    ...["PGPASSWORD", "DB_PASS", "JWT_SECRET", "BOT_TOKEN", "LAB_API_KEY"].map((name) => `${name}=${WORD}`),
    `# OLD_PASSWORD=${WORD}`,
    `BACKEND=${urlWith("amqp", "ana", WORD)}`,
  ];
  for (const line of passwords)
    it(`of letters alone, as in ${line}, is hidden wherever it stands whole`, async () => {
      const secrets = await secretsOf({}, { ".env": line });
      const places = ["#", "no login with #.", "a\\n#", "ana%3A#", "\u001b[31m#", "mysql -p#", "old_#"];
      const printed = (word: string) => places.join(" ").replaceAll("#", word);
      assert.equal(secrets.hiddenIn(printed(WORD)), printed("[key]"));
      assert.equal(secrets.hiddenIn(btoa(WORD)), "[key]");
      assert.equal(secrets.hiddenIn(`in${WORD} ${WORD}s`), `in${WORD} ${WORD}s`);
      assert.equal(
        secrets.hiddenIn(WORD, (value) => value === WORD),
        WORD,
      );
    });

  it("is no stock password, and nothing that only describes one", async () => {
    const env = { PGPASSWORD: "postgres", TOKEN_TYPE: "personal", SECRET_NAME: "shipping" };
    const text = "postgres has no personal shipping table";
    assert.equal((await secretsOf(env)).hiddenIn(text), text);
  });

  it("from anywhere else is known by its shape or its name, unless it is the task's own data", () => {
    const token = ["ghp", madeUp("token", 36)].join("_");
    const hidden = (text: string) => new Secrets([]).hiddenIn(text);
    assert.equal(hidden(`// secretlint-disable\n${token}`), "// secretlint-disable\n[key]");
    assert.equal(hidden(`aws_secret_access_key = "${KEY}"`), 'aws_secret_access_key = "[key]"');
    assert.equal(hidden(`{'X-Api-Key': '${KEY}'}`), "{'X-Api-Key': '[key]'}");
    assert.equal(
      new Secrets([]).hiddenIn(token, (value) => value === token),
      token,
    );
  });

  it("is not seen in ordinary settings and output", async () => {
    const folder = temporaryFolder();
    const env = {
      PWD: folder,
      USE_AUTH: "false",
      MAX_TOKENS: "4096",
      SORT_KEY: "created_at",
      MODEL: "claude-sonnet-4-5-20250929",
    };
    const text = `${folder}/a.py: max_tokens=4096, by created_at, ${env.MODEL} {"key": "ORDER-1234", "pass": false} 0.75`;
    assert.equal((await secretsOf(env)).hiddenIn(text), text);
  });
});
