import type { JSX } from "preact";
import type { Answer } from "../generated/Answer";
import type { Field } from "../generated/Field";
import { say } from "../shared/strings";
import { findingsIn } from "./marks";
import { located } from "./spans";

/** A field's sentences, with code in backticks set apart and the checks' findings underlined. */
export function Prose({ answer, field }: { answer: Answer; field: Field }): JSX.Element {
  const text = answer[field];
  const code = [...text.matchAll(/`[^`]+`/g)].map((found) => ({
    from: found.index,
    to: found.index + found[0].length,
    kind: "code",
  }));
  const marks = [...located(text, findingsIn(answer, field)), ...code];
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ from, to }) => [from, to])])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((to, index) => {
    const from = cuts[index] ?? 0;
    const kinds = marks.filter((mark) => mark.from <= from && to <= mark.to).map((mark) => mark.kind);
    const piece = text.slice(from, to);
    return (
      <span key={from} class={kinds.join(" ")} title={kinds.includes("unfounded") ? say("panel.unfounded") : undefined}>
        {kinds.includes("code") ? piece.replaceAll("`", "") : piece}
      </span>
    );
  });
  return <p class={field}>{pieces}</p>;
}
