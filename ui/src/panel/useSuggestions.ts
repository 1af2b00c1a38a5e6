import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../generated/Answer";
import { backend } from "../shared/backend";

const NONE: Answer[] = [];

/** The built-in answers for the text. One lookup runs at a time, and the next takes the newest text. */
export function useSuggestions(text: string): Answer[] {
  const [answers, setAnswers] = useState(NONE);
  const lookup = useRef({ text, isRunning: false }).current;

  useLayoutEffect(() => {
    lookup.text = text;
    const run = async (): Promise<void> => {
      lookup.isRunning = true;
      for (let asked = null; asked !== lookup.text;) {
        asked = lookup.text;
        setAnswers(asked ? await backend.suggest(asked).catch(() => NONE) : NONE);
      }
      lookup.isRunning = false;
    };
    if (!lookup.isRunning) void run();
  }, [lookup, text]);

  return text ? answers : NONE;
}
