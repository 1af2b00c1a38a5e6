import { Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Answer } from "../generated/Answer";
import { say } from "../shared/strings";
import { createEditor, setMarks } from "./editor";
import { findingsIn } from "./marks";
import { located } from "./spans";

interface Props {
  answer: Answer;
  /** An edit is on its way through the checks, so `answer` is behind the field. */
  isChecking: boolean;
  onEdit: (command: string) => void;
}

/** Selects the next placeholder in that direction. Past the last one, Tab leaves the field as usual. */
function toPlaceholder(view: EditorView, direction: "next" | "previous", start = view.state.selection.main): boolean {
  const places: { anchor: number; head: number }[] = [];
  for (const marks of view.state.facet(EditorView.decorations)) {
    if (typeof marks === "function") continue;
    marks.between(0, view.state.doc.length, (anchor, head, mark) => {
      if ((mark.spec as { class?: string }).class === "placeholder" && view.state.sliceDoc(anchor, anchor + 1) === "<")
        places.push({ anchor, head });
    });
  }
  const selection =
    direction === "next"
      ? places.find(({ anchor }) => anchor >= start.to)
      : places.findLast(({ head }) => head <= start.from);
  if (selection) view.dispatch({ selection });
  return selection !== undefined;
}

export function CommandField({ answer, isChecking, onEdit }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const listener = useRef(onEdit);
  listener.current = onEdit;

  useLayoutEffect(() => {
    const extensions = [
      EditorView.updateListener.of((update) => {
        const isUsers = update.transactions.some(
          (change) => change.docChanged && !change.annotation(Transaction.remote),
        );
        if (isUsers) listener.current(update.state.doc.toString());
      }),
      keymap.of([
        {
          key: "Tab",
          run: (editor) => toPlaceholder(editor, "next"),
          shift: (editor) => toPlaceholder(editor, "previous"),
        },
      ]),
      // The Tab that brings the focus here is released here.
      EditorView.domEventHandlers({
        keyup: (event, editor) => {
          if (event.key === "Tab" && editor.state.selection.main.empty)
            toPlaceholder(editor, "next", editor.state.selection.main.extend(0, 0));
        },
      }),
    ];
    view.current = parent.current && createEditor(parent.current, "", () => say("panel.command"), extensions);
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || isChecking) return;
    const marks = located(answer.primary, [...answer.tokens, ...findingsIn(answer, "primary")]);
    const ranges = marks.map(({ from, to, kind }) => Decoration.mark({ class: kind }).range(from, to));
    const isShown = editor.state.doc.toString() === answer.primary;
    editor.dispatch({
      changes: isShown ? [] : { from: 0, to: editor.state.doc.length, insert: answer.primary },
      effects: setMarks.of(Decoration.set(ranges, true)),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [answer, isChecking]);

  return <div class="command" ref={parent} />;
}
