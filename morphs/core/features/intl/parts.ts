export interface Part {
  type: string;
  value: string;
}

/** Takes apart a text that the runtime has marked. Empty parts go, and neighbouring literals join. */
export function partsOf(marked: string): Part[] {
  const parts: Part[] = [];
  for (const piece of marked.split("\x01")) {
    const [type, value] = piece.split("\x02");
    if (value === undefined || value === "") continue;
    const last = parts.at(-1);
    if (type === "literal" && last?.type === type) last.value += value;
    else parts.push({ type, value });
  }
  return parts;
}
