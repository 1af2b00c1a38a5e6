import type { Answer } from "../generated/Answer";
import type { Field } from "../generated/Field";
import type { Mark } from "./spans";

/** What the checks found in one field of an answer. */
export function findingsIn(answer: Answer, field: Field): Mark[] {
  const within = <T extends { field: Field }>(findings: T[]): T[] =>
    findings.filter((finding) => finding.field === field);
  return [
    ...within(answer.hazards).flatMap((hazard) => hazard.words.map((span) => ({ span, kind: "dangerous" }))),
    ...within(answer.portability).map(({ span }) => ({ span, kind: "unportable" })),
    ...within(answer.unfounded).map(({ span }) => ({ span, kind: "unfounded" })),
  ];
}
