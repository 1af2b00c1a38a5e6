import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../generated/Answer";
import { backend } from "../shared/backend";

export interface Editable {
  /** Changes when another answer is shown. */
  key: string;
  answer: Answer;
  isChecking: boolean;
  edit: (command: string) => void;
  /** The answer as last edited, once the checks have seen it. */
  checked: () => Promise<Answer>;
}

const KEPT_EDITS = 20;

/** An answer whose command the user may change. Every change goes through the checks again. */
export function useEditable(given: Answer | undefined, question: string): Editable | undefined {
  // An edit belongs to its question and its command, and is still there when the panel comes back to them.
  const edits = useRef(new Map<string, string>()).current;
  const key = `${question.slice(0, 1_000)}\0${given?.primary}`;
  const command = edits.get(key);
  const [result, setResult] = useState<{ key: string; command: string; answer: Answer } | null>(null);
  const [, setRevision] = useState(0);

  useLayoutEffect(() => {
    if (!given || command === undefined) return;
    let isCurrent = true;
    void backend.recheck(given, command).then((answer) => {
      if (isCurrent && edits.get(key) === command) setResult({ key, command, answer });
    });
    return () => void (isCurrent = false);
  }, [given, key, command]);

  const own = command !== undefined && result?.key === key ? result : null;
  return (
    given && {
      key,
      answer: own?.answer ?? given,
      isChecking: command !== undefined && own?.command !== command,
      edit: (changed) => {
        edits.delete(key);
        edits.set(key, changed);
        [...edits.keys()].slice(0, -KEPT_EDITS).forEach((old) => edits.delete(old));
        setRevision((revision) => revision + 1);
      },
      checked: async () => {
        const latest = edits.get(key);
        return latest === undefined ? given : backend.recheck(given, latest);
      },
    }
  );
}
