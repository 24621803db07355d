import { Environment, Interpreter, type parse } from "@huggingface/jinja";
import { FILTERS } from "./jinjaFilters";
import { formatted, numberOf, str } from "./python";

type Value = ReturnType<Interpreter["evaluate"]>;

/** The fields that we read of the engine's syntax tree, whose types it doesn't export. */
interface Node {
  type: string;
  value?: unknown;
  operand?: Node;
  filter?: Node;
  callee?: Node;
  args?: Node[];
  key?: Node;
  left?: Node;
  right?: Node;
  operator?: { value: string };
  object?: Node;
  property?: Node;
}

const CONSTANTS = { true: true, True: true, false: false, False: false, none: null, None: null };

export function interpret(program: ReturnType<typeof parse>, values: Record<string, unknown>): string {
  const environment = new Environment();
  for (const [name, value] of Object.entries({ range, ...values, ...CONSTANTS }))
    environment.set(name, value);
  return str(plainOf(new Extended(environment).run(program)));
}

const TEXT_OPERATORS: Record<string, ((text: string, other: unknown) => unknown) | undefined> = {
  "*": (text, times) => text.repeat(Math.max(0, numberOf(times))),
  "%": (text, values) => formatted(text, [values].flat()),
};

/** The engine can't be given a filter or an operator, so ours are applied before it sees them. */
class Extended extends Interpreter {
  override evaluate(node: Node | undefined, environment: Environment): Value {
    if (node?.type === "Known") return node.value as Value;
    if (node?.type === "FilterExpression") return this.filtered(node, environment);
    const { callee, args = [], operator } = node ?? {};
    if (callee?.property?.value === "join" && callee.object) {
      const filter = { type: "CallExpression", callee: callee.property, args: [callee.object] };
      return this.filtered({ type: "FilterExpression", operand: args[0], filter }, environment);
    }
    const operate = node?.type === "BinaryExpression" && TEXT_OPERATORS[operator?.value ?? ""];
    if (!operate) return this.asEngine(node, environment);
    const left = this.evaluate(node.left, environment);
    if (typeof left.value === "string")
      return valueOf(operate(left.value, plainOf(this.evaluate(node.right, environment))));
    const rest: Node = { ...node, left: { type: "Known", value: left } };
    return this.asEngine(rest, environment);
  }

  private asEngine(node: Node | undefined, environment: Environment): Value {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- It exports no class of node, and tells them by their type.
    return super.evaluate(node, environment);
  }

  private filtered(node: Node, environment: Environment): Value {
    const { callee = node.filter, args = [] } = node.filter ?? {};
    const name = str(callee?.value);
    const filter = FILTERS.get(name);
    if (!filter && name !== "string") return this.asEngine(node, environment);

    const operand = this.evaluate(node.operand, environment);
    if (!filter) return valueOf(textOf(operand));
    const read = (one: Node): unknown => plainOf(this.evaluate(one, environment));
    const known = (value: unknown): Node => ({ type: "Known", value: valueOf(value) });
    const result = filter(plainOf(operand), {
      listed: args.filter(({ key }) => !key).map(read),
      named: Object.fromEntries(
        args.flatMap(({ key, value }) => (key ? [[str(key.value), read(value as Node)]] : [])),
      ),
      filter: (other, value, listed) => {
        const callee = { type: "Identifier", value: other };
        const call = listed.length > 0 ? { type: "CallExpression", callee, args: listed.map(known) } : callee;
        return read({ type: node.type, operand: known(value), filter: call });
      },
      test: (other, value) => {
        const test = environment.tests.get(other);
        if (!test) throw new Error(`Unknown test: ${other}`);
        return test(valueOf(value));
      },
    });
    // JavaScript has one kind of number, where Python prints 3.0 and 3.
    if (result === plainOf(operand)) return operand;
    const isFloat = name === "round" && !Number.isInteger(numberOf(plainOf(operand)));
    const float: Node = { type: "FloatLiteral", value: result };
    return isFloat ? this.asEngine(float, environment) : valueOf(result);
  }
}

function valueOf(plain: unknown): Value {
  return new Environment().set("value", plain);
}

function plainOf({ type, value }: Value): unknown {
  if (type === "NullValue") return null;
  if (Array.isArray(value)) return value.map(plainOf);
  if (!(value instanceof Map)) return value;
  return Object.fromEntries([...value].map(([name, field]) => [name, plainOf(field)]));
}

function textOf(value: Value): string {
  return str(plainOf(value)) + (value.type === "FloatValue" && Number.isInteger(value.value) ? ".0" : "");
}

function range(first: number, end?: number, step = 1): number[] {
  const [from, to] = end === undefined ? [0, first] : [first, end];
  return Array.from({ length: Math.ceil((to - from) / step) }, (_, at) => from + at * step);
}
