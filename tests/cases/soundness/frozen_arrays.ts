// Removing from a frozen array throws even when it is empty.

const attempt = (run: () => unknown): unknown => {
  try {
    return run();
  } catch (error) {
    return (error as Error).message;
  }
};
for (const length of [0, 1]) {
  const plain = [1].slice(0, length);
  const frozen = Object.freeze([1].slice(0, length)) as number[];
  console.log(plain.pop(), plain.shift(), attempt(() => frozen.pop() ?? "nothing") === "nothing", frozen);
  if (length === 0) console.log(attempt(() => frozen.pop()), attempt(() => frozen.shift()));
}

// Sorting one only throws if it has something to reorder.
for (const items of [[1], [2, 1]]) console.log(attempt(() => (Object.freeze(items) as number[]).sort()));
