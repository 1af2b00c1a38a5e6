import type { JSX } from "preact";
import { say } from "../shared/strings";
import { CommandField } from "./CommandField";
import { Prose } from "./Prose";
import { type Actions, ShortcutButton } from "./ShortcutButton";
import type { Editable } from "./useEditable";
import { Warnings } from "./Warnings";

interface Props {
  editable: Editable;
  isInterrupted: boolean;
  actions: Actions;
}

/** The order is fixed: the command or conclusion, its warnings, the note, Copy. */
export function AnswerCard({ editable, isInterrupted, actions }: Props): JSX.Element {
  const { answer } = editable;
  const isCommand = answer.kind === "command";
  const place = answer.kind === "diagnosis" && answer.focus && `${answer.focus.file}:${answer.focus.line}`;
  return (
    <section class="answer" aria-label={say("panel.answer")} aria-live="polite">
      {isCommand ? (
        <CommandField answer={answer} isChecking={editable.isChecking} onEdit={editable.edit} />
      ) : (
        <Prose answer={answer} field="primary" />
      )}
      <Warnings answer={answer} />
      {answer.note && <Prose answer={answer} field="note" />}
      <div class="row">
        <p class="source grow">
          {isInterrupted && <strong class="badge">{say("panel.interrupted")}</strong>}
          {[answer.source.label, answer.masked > 0 && say("masked", { count: answer.masked })]
            .filter(Boolean)
            .join(" · ")}
        </p>
        {answer.tokens.some((token) => token.kind === "placeholder") && (
          <span class="source">
            {say("panel.fill-in")} <kbd>⇥</kbd>
          </span>
        )}
        {isCommand && <ShortcutButton name="save" actions={actions} label={say("panel.save")} look="plain" />}
        <ShortcutButton
          name="copy"
          actions={actions}
          label={place ? say("panel.copy-place", { place }) : say("panel.copy")}
        />
      </div>
    </section>
  );
}
