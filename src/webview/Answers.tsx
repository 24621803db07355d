import { Fragment, type ComponentChildren, type JSX } from "preact";
import type { Answers as View } from "../reports/panel/answers";

interface Props {
  answers: View;
  chart: ComponentChildren;
  budget: ComponentChildren;
  isOver: boolean;
}

export function Answers({ answers, chart, budget, isOver }: Props): JSX.Element {
  const { scores, measured, trust, cost } = answers;
  return (
    <div class="answers">
      <h2 class="quiet">How good is it?</h2>
      <div>
        <p class="scores">
          {scores.map(({ figure, name }, at) => (
            <Fragment key={at}>
              {at > 0 && <strong> → </strong>}
              <span>
                <strong>{figure}</strong> <span class="quiet">{name}</span>
              </span>
            </Fragment>
          ))}
        </p>
        <p class="measured">{measured}</p>
      </div>
      <h2 class="quiet">Can I trust that?</h2>
      <div>
        <p class="trust" role={isOver ? "status" : undefined}>
          <strong>{trust.short}</strong> {trust.more}
        </p>
        {chart}
      </div>
      {cost && <h2 class="quiet">{isOver ? "What did it cost?" : "What has it cost?"}</h2>}
      {cost && (
        <div>
          <p class="cost">
            <strong>{cost.short}</strong> {cost.more}
          </p>
          {budget}
        </div>
      )}
    </div>
  );
}
