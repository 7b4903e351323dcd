// The shortest list of edits between two lists of strings, by Myers's method.

export const ONLY_IN_FIRST = 1;
export const ONLY_IN_SECOND = -1;
export const IN_BOTH = 0;

export type Edit = [kind: number, text: string];

/** A run of matches that follows one edit, and the way that led to it. */
interface Step {
  /** How far into the first list it ends. */
  readonly end: number;
  readonly kind: number;
  readonly previous: Step | undefined;
}

/** @shared */
export function diff(first: string[], second: string[]): Edit[] {
  const extend = (start: number, diagonal: number, kind: number, previous: Step | undefined): Step => {
    let end = start;
    while (end < first.length && first[end] === second[end - diagonal]) end++;
    return { end, kind, previous };
  };
  // After n edits, the furthest step on each of the diagonals -n, 2 - n, ..., n.
  let furthest = [extend(0, 0, IN_BOTH, undefined)];
  const goal = first.length - second.length;
  let last: Step | undefined;
  for (let edits = 1; (last = furthest[(goal + edits - 1) / 2]) === undefined || last.end < first.length; edits++) {
    const before = furthest;
    furthest = [];
    for (let place = 0; place <= edits; place++) {
      const below = before[place - 1];
      const above = before[place];
      const diagonal = 2 * place - edits;
      const takesSecond = below === undefined || (above !== undefined && below.end < above.end);
      furthest.push(
        takesSecond
          ? extend(above.end, diagonal, ONLY_IN_SECOND, above)
          : extend(below.end + 1, diagonal, ONLY_IN_FIRST, below),
      );
    }
  }

  const result: Edit[] = [];
  let inFirst = first.length;
  let inSecond = second.length;
  for (let step: Step | undefined = last; step !== undefined; step = step.previous) {
    const start = (step.previous?.end ?? 0) + (step.kind === ONLY_IN_FIRST ? 1 : 0);
    for (; inFirst > start; inSecond--) result.push([IN_BOTH, first[--inFirst]]);
    if (step.kind === ONLY_IN_FIRST) result.push([ONLY_IN_FIRST, first[--inFirst]]);
    if (step.kind === ONLY_IN_SECOND) result.push([ONLY_IN_SECOND, second[--inSecond]]);
  }
  return result.reverse();
}
