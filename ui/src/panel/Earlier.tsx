import type { JSX } from "preact";
import { say } from "../shared/strings";
import { Notices } from "./Notices";
import { Warnings } from "./Warnings";
import type { Turn } from "./useTurns";

export function Earlier({ turns }: { turns: Turn[] }): JSX.Element | null {
  const answered = turns.flatMap(({ answer, ...turn }) => (answer ? [{ ...turn, answer }] : [])).reverse();
  if (answered.length === 0) return null;
  return (
    <details>
      <summary>{say("panel.earlier", { count: answered.length })}</summary>
      <ol class="earlier">
        {answered.map(({ id, question, answer, isInterrupted }) => (
          <li key={id}>
            <p class="quiet one-line">{question.text.slice(0, 200)}</p>
            {answer.kind === "command" ? <code>{answer.primary}</code> : <p>{answer.primary}</p>}
            <Warnings answer={answer} />
            <Notices notices={answer.notices} />
            <p class="source">
              {isInterrupted && <strong class="badge">{say("panel.interrupted")}</strong>}
              {answer.source.label}
            </p>
          </li>
        ))}
      </ol>
    </details>
  );
}
