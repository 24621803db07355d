declare module "nunjucks/src/parser.js" {
  /** Which fields a node has depends on its `typename`. */
  export interface Node {
    typename: string;
    fields: string[];
    value: unknown;
    children: Node[];
    target: Node;
    targets: Node[];
    val: Node;
    key: Node;
    name: Node;
    args: Node;
    arr: Node;
    cond: Node;
    body?: Node;
    else_?: Node;
    left: Node;
    right: Node;
    expr: Node;
    ops: Node[];
    type: string;
  }
  const parser: { parse(text: string): Node };
  export default parser;
}

declare module "nunjucks/src/filters.js" {
  const filters: Record<string, (...values: unknown[]) => unknown>;
  export default filters;
}

declare module "nunjucks/src/tests.js" {
  const tests: Record<string, (...values: unknown[]) => boolean>;
  export default tests;
}
