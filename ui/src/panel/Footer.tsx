import type { JSX } from "preact";
import type { Source } from "../generated/Source";
import { Icon, type IconName } from "../shared/Icon";
import { ariaShortcut, type Shortcut, shortcutLabel } from "../shared/keys";
import { type Key, say } from "../shared/strings";
import { type Actions, ShortcutButton } from "./ShortcutButton";

const DESTINATIONS: Record<Source["backend"], [IconName, Key]> = {
  agy: ["cloud", "panel.to-google"],
  endpoint: ["cloud", "panel.to-endpoint"],
  ollama: ["lock", "panel.to-local"],
  builtin: ["lock", "panel.to-local"],
};

interface Props {
  destination: Source;
  /** Takes the destination's place for a moment. */
  flash: string;
  isPinned: boolean;
  isAsking: boolean;
  hasTopic: boolean;
  actions: Actions;
}

export function Footer({ destination, flash, isPinned, isAsking, hasTopic, actions }: Props): JSX.Element {
  const [icon, where] = DESTINATIONS[destination.backend];
  const iconButton = (name: Shortcut, picture: IconName, label: string, isPressed?: boolean): JSX.Element => (
    <button
      class="plain"
      onClick={actions[name]}
      aria-label={label}
      aria-pressed={isPressed}
      aria-keyshortcuts={ariaShortcut(name)}
      title={`${label} (${shortcutLabel(name)})`}
    >
      <Icon name={picture} />
    </button>
  );
  return (
    <footer class="row">
      <Icon name={flash ? "check" : icon} />
      <p class="grow one-line" role="status" title={destination.label}>
        {flash || `${say(where)} · ${destination.label}`}
      </p>
      {hasTopic && <ShortcutButton name="newTopic" actions={actions} label={say("panel.new-topic")} look="plain" />}
      {iconButton("pin", "pin", say("panel.pin"), isPinned)}
      {iconButton("settings", "sliders", say("menu.settings"))}
      {isAsking ? (
        <ShortcutButton name="cancel" actions={actions} label={say("panel.cancel")} />
      ) : (
        <ShortcutButton name="ask" actions={actions} label={say("panel.ask")} look="main" />
      )}
    </footer>
  );
}
