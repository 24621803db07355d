import { Fragment, type JSX } from "preact";
import type { Details } from "../reports/details";

export function DetailsPane({ details, onClose }: { details: Details; onClose: () => void }): JSX.Element {
  return (
    <aside aria-label="Details">
      <div class="title">
        <h2>{details.title}</h2>
        <button class="link" onClick={onClose}>
          Close
        </button>
      </div>
      <dl>
        {details.fields.map(([name, text], index) => (
          <Fragment key={index}>
            <dt class="quiet">{name}</dt>
            <dd>{text}</dd>
          </Fragment>
        ))}
      </dl>
    </aside>
  );
}
