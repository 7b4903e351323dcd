// The classes of generator functions and async functions. None can be reached by a global name.

import { Function, refuseCompilation } from "../function/function.ts";
import { constructorKey } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { AsyncGenerator } from "./async_generator.ts";
import { Generator } from "./generator.ts";

/** @callable */
export class GeneratorFunction extends Function {
  // @ts-expect-error: no `super` call.
  constructor(_body: unknown) {
    refuseCompilation();
  }

  /** @prototype @attributes 4 */
  [constructorKey]: unknown = GeneratorFunction;

  /** @prototype @attributes 4 */
  prototype: unknown = Generator.prototype;

  /** @prototype @attributes 4 */
  [toStringTag]: any = "GeneratorFunction";
}

/** @callable */
export class AsyncGeneratorFunction extends Function {
  // @ts-expect-error: no `super` call.
  constructor(_body: unknown) {
    refuseCompilation();
  }

  /** @prototype @attributes 4 */
  [constructorKey]: unknown = AsyncGeneratorFunction;

  /** @prototype @attributes 4 */
  prototype: unknown = AsyncGenerator.prototype;

  /** @prototype @attributes 4 */
  [toStringTag]: any = "AsyncGeneratorFunction";
}

/** @callable */
export class AsyncFunction extends Function {
  // @ts-expect-error: no `super` call.
  constructor(_body: unknown) {
    refuseCompilation();
  }

  /** @prototype @attributes 4 */
  [constructorKey]: unknown = AsyncFunction;

  /** @prototype @attributes 4 */
  [toStringTag]: any = "AsyncFunction";
}
