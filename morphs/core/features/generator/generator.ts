import { wellKnownSymbol } from "morph:intrinsics";
import { morph_throw_type_error } from "morph:runtime";
import { Iterator } from "../iterator/iterator.ts";
import { constructorKey } from "../protocols/coercion.ts";
import type { Step } from "../protocols/cursors.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { GeneratorFunction } from "./functions.ts";

// How a body is resumed.
export const NEXT = 0;
export const THROW = 1;
export const RETURN = 2;

export type Resume = (mode: number, sent: unknown) => Step & { awaiting?: boolean };

/** `undefined` once finished, which frees the body's variables. */
const resumeSlot = wellKnownSymbol("#resume");
const startedSlot = wellKnownSymbol("#started");
const runningSlot = wellKnownSymbol("#running");

function run(generator: any, resume: Resume, mode: number, sent: unknown): Step {
  if (generator[runningSlot]) morph_throw_type_error("Generator is already running");
  generator[startedSlot] = true;
  generator[runningSlot] = true;
  let result: Step;
  try {
    result = resume(mode, sent);
  } catch (error) {
    generator[resumeSlot] = undefined;
    throw error;
  }
  generator[runningSlot] = false;
  if (result.done) generator[resumeSlot] = undefined;
  return result;
}

export class Generator extends Iterator {
  next(this: any, sent: unknown): Step {
    const resume = this[resumeSlot];
    return resume === undefined ? { value: undefined, done: true } : run(this, resume, NEXT, sent);
  }

  return(this: any, value: unknown): Step {
    const resume = this[resumeSlot];
    if (resume !== undefined && this[startedSlot]) return run(this, resume, RETURN, value);
    this[resumeSlot] = undefined;
    return { value, done: true };
  }

  throw(this: any, error: unknown): Step {
    const resume = this[resumeSlot];
    if (resume !== undefined && this[startedSlot]) return run(this, resume, THROW, error);
    this[resumeSlot] = undefined;
    throw error;
  }

  /** @prototype @attributes 4 */
  [constructorKey]: unknown = GeneratorFunction.prototype;

  /** @prototype @attributes 4 */
  [toStringTag] = "Generator";
}

export function createGenerator(resume: Resume, prototype: object): object {
  return { __proto__: prototype, [resumeSlot]: resume, [startedSlot]: false, [runningSlot]: false };
}
