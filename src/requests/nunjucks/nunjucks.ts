import filters from "nunjucks/src/filters.js";
import parser, { type Node } from "nunjucks/src/parser.js";
import tests from "nunjucks/src/tests.js";
import { messageOf } from "../../problem";

// Nunjucks compiles a template to JavaScript, from which any code can be reached, and a model writes our templates.
// So only its parser and its filters are used, and the tree is walked here, where nothing of a value can be called.

type Scope = Map<string, unknown>;

const FILTERS = new Map(Object.entries(filters));
FILTERS.set("load", (text) => JSON.parse(String(text)));
FILTERS.delete("random");
const TESTS = new Map(Object.entries(tests));
const FILTER_HOST = { env: { opts: {}, getTest: (name: string) => TESTS.get(name) } };

// JavaScript's own loose operators, whatever the types: Nunjucks compiles to those.
const OPERATORS: Record<string, ((left: number, right: number) => unknown) | undefined> = {
  Add: (left, right) => left + right,
  Sub: (left, right) => left - right,
  Mul: (left, right) => left * right,
  Div: (left, right) => left / right,
  Mod: (left, right) => left % right,
  Concat: (left, right) => String(left) + String(right),
  /* eslint-disable eqeqeq -- a table's "3" must equal 3 here, as it does there */
  "==": (left, right) => left == right,
  "!=": (left, right) => left != right,
  /* eslint-enable eqeqeq */
  "===": (left, right) => left === right,
  "!==": (left, right) => left !== right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};
const OTHER_NODES = new Set(
  `Root NodeList Output TemplateData Literal Symbol Group Array Dict KeywordArgs Pair LookupVal If InlineIf For Set
  Capture Filter Is In And Or Not Neg Compare CompareOperand`.split(/\s+/),
);

/** A template in promptfoo's language. */
export class NunjucksTemplate {
  /** Those that it takes from outside. */
  readonly names: string[];
  private readonly root: Node;

  /** Throws if the text is not valid, or holds anything that is not rendered here. */
  constructor(text: string) {
    try {
      this.root = parser.parse(text);
    } catch (error) {
      throw new Error(messageOf(error).replace(/^parse\w+: /, ""), { cause: error });
    }
    this.names = [...new Set(freeNamesIn(this.root, new Set()))];
  }

  render(values: Readonly<Record<string, unknown>>): string {
    return textOf(this.root, new Map(Object.entries(values)));
  }
}

function freeNamesIn(node: Node, bound: Set<unknown>): string[] {
  const under = (nodes: unknown[], names = bound): string[] =>
    nodes.flat().flatMap((one) => (isNode(one) ? freeNamesIn(one, names) : []));
  const { typename } = node;
  if (typename === "FunCall")
    throw new Error(`the call of ${String(node.name.value ?? node.name.val.value)}() is not supported`);
  if (!OTHER_NODES.has(typename) && !OPERATORS[typename])
    throw new Error(`${typename.toLowerCase()} is not supported`);
  switch (typename) {
    case "Symbol":
      return bound.has(node.value) ? [] : [String(node.value)];
    case "Filter":
      if (!FILTERS.has(String(node.name.value)))
        throw new Error(`the filter ${String(node.name.value)} is not supported`);
      return under([node.args]);
    case "Is":
      return under([node.left, node.right.args]);
    case "Pair":
      return under([node.value]);
    case "For":
      return [
        ...under([node.arr, node.else_]),
        ...under([node.body], new Set([...bound, "loop", ...loopNamesOf(node)])),
      ];
    case "Set": {
      const names = under([node.value, node.body]);
      for (const { value } of node.targets) bound.add(value);
      return names;
    }
    default:
      return under(node.fields.map((field) => node[field as keyof Node]));
  }
}

function textOf(node: Node | undefined, scope: Scope): string {
  if (!node) return "";
  switch (node.typename) {
    case "Root":
    case "NodeList":
    case "Output":
      return node.children.map((child) => textOf(child, scope)).join("");
    case "If":
      return textOf(valueOf(node.cond, scope) ? node.body : node.else_, scope);
    case "For":
      return loopText(node, scope);
    case "Set": {
      const value = valueOf(isNode(node.value) ? node.value : node.body, scope);
      for (const target of node.targets) scope.set(String(target.value), value);
      return "";
    }
    default:
      // As JavaScript prints it: a list has commas, and a record is `[object Object]`.
      return [valueOf(node, scope)].join("");
  }
}

function loopText(node: Node, outer: Scope): string {
  const [names, given] = [loopNamesOf(node), valueOf(node.arr, outer)];
  const isList = Array.isArray(given) || typeof given === "string";
  const items = isList ? Array.from<unknown>(given) : names.length > 1 ? Object.entries(given ?? {}) : [];
  const { length } = items;
  const scope = new Map(outer);
  const texts = items.map((item, at) => {
    names.forEach((name, place) => scope.set(name, names.length > 1 ? memberOf(item, place) : item));
    const [index, revindex] = [at + 1, length - at];
    const ends = { first: at === 0, last: index === length };
    scope.set("loop", { index, index0: at, revindex, revindex0: revindex - 1, length, ...ends });
    return textOf(node.body, scope);
  });
  // What a loop sets outlives it only where the name was known before.
  for (const name of outer.keys()) if (![...names, "loop"].includes(name)) outer.set(name, scope.get(name));
  return length > 0 ? texts.join("") : textOf(node.else_, outer);
}

function valueOf(node: Node | undefined, scope: Scope): unknown {
  if (!node) return "";
  const of = (inner: Node | undefined): unknown => valueOf(inner, scope);
  const operated = (name: string, left: unknown, right: Node): unknown =>
    OPERATORS[name]?.(left as number, of(right) as number);
  switch (node.typename) {
    case "TemplateData":
    case "Literal":
      return node.value;
    case "Symbol":
      return scope.get(String(node.value));
    case "Group":
      return of(node.children.at(-1));
    case "Array":
      return node.children.map(of);
    case "Dict":
    case "KeywordArgs": {
      const pairs = node.children.map(({ key, value }) => [String(key.value), of(value as Node)] as const);
      return { ...Object.fromEntries(pairs), ...(node.typename === "KeywordArgs" && { __keywords: true }) };
    }
    case "LookupVal":
      return memberOf(of(node.target), of(node.val));
    case "InlineIf":
      return of(of(node.cond) ? node.body : node.else_);
    case "Capture":
      return textOf(node.body, scope);
    case "Filter":
      return FILTERS.get(String(node.name.value))?.apply(FILTER_HOST, node.args.children.map(of));
    case "Is": {
      const takesValues = node.right.typename === "FunCall";
      const name = String((takesValues ? node.right.name : node.right).value);
      const test = TESTS.get(name);
      if (!test) throw new Error(`there is no test ${name}`);
      return test(of(node.left), ...(takesValues ? node.right.args.children.map(of) : []));
    }
    case "In": {
      const [item, all] = [of(node.left) as string, of(node.right)];
      const isList = Array.isArray(all) || typeof all === "string";
      return isList ? all.includes(item) : memberOf(all, item) !== undefined;
    }
    case "And":
    case "Or": {
      const left = of(node.left);
      return Boolean(left) === (node.typename === "Or") ? left : of(node.right);
    }
    case "Not":
      // As JavaScript reads `!a == b`.
      return node.target.typename === "Compare"
        ? of(changed(node.target, { expr: changed(node, { target: node.target.expr }) }))
        : !of(node.target);
    case "Neg":
      return -Number(of(node.target));
    case "Compare":
      return node.ops.reduce((left, { type, expr }) => operated(type, left, expr), of(node.expr));
    default:
      // The parser ranks these, and JavaScript then takes them from left to right.
      if ([node, node.right].every(({ typename }) => ["Mul", "Div", "Mod"].includes(typename)))
        return of(changed(node.right, { left: changed(node, { right: node.right.left }) }));
      return operated(node.typename, of(node.left), node.right);
  }
}

function changed(node: Node, fields: Partial<Node>): Node {
  // A node inherits its type's name.
  return { ...node, typename: node.typename, ...fields };
}

function memberOf(value: unknown, key: unknown): unknown {
  const members = Object(value) as Record<string, unknown>;
  return Object.hasOwn(members, String(key)) ? members[String(key)] : undefined;
}

function loopNamesOf({ name }: Node): string[] {
  return (name.typename === "Array" ? name.children : [name]).map(({ value }) => String(value));
}

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null && "typename" in value;
}
