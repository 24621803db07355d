import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Breakdown, Confusion } from "../reports/panel/breakdown";
import { useAnswer } from "./host";
import { useNames } from "./names";
import { Picker } from "./Picker";
import type { Selection, ViewProps } from "./selection";

/** Where the selected candidate, or else the leader, does well and badly beside the seed. */
export function Slices({ view, selection }: ViewProps): JSX.Element {
  const { candidates, isComparison } = view;
  const [column, setColumn] = useState<string>();
  const [seed] = candidates;
  const chosen =
    candidates.find(({ id }) => id === selection.candidateId) ??
    candidates.find(({ isLeader }) => isLeader) ??
    candidates.at(isComparison ? -1 : 0);
  const [seedId = "", id = ""] = [seed?.id, chosen?.id];
  // A comparison's table always has both sides, whichever of them the matrix shows.
  const otherId = isComparison ? (candidates.at(-1)?.id ?? id) : id;
  const answer = useAnswer({ about: "breakdown", ids: [seedId, otherId], shownId: id, column }, view);
  const nameOf = useNames();
  if (answer?.columns.length === 0) return <p class="empty">This task has no examples, and so no slices.</p>;

  return (
    <section aria-label="Slices">
      <div class="controls">
        <Picker
          label="Scores by"
          options={(answer?.columns ?? []).map((name) => ({ value: name, label: name }))}
          value={answer?.column ?? ""}
          onChange={setColumn}
        />
        <Picker
          label="Version"
          options={candidates.map((one) => ({ value: one.id, label: nameOf(one.id) }))}
          value={id}
          onChange={(candidateId) => selection.select({ candidateId })}
        />
      </div>
      {answer && (
        <div class="wide" role="group" aria-label="Scores" tabIndex={0}>
          <Scores answer={answer} names={[...new Set([seedId, otherId])].map(nameOf)} />
        </div>
      )}
      {answer?.confusion && (
        <Matrix confusion={answer.confusion} candidateId={id} name={nameOf(id)} selection={selection} />
      )}
    </section>
  );
}

function Scores({ answer: { column, slices }, names }: { answer: Breakdown; names: string[] }): JSX.Element {
  const isPair = names.length > 1;
  return (
    <table class="figures" aria-label={`Scores by ${column ?? ""}`}>
      <thead>
        <tr>
          {[column, "examples", ...names, ...(isPair ? ["change"] : [])].map((name, at) => (
            <th key={at} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {slices.map(({ value, rows, scores, change, isWorse }) => (
          <tr key={value}>
            <th scope="row">{value}</th>
            <td>{rows}</td>
            {scores.slice(0, names.length).map((score, at) => (
              <td key={at}>{score}</td>
            ))}
            {isPair && (
              <td class={isWorse ? "fell" : undefined}>{isWorse ? `✗ worse, ${change}` : change}</td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface MatrixProps {
  confusion: Confusion;
  candidateId: string;
  name: string;
  selection: Selection;
}

function Matrix({ confusion: { given, lines }, candidateId, name, selection }: MatrixProps): JSX.Element {
  const showNext = (ids: string[]): void =>
    selection.select({ candidateId, rowId: ids[(ids.indexOf(selection.rowId ?? "") + 1) % ids.length] });
  return (
    <>
      <h2 id="confusion">
        Confusion matrix of {name} <span class="quiet">Click a count to go through its examples.</span>
      </h2>
      <div class="wide">
        <table class="figures matrix" aria-labelledby="confusion">
          <thead>
            <tr>
              <th scope="col" class="quiet">
                expected ↓ given →
              </th>
              {given.map((label) => (
                <th key={label} scope="col">
                  {label}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {lines.map(({ label, cells }, line) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {cells.map((ids, at) => (
                  <td key={at} class={ids.length === 0 ? "quiet" : at === line ? "right" : "wrong"}>
                    {ids.length === 0 ? (
                      0
                    ) : (
                      <button
                        class="link"
                        aria-label={`${ids.length} expected ${label}, given ${given[at] ?? ""}`}
                        aria-pressed={ids.includes(selection.rowId ?? "")}
                        onClick={() => showNext(ids)}
                      >
                        {ids.length}
                      </button>
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
