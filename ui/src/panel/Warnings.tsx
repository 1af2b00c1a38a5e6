import type { JSX } from "preact";
import type { Answer } from "../generated/Answer";
import { Message } from "../shared/Message";
import { say } from "../shared/strings";

export function Warnings({ answer }: { answer: Answer }): JSX.Element {
  const hazards = new Map(answer.hazards.map((hazard) => [hazard.rule, hazard]));
  const problems = new Set(answer.portability.map((problem) => problem.message));
  return (
    <>
      {[...hazards.values()].map(({ rule, level, reason, safer }) => (
        <Message key={rule} tone="danger">
          <strong>{say(level === "irreversible" ? "hazard.irreversible" : "hazard.destructive")}</strong> {reason}{" "}
          {level === "irreversible" && say("hazard.no-way-back")}
          {safer && <p>{say("hazard.safer", { safer })}</p>}
        </Message>
      ))}
      {[...problems].map((message) => (
        <Message key={message} tone="caution">
          <strong>{say("portability.title")}</strong> {message}
        </Message>
      ))}
    </>
  );
}
