import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { say } from "../shared/strings";
import { type Actions, ShortcutButton } from "./ShortcutButton";
import type { Turn } from "./useTurns";

interface Props {
  turn: Turn;
  isAgyStarting: boolean;
  actions: Actions;
}

export function Progress({ turn, isAgyStarting, actions }: Props): JSX.Element {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);

  const elapsed = Math.max(0, now - turn.startedAt);
  const source = turn.asking?.source;
  const waiting = source ? say("panel.waiting", { source: source.label }) : say("panel.reading");
  return (
    <div class="row progress">
      <span class="spinner" />
      <p class="grow quiet">
        <span role="status">{isAgyStarting && source?.backend === "agy" ? say("panel.starting") : waiting}</span>{" "}
        {elapsed >= 1000 && say("panel.seconds", { seconds: Math.floor(elapsed / 1000) })}
      </p>
      {elapsed >= (turn.asking?.offer_local_after_ms ?? Infinity) && (
        <ShortcutButton name="local" actions={actions} label={say("panel.answer-locally")} />
      )}
    </div>
  );
}
