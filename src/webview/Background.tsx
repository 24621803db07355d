import type { JSX } from "preact";
import type { RunView } from "../reports/runView";

/** What the run spent, and what it looked up. */
export function Background({ view: { spending, research } }: { view: RunView }): JSX.Element {
  return (
    <>
      {spending.length > 0 && (
        <section aria-labelledby="spending">
          <h2 id="spending">Tokens and cost</h2>
          {spending.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </section>
      )}
      {research && (
        <section aria-labelledby="research">
          <h2 id="research">Web research</h2>
          <p class="as-written">{research.text}</p>
          <ul>
            {research.sources.map(({ url, title }) => (
              <li key={url}>
                {/^https?:\/\//.test(url) ? <a href={url}>{url}</a> : url} <span class="quiet">{title}</span>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
