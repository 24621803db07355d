import { render, type JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Details } from "../reports/details";
import type { RunView } from "../reports/runView";
import { Background } from "./Background";
import { DetailsPane } from "./DetailsPane";
import { Heatmap } from "./Heatmap";
import { listen, send } from "./host";
import { Iterations } from "./Iterations";
import type { Subject } from "./protocol";
import { Summary } from "./Summary";
import "./panel.css";

interface Shown {
  view: RunView;
  revealed?: Details;
}

function Page(): JSX.Element | null {
  const [shown, setShown] = useState<Shown>();
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type === "view") setShown(message);
    });
    send({ type: "ready" });
    return stop;
  }, []);
  // The key drops the selection when another run is shown.
  return shown ? <Run key={shown.view.id} view={shown.view} revealed={shown.revealed} /> : null;
}

function Run({ view, revealed }: Shown): JSX.Element {
  const [subject, select] = useState<Subject>();
  const details = useDetails(subject, view);
  useEffect(() => {
    if (revealed) select(undefined);
  }, [revealed?.title]);
  return (
    <>
      <main>
        <Summary view={view} />
        <Heatmap view={view} selected={subject} onSelect={select} />
        <Iterations iterations={view.iterations} selected={subject} onSelect={select} />
        <Background view={view} />
      </main>
      {subject && details && <DetailsPane details={details} onClose={() => select(undefined)} />}
      {!subject && revealed && (
        <DetailsPane details={revealed} onClose={() => send({ type: "hideRevealed" })} />
      )}
    </>
  );
}

/** Asked for again with each new view, since the selected cell may just have been scored. */
function useDetails(subject: Subject | undefined, view: RunView): Details | undefined {
  const [details, setDetails] = useState<Details>();
  useEffect(
    () =>
      listen((message) => {
        if (message.type === "details" && JSON.stringify(message.subject) === JSON.stringify(subject))
          setDetails(message.details);
      }),
    [subject],
  );
  useEffect(() => {
    if (subject) send({ type: "inspect", subject });
    else setDetails(undefined);
  }, [subject, view]);
  return details;
}

render(<Page />, document.body);
