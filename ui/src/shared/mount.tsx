import { type ComponentType, render } from "preact";
import type { Push } from "../generated/Push";
import { backend } from "./backend";
import { isMac } from "./keys";
import { setLanguage } from "./strings";
import "./base.css";

export type AppState = Extract<Push, { type: "state" }>;

/** Pushes other than the state, as events named by their type. */
export const pushes = new EventTarget();

/** Renders the page again whenever the app's state changes. */
export function mount(Page: ComponentType<{ state: AppState }>): void {
  document.documentElement.classList.toggle("mac", isMac);
  void backend.subscribe((push) => {
    if (push.type === "state") {
      setLanguage(push.overview.language);
      render(<Page state={push} />, document.body);
    } else {
      pushes.dispatchEvent(new CustomEvent(push.type, { detail: push }));
    }
  });
}
