import { render, type JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { listen, send } from "./host";
import type { HostMessage } from "./protocol";
import { Run } from "./Run";
import "./styles/panel.css";

function Page(): JSX.Element | null {
  const [shown, setShown] = useState<Exclude<HostMessage, { type: "answer" }>>();
  useLayoutEffect(() => {
    const stop = listen((message) => {
      if (message.type !== "answer") setShown(message);
    });
    send({ type: "ready" });
    return stop;
  }, []);
  if (!shown) return null;
  // The key drops the selection when another run is shown.
  if (shown.type === "view") return <Run key={shown.view.id} view={shown.view} revealed={shown.revealed} />;
  return (
    <main>
      <h1>No run to show</h1>
      <p class="next">{shown.message}</p>
    </main>
  );
}

render(<Page />, document.body);
