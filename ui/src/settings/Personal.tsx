import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { SavedAnswer } from "../generated/SavedAnswer";
import type { SetupNote } from "../generated/SetupNote";
import { backend } from "../shared/backend";
import { shortcutLabel } from "../shared/keys";
import { say } from "../shared/strings";
import { type Attempt, Section, Text, VERBATIM } from "./controls";

const LISTED = 20;

export function SavedSection({ saved }: { saved: SavedAnswer[] }): JSX.Element {
  const [filter, setFilter] = useState("");
  const found = saved
    .filter(({ question, command }) => `${question}\n${command}`.toLowerCase().includes(filter.toLowerCase()))
    .reverse();
  return (
    <Section title={say("settings.saved")}>
      {(attempt) => (
        <>
          <p class="about">{say("settings.saved-about", { keys: shortcutLabel("save") })}</p>
          {(saved.length > LISTED || filter) && (
            <input
              type="search"
              aria-label={say("settings.filter")}
              placeholder={say("settings.filter")}
              {...VERBATIM}
              onInput={(event) => setFilter(event.currentTarget.value)}
            />
          )}
          {found.slice(0, LISTED).map((answer, index) => (
            <div key={`${index} ${answer.question}`} class="row">
              <div class="grow fields">
                <Text
                  label={say("settings.question")}
                  value={answer.question}
                  onCommit={(question) => attempt(backend.replaceSaved(answer, { ...answer, question }))}
                />
                <Text
                  label={say("settings.command")}
                  value={answer.command}
                  isCode
                  onCommit={(command) => attempt(backend.replaceSaved(answer, { ...answer, command }))}
                />
              </div>
              <button onClick={() => void attempt(backend.replaceSaved(answer, null))}>{say("settings.delete")}</button>
            </div>
          ))}
          {found.length > LISTED && <p class="quiet">{say("settings.more", { count: found.length - LISTED })}</p>}
        </>
      )}
    </Section>
  );
}

export function NotesSection({ notes }: { notes: SetupNote[] }): JSX.Element {
  const [text, setText] = useState("");
  const add = (event: SubmitEvent, attempt: Attempt): void => {
    event.preventDefault();
    void attempt(backend.replaceNote(null, { text, cloud: false })).then((isAdded) => isAdded && setText(""));
  };
  return (
    <Section title={say("settings.notes")}>
      {(attempt) => (
        <>
          <p class="about">{say("settings.notes-about")}</p>
          {notes.map((note, index) => (
            <div key={`${index} ${note.text}`} class="row">
              <div class="grow fields">
                <Text
                  label={say("settings.note")}
                  value={note.text}
                  onCommit={(changed) => attempt(backend.replaceNote(note, { ...note, text: changed }))}
                />
              </div>
              <label class="row">
                <input
                  type="checkbox"
                  checked={note.cloud}
                  onChange={(event) =>
                    void attempt(backend.replaceNote(note, { ...note, cloud: event.currentTarget.checked }))
                  }
                />
                {say("settings.cloud")}
              </label>
              <button onClick={() => void attempt(backend.replaceNote(note, null))}>{say("settings.delete")}</button>
            </div>
          ))}
          <form class="row" onSubmit={(event) => add(event, attempt)}>
            <div class="grow fields">
              <input
                type="text"
                aria-label={say("settings.note")}
                placeholder={say("settings.note-example")}
                value={text}
                {...VERBATIM}
                onInput={(event) => setText(event.currentTarget.value)}
              />
            </div>
            <button type="submit">{say("settings.add")}</button>
          </form>
        </>
      )}
    </Section>
  );
}
