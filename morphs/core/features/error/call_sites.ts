// `Error.prepareStackTrace`. A compiled program keeps no frames, so each call site is one of unknown
// origin, as V8 gives for native code.

import { append, define } from "morph:intrinsics";

type Prepare = (error: object, sites: object[]) => unknown;

const SITE_COUNT = 10;

let prepare: unknown;
/** Stays `undefined`, and the errors of the program cheap, unless it assigns the function. */
export let prepareStack: ((error: object) => void) | undefined;
let isPreparing = false;

class CallSite {
  getThis(): undefined {
    return undefined;
  }

  getFunction(): undefined {
    return undefined;
  }

  getEvalOrigin(): undefined {
    return undefined;
  }

  getTypeName(): null {
    return null;
  }

  getFunctionName(): null {
    return null;
  }

  getMethodName(): null {
    return null;
  }

  getFileName(): null {
    return null;
  }

  getScriptNameOrSourceURL(): null {
    return null;
  }

  getLineNumber(): null {
    return null;
  }

  getColumnNumber(): null {
    return null;
  }

  getPromiseIndex(): null {
    return null;
  }

  isEval(): boolean {
    return false;
  }

  isNative(): boolean {
    return false;
  }

  isConstructor(): boolean {
    return false;
  }

  isAsync(): boolean {
    return false;
  }

  isPromiseAll(): boolean {
    return false;
  }

  isToplevel(): boolean {
    return true;
  }

  toString(): string {
    return "<anonymous>";
  }
}

/** An error that the function itself makes keeps its plain stack. */
function replaceStack(error: object): void {
  if (isPreparing || typeof prepare !== "function") return;
  const sites: object[] = [];
  while (sites.length < SITE_COUNT) append(sites, new CallSite());
  isPreparing = true;
  try {
    define(error, "stack", (prepare as Prepare)(error, sites), 5);
  } finally {
    isPreparing = false;
  }
}

export function getPrepare(): unknown {
  return prepare;
}

export function setPrepare(value: unknown): void {
  prepare = value;
  prepareStack = replaceStack;
}
