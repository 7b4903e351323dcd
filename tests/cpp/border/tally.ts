const counts = new Map<string, number>();

function add(word: string): number {
  const record = JSON.parse(`{"x": ${counts.get(word) ?? 0}}`);
  counts.set(word, record.x + 1);
  return record.x + 1;
}
