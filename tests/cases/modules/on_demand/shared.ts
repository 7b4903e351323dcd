export const log = (...values: unknown[]) => console.log(...values);
log("shared", import.meta.main);
