import type { JSX } from "preact";
import type { Answer } from "../generated/Answer";
import { Message } from "../shared/Message";
import { type Key, say } from "../shared/strings";

export function Warnings({ answer }: { answer: Answer }): JSX.Element {
  const hazards = new Map(answer.hazards.map((hazard) => [hazard.rule, hazard]));
  const problems = new Set(answer.portability.map((problem) => problem.message));
  const word = (key: Key, safer = ""): string => say(key, { safer }, answer.language);
  return (
    <>
      {[...hazards.values()].map(({ rule, level, reason, safer }) => (
        <Message key={rule} tone="danger">
          <strong>{word(level === "irreversible" ? "hazard.irreversible" : "hazard.destructive")}</strong> {reason}{" "}
          {level === "irreversible" && word("hazard.no-way-back")}
          {safer && <p>{word("hazard.safer", safer)}</p>}
        </Message>
      ))}
      {[...problems].map((message) => (
        <Message key={message} tone="caution">
          <strong>{word("portability.title")}</strong> {message}
        </Message>
      ))}
    </>
  );
}
