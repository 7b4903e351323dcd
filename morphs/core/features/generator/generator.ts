import { morph_throw_type_error } from "morph:runtime";
import { Iterator } from "../iterator/iterator.ts";
import type { Step } from "../protocols/cursors.ts";
import { toStringTag } from "../symbol/symbol.ts";

// How a body is resumed.
export const NEXT = 0;
export const THROW = 1;
export const RETURN = 2;

export type Resume = (mode: number, sent: unknown) => Step & { awaiting?: boolean };

/** @name Object */
export class Generator extends Iterator {
  /** `undefined` once finished, which frees the body's variables. */
  #resume: Resume | undefined;
  #started: boolean = false;
  #running: boolean = false;

  constructor(resume: Resume) {
    super();
    this.#resume = resume;
  }

  #run(resume: Resume, mode: number, sent: unknown): Step {
    if (this.#running) morph_throw_type_error("Generator is already running");
    this.#started = true;
    this.#running = true;
    let result: Step;
    try {
      result = resume(mode, sent);
    } catch (error) {
      this.#resume = undefined;
      throw error;
    }
    this.#running = false;
    if (result.done) this.#resume = undefined;
    return result;
  }

  next(sent: unknown): Step {
    const resume = this.#resume;
    return resume === undefined ? { value: undefined, done: true } : this.#run(resume, NEXT, sent);
  }

  return(value: unknown): Step {
    const resume = this.#resume;
    if (resume !== undefined && this.#started) return this.#run(resume, RETURN, value);
    this.#resume = undefined;
    return { value, done: true };
  }

  throw(error: unknown): Step {
    const resume = this.#resume;
    if (resume !== undefined && this.#started) return this.#run(resume, THROW, error);
    this.#resume = undefined;
    throw error;
  }

  /** @prototype */
  [toStringTag] = "Generator";
}

export function createGenerator(resume: Resume): Generator {
  return new Generator(resume);
}
