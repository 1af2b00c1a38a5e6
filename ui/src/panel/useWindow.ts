import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { backend } from "../shared/backend";
import { actionFor } from "../shared/keys";
import type { Actions } from "./ShortcutButton";

/** Ties the panel to its window: the shortcuts, the height that it needs, and dragging by the footer. */
export function useWindow(actions: Actions): RefObject<HTMLDivElement | null> {
  const panel = useRef<HTMLDivElement | null>(null);
  const latest = useRef(actions);
  latest.current = actions;

  const height = useRef(0);
  const fit = (): void => {
    const needed = Math.ceil(panel.current?.getBoundingClientRect().height ?? 0);
    if (needed !== height.current) void backend.resizePanel((height.current = needed));
  };
  // A hidden page gets no resize observations, and the first show must have the right height too.
  useLayoutEffect(fit);

  useLayoutEffect(() => {
    const listening = new AbortController();
    const onKey = (event: KeyboardEvent): void => {
      const action = actionFor(event);
      if (!action) return;
      // Without this, WebKitGTK loses the first key after the next show.
      event.preventDefault();
      event.stopPropagation();
      if (action === "close") void backend.closePanel();
      else if (!event.repeat) latest.current[action]();
    };
    const onPress = (event: MouseEvent): void => {
      const target = event.target as Element;
      // The box keeps the focus when a button is clicked.
      if (target.closest("button, footer")) event.preventDefault();
      if (event.button === 0 && target.closest("footer") && !target.closest("button")) void backend.dragPanel();
    };
    addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
    addEventListener("mousedown", onPress, listening);
    const observer = new ResizeObserver(fit);
    if (panel.current) observer.observe(panel.current);
    return () => {
      listening.abort();
      observer.disconnect();
    };
  }, []);

  return panel;
}
