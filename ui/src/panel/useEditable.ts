import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../generated/Answer";
import { backend } from "../shared/backend";

export interface Editable {
  answer: Answer;
  isChecking: boolean;
  edit: (command: string) => void;
  /** The answer as last edited, once the checks have seen it. */
  checked: () => Promise<Answer>;
}

interface Edit {
  original: string;
  command: string;
}

/** An answer whose command the user may change. Every change goes through the checks again. */
export function useEditable(given: Answer | undefined): Editable | undefined {
  const [lastEdit, setEdit] = useState<Edit | null>(null);
  const [result, setResult] = useState<{ of: Edit; answer: Answer } | null>(null);
  const edit = lastEdit?.original === given?.primary ? lastEdit : null;
  const latest = useRef(edit);
  latest.current = edit;

  useLayoutEffect(() => {
    if (!given || !edit) {
      setEdit(null);
      setResult(null);
      return;
    }
    let isCurrent = true;
    void backend
      .recheck(given, edit.command)
      .then((answer) => isCurrent && latest.current === edit && setResult({ of: edit, answer }));
    return () => void (isCurrent = false);
  }, [given, edit]);

  return (
    given && {
      answer: (edit && result?.answer) ?? given,
      isChecking: edit !== null && result?.of !== edit,
      edit: (command) => setEdit((latest.current = { original: given.primary, command })),
      checked: async () => (latest.current ? backend.recheck(given, latest.current.command) : given),
    }
  );
}
