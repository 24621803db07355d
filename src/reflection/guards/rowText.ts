import type { Components, Quote } from "../../record/events";
import { remembered } from "../../requests/remembered";
import { leavesOf } from "../../text/json";
import { privateValuesIn } from "./privateValues";
import { cellsIn, Quotes, type QuotedRows } from "./quotes";

export const ROW_TEXT_POLICIES = ["safe", "none", "all"] as const;
export type RowTextPolicy = (typeof ROW_TEXT_POLICIES)[number];

const RULES: Record<RowTextPolicy, string | undefined> = {
  safe: "Copy no email address, phone number, card number or key from a row.",
  none: "Copy no text from a row, not even a phrase or a name. Make up any example that you give, and put what you learn in your own words.",
  all: undefined,
};

/** What a candidate holds of the user's rows, and whether it may. What the seed already held is the user's own. */
export class RowText {
  private readonly seed: string;
  private readonly seedLines: Set<string>;
  private readonly quotes: Quotes;
  /** A parent is asked about again for each of its children. */
  private readonly quotesInText = remembered((text) => this.quotes.in(text));
  private ofRows?: Set<string>;

  constructor(
    readonly policy: RowTextPolicy,
    private readonly source: QuotedRows & { seed: Components },
  ) {
    this.seed = textOf(source.seed);
    this.seedLines = new Set(this.seed.split("\n"));
    this.quotes = new Quotes(source, this.seed);
  }

  /** What the reflection model is told. */
  get rule(): string | undefined {
    return RULES[this.policy];
  }

  mayHold(example: string): boolean {
    return this.policy === "all" || (this.policy === "safe" && privateValuesIn(example).size === 0);
  }

  /** Says what kind of text it holds and never the text, since a refusal is shown and stored. */
  faultOf(components: Components): string | undefined {
    if (this.policy === "all") return undefined;
    const text = textOf(components);
    const added = text.split("\n").filter((line) => !this.seedLines.has(line));
    const own = privateValuesIn(this.seed);
    const found = [...privateValuesIn(added.join("\n"))].filter(([value]) => !own.has(value));
    const [, kind] = found.find(([value]) => this.privateValues.has(value)) ?? [];
    if (kind) return `The proposal holds ${kind} from a row.`;
    return this.policy === "none" && this.quotes.hasAny(text)
      ? "The proposal copies text from a row."
      : undefined;
  }

  quotesIn(components: Components): Quote[] {
    return this.quotesInText(textOf(components));
  }

  private get privateValues(): Set<string> {
    // JSON text is read as it is written too, since a key may be an address, and a long number may lose digits.
    const textsOf = (value: unknown): string[] => [...leavesOf(value).map(String), ...cellsIn(value)];
    return (this.ofRows ??= new Set(
      this.source.rows.flatMap(({ value }) =>
        [...new Set(textsOf(value))].flatMap((text) => [...privateValuesIn(text).keys()]),
      ),
    ));
  }
}

function textOf(components: Components): string {
  return Object.values(components).join("\n");
}
