import type { JSX } from "preact";

const PATHS = {
  warning: "M8 2.2 14.5 13.5h-13zM8 6.5v3.2M8 11.6v.1",
  cross: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
  info: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM8 7.4v3.6M8 5.1v.1",
  check: "M3 8.5 6.5 12 13 4.5",
  dash: "M4 8h8",
  cloud: "M4.5 12.5a3 3 0 0 1-.4-6 4 4 0 0 1 7.8.5 2.8 2.8 0 0 1-.4 5.5z",
  lock: "M4 7.2h8v6.3H4zM5.7 7.2V5a2.3 2.3 0 0 1 4.6 0v2.2",
  pin: "M5.5 2.2h5M6.3 2.2v4L4.2 9.3h7.6L9.7 6.2v-4M8 9.3V14",
  sliders: "M2.5 5h6M11.5 5h2M2.5 11h2M7.5 11h6M10 3.3v3.4M6 9.3v3.4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
