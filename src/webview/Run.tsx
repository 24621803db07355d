import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Details } from "../reports/details";
import type { RunView } from "../reports/panel/runView";
import { Lineage } from "./charts/Lineage";
import { Progress } from "./charts/Progress";
import { Compare } from "./Compare";
import { DetailsPane, SubjectPane } from "./DetailsPane";
import { Frontier } from "./Frontier";
import { host, send } from "./host";
import { Iterations } from "./Iterations";
import { Names } from "./names";
import { selectionOf } from "./selection";
import { Slices } from "./Slices";
import { Summary } from "./Summary";
import { Tabs } from "./Tabs";

const VIEWS = { Frontier, Progress, Lineage, Compare, Slices, Iterations };
const RUN_TABS = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
const COMPARISON_TABS: typeof RUN_TABS = ["Compare", "Slices"];

export function Run({ view, revealed }: { view: RunView; revealed?: Details }): JSX.Element {
  const [saved] = useState(() => (host.getState()?.runFolder === view.id ? host.getState() : undefined));
  const [wanted, setTab] = useState(saved?.tab);
  const tabs = view.isComparison ? COMPARISON_TABS : RUN_TABS;
  const tab = tabs.find((one) => one === wanted) ?? (view.isComparison ? "Compare" : "Frontier");
  const [subject, select] = useState(revealed ? undefined : saved?.subject);
  useEffect(() => host.setState({ runFolder: view.id, tab, subject }), [tab, subject]);
  useEffect(() => {
    if (revealed) select(undefined);
  }, [revealed?.title]);
  useEffect(() => {
    if (subject && revealed) send({ type: "hideRevealed" });
  }, [subject]);

  const selection = selectionOf(view, subject, select);
  const View = VIEWS[tab];
  return (
    <Names.Provider value={view.names}>
      <main>
        <Summary summary={view.summary} />
        {view.candidates.length > 0 && (
          <Tabs tabs={tabs} current={tab} onChange={setTab}>
            <View view={view} selection={selection} />
          </Tabs>
        )}
      </main>
      {subject && <SubjectPane view={view} selection={selection} subject={subject} />}
      {!subject && revealed && (
        <DetailsPane details={revealed} onClose={() => send({ type: "hideRevealed" })} />
      )}
    </Names.Provider>
  );
}
