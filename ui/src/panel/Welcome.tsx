import type { JSX } from "preact";
import { backend } from "../shared/backend";
import { Message } from "../shared/Message";
import { say } from "../shared/strings";

export function FirstRun({
  onChosen,
  onError,
}: {
  onChosen: () => void;
  onError: (error: unknown) => void;
}): JSX.Element {
  const choose = (value: boolean) => (): void =>
    void backend.change({ key: "agy-accepted", value }).then(onChosen, onError);
  return (
    <section class="first-run" aria-labelledby="first-run">
      <h2 id="first-run">{say("first-run.title")}</h2>
      <p>{say("first-run.agy")}</p>
      <Message tone="caution">{say("first-run.terms")}</Message>
      <p class="quiet">{say("first-run.until")}</p>
      <div class="row">
        <button onClick={choose(false)}>{say("first-run.decline")}</button>
        <button onClick={choose(true)}>{say("first-run.accept")}</button>
        <button onClick={() => void backend.openSettings()}>{say("first-run.endpoint")}</button>
      </div>
    </section>
  );
}

export function Examples({ onPick }: { onPick: (question: string) => void }): JSX.Element {
  return (
    <div class="row examples">
      <span class="quiet">{say("panel.try")}</span>
      {(["panel.example-1", "panel.example-2", "panel.example-3"] as const).map((key) => (
        <button key={key} onClick={() => onPick(say(key))}>
          {say(key)}
        </button>
      ))}
    </div>
  );
}
