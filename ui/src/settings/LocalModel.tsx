import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Health } from "../generated/Health";
import type { PullProgress } from "../generated/PullProgress";
import { backend } from "../shared/backend";
import { say } from "../shared/strings";
import { type Attempt, Choice, Section, useLoaded } from "./controls";

interface Props {
  model: string;
  health: Health[] | undefined;
  onPulled: () => void;
}

const gigabytes = (bytes: number): string => (bytes / 1e9).toFixed(1);

export function LocalModelSection({ model, health, onPulled }: Props): JSX.Element {
  const installed = useLoaded(backend.localModels, [health]) ?? [];
  const [progress, setProgress] = useState<PullProgress | null>(null);
  const isMissing = health?.some((line) => line.can_pull) ?? false;
  const options = new Map([
    [model, isMissing ? say("settings.not-installed", { model }) : model],
    ...installed.map((name) => [name, name] as const),
  ]);

  const pull = async (attempt: Attempt): Promise<void> => {
    setProgress({ completed: 0, total: 0 });
    await attempt(backend.pullModel((step) => setProgress((shown) => shown && step)));
    setProgress(null);
    onPulled();
  };
  return (
    <Section title={say("settings.local-model")}>
      {(attempt) => (
        <>
          <Choice
            label={say("settings.model")}
            value={model}
            options={[...options]}
            onChange={(value) => attempt(backend.change({ key: "ollama-model", value }))}
          />
          {progress && (
            <div class="row">
              <progress
                class="grow"
                aria-label={say("settings.pulling")}
                max={progress.total || 1}
                value={progress.completed}
              />
              <span class="quiet">{`${gigabytes(progress.completed)} / ${gigabytes(progress.total)} GB`}</span>
              <button onClick={() => void backend.cancel()}>{say("panel.cancel")}</button>
            </div>
          )}
          {!progress && isMissing && (
            <div class="row end">
              <button onClick={() => void pull(attempt)}>{say("settings.pull", { model })}</button>
            </div>
          )}
        </>
      )}
    </Section>
  );
}
