import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "./Icon";

type Tone = "danger" | "caution" | "quiet";

const ICONS: Record<Tone, IconName> = { danger: "warning", caution: "cross", quiet: "info" };

/** Each tone has its own icon, so that none relies on colour. */
export function Message({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`message ${tone}`} role={tone === "quiet" ? undefined : "alert"}>
      <Icon name={ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}
