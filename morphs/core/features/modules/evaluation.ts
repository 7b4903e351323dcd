// Runs ES modules on demand, each once, with those that await taking turns.

import { Promise } from "../promise/promise.ts";
import { fulfillPromise, noExecutor, rejectPromise, whenSettled } from "../promise/settlement.ts";
import { codedError } from "./commonjs.ts";

const IDLE = 0;
const RUNNING = 1;
const WAITING = 2;
const DONE = 3;
const FAILED = 4;

interface ModuleRecord {
  link: () => void;
  run: () => unknown;
  hasAwait: boolean;
  allowsCycle: boolean;
  state: number;
  /** Its place among the modules that have had to wait. */
  order: number;
  /** How many of its imports it waits for. */
  pending: number;
  importers: ModuleRecord[];
  promises: object[];
  error: unknown;
}

let waitingCount = 0;

export function create(link: () => void, run: () => unknown, hasAwait: boolean, allowsCycle: boolean): ModuleRecord {
  return {
    link,
    run,
    hasAwait,
    allowsCycle,
    state: IDLE,
    order: 0,
    pending: 0,
    importers: [],
    promises: [],
    error: undefined,
  };
}

/** @shared */
function evaluate(record: ModuleRecord): void {
  if (record.state === FAILED) throw record.error;
  if (record.state !== IDLE) return;
  record.state = RUNNING;
  try {
    record.link();
    if (record.pending === 0 && !record.hasAwait) {
      record.run();
      record.state = DONE;
      return;
    }
  } catch (error) {
    fail(record, error);
    throw error;
  }
  record.state = WAITING;
  record.order = waitingCount++;
  if (record.pending === 0) runAwaiting(record);
}

function runAwaiting(record: ModuleRecord): void {
  whenSettled(
    record.run(),
    () => resumeImporters(record),
    (error: unknown) => fail(record, error),
  );
}

/** @shared */
function fail(record: ModuleRecord, error: unknown): void {
  if (record.state === FAILED) return;
  record.state = FAILED;
  record.error = error;
  for (const promise of record.promises) rejectPromise(promise, error);
  for (const importer of record.importers) fail(importer, error);
}

function finish(record: ModuleRecord): void {
  record.state = DONE;
  for (const promise of record.promises) fulfillPromise(promise, undefined);
}

/** @shared */
function gatherReady(record: ModuleRecord, ready: ModuleRecord[]): void {
  for (const importer of record.importers) {
    if (importer.state === FAILED || --importer.pending > 0) continue;
    ready.push(importer);
    if (!importer.hasAwait) gatherReady(importer, ready);
  }
}

/** @shared */
function resumeImporters(record: ModuleRecord): void {
  finish(record);
  const ready: ModuleRecord[] = [];
  gatherReady(record, ready);
  ready.sort((left, right) => left.order - right.order);
  for (const importer of ready) {
    if (importer.state === FAILED) continue;
    if (importer.hasAwait) {
      runAwaiting(importer);
      continue;
    }
    try {
      importer.run();
      finish(importer);
    } catch (error) {
      fail(importer, error);
    }
  }
}

function cycleError(): Error {
  return codedError("Cannot require() ES Module in a cycle", "ERR_REQUIRE_CYCLE_MODULE");
}

/** @shared */
export function depend(importer: ModuleRecord, record: ModuleRecord): void {
  evaluate(record);
  if (record.state === RUNNING && !record.allowsCycle) throw cycleError();
  if (record.state !== WAITING) return;
  importer.pending++;
  record.importers.push(importer);
}

/** Gives a promise if the module has yet to finish. Left alone, that reports the module's failure. */
export function start(record: ModuleRecord): object | undefined {
  evaluate(record);
  if (record.state !== WAITING) return undefined;
  const promise = new Promise(noExecutor);
  record.promises.push(promise);
  return promise;
}

export function requireModule(record: ModuleRecord): void {
  if (!record.hasAwait) {
    evaluate(record);
    if (record.state === RUNNING) throw cycleError();
    if (record.state === DONE) return;
  }
  throw codedError("require() cannot be used on an ESM graph with top-level await", "ERR_REQUIRE_ASYNC_MODULE");
}

export async function importModule(
  record: ModuleRecord | undefined,
  namespace: () => unknown,
): globalThis.Promise<unknown> {
  await undefined;
  if (record !== undefined) await start(record);
  return namespace();
}
