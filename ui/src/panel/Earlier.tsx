import type { JSX } from "preact";
import { say } from "../shared/strings";
import { Warnings } from "./Warnings";
import type { Turn } from "./useTurns";

export function Earlier({ turns }: { turns: Turn[] }): JSX.Element | null {
  const answered = turns.flatMap(({ id, question, answer }) => (answer ? [{ id, question, answer }] : [])).reverse();
  if (answered.length === 0) return null;
  return (
    <details>
      <summary>{say("panel.earlier", { count: answered.length })}</summary>
      <ol class="earlier">
        {answered.map(({ id, question, answer }) => (
          <li key={id}>
            <p class="quiet one-line">{question.text.slice(0, 200)}</p>
            {answer.kind === "command" ? <code>{answer.primary}</code> : <p>{answer.primary}</p>}
            <Warnings answer={answer} />
            <p class="source">{answer.source.label}</p>
          </li>
        ))}
      </ol>
    </details>
  );
}
