import type { Guard } from "../../engine/ports";
import type { Evaluator } from "../../ledger/calls";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** Shorter values, such as a count of tokens, are also ordinary text. */
const LEAST_LENGTH = 8;

/** A program that fails often prints its environment. This keeps keys out of journals, reports and reflections. */
export class Secrets {
  private readonly values: string[];

  constructor(env: NodeJS.ProcessEnv) {
    this.values = Object.entries(env)
      .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) && /\d|.{16}/.test(value) ? value.trim() : []))
      .filter((value) => value.length >= LEAST_LENGTH)
      .sort((one, other) => other.length - one.length);
  }

  hiddenIn(text: string): string {
    return this.values.reduce((shown, value) => shown.replaceAll(value, "[key]"), text);
  }

  evaluator(inner: Evaluator): Evaluator {
    return {
      range: inner.range,
      isSpeed: inner.isSpeed,
      evaluate: async (...call) => {
        const { output, diagnostics, ...outcome } = await inner.evaluate(...call);
        return {
          ...(outcome.status === "failed" ? { ...outcome, error: this.hiddenIn(outcome.error) } : outcome),
          ...(output !== undefined && { output: this.hiddenIn(output) }),
          diagnostics: Object.fromEntries(
            Object.entries(diagnostics).map(([name, text]) => [name, this.hiddenIn(text)]),
          ),
        };
      },
    };
  }

  guard(inner: Guard): Guard {
    return async (...call) => {
      const objection = await inner(...call);
      return objection && this.hiddenIn(objection);
    };
  }
}
