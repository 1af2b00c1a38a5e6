export interface Mark {
  /** In UTF-8 bytes, as the core gives it. */
  span: [number, number];
  kind: string;
}

/** The marks with their places in the UTF-16 units that strings here count. */
export function located(text: string, marks: Mark[]): { from: number; to: number; kind: string }[] {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder();
  const index = (offset: number): number =>
    bytes.length === text.length ? Math.min(offset, text.length) : decoder.decode(bytes.subarray(0, offset)).length;
  return marks
    .map(({ span, kind }) => ({ from: index(span[0]), to: index(span[1]), kind }))
    .filter(({ from, to }) => from < to);
}
