import type { JSX } from "preact";
import { ariaShortcut, type Shortcut, shortcutLabel } from "../shared/keys";

export type Actions = Record<Shortcut, () => void>;

interface Props {
  name: Shortcut;
  actions: Actions;
  label: string;
  look?: "main" | "plain";
}

export function ShortcutButton({ name, actions, label, look }: Props): JSX.Element {
  return (
    <button class={look} onClick={actions[name]} aria-keyshortcuts={ariaShortcut(name)}>
      {label}
      <kbd aria-hidden="true">{shortcutLabel(name)}</kbd>
    </button>
  );
}
