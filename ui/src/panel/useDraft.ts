import type { EditorView } from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Context } from "../generated/Context";
import type { Selection } from "../generated/Selection";
import { pushes } from "../shared/mount";
import { fill } from "./Box";

export interface Draft {
  view: RefObject<EditorView | null>;
  text: string;
  /** Only while the box still holds the selection, unedited. */
  context: Context | null;
  onInput: (text: string) => void;
  dropContext: () => void;
}

/** What is in the box. */
export function useDraft(): Draft {
  const view = useRef<EditorView | null>(null);
  const [text, setText] = useState("");
  const [selection, setSelection] = useState<Selection | null>(null);
  const hasTyped = useRef(false);

  useLayoutEffect(() => {
    const shown = (): void => {
      hasTyped.current = false;
      view.current?.focus();
    };
    const selected = (event: Event): void => {
      // The selection can arrive late, and must not take what was typed meanwhile.
      if (!view.current || hasTyped.current) return;
      const { selection } = (event as CustomEvent<{ selection: Selection }>).detail;
      fill(view.current, selection.text);
      setSelection({ ...selection, text: view.current.state.doc.toString() });
    };
    const listening = new AbortController();
    pushes.addEventListener("shown", shown, listening);
    pushes.addEventListener("selected", selected, listening);
    return () => listening.abort();
  }, []);

  return {
    view,
    text,
    context: selection?.text === text ? selection.context : null,
    onInput: (typed) => {
      hasTyped.current = true;
      setText(typed);
    },
    dropContext: () => setSelection(null),
  };
}
