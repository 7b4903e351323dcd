import { apply, argumentCount, call, define, hasOwn, max, restArguments, wellKnownSymbol } from "morph:intrinsics";
import {
  morph_function_text,
  morph_ordinary_instance_of,
  morph_reflect_construct,
  morph_throw_type_error,
} from "morph:runtime";
import { argumentList } from "../array/list.ts";
import { EvalError } from "../error/error.ts";
import { type Callback, toIntegerOrInfinity } from "../protocols/coercion.ts";
import { requireConstructor } from "../protocols/construction.ts";
import { hasInstance } from "../symbol/symbol.ts";

export function refuseCompilation(): never {
  throw new EvalError("Code generation from strings disallowed for this context");
}

/** @name eval */
export const indirectEval = (source: unknown): unknown => (typeof source === "string" ? refuseCompilation() : source);

/** The runtime's `instanceof` looks for this name. */
const targetSlot = wellKnownSymbol("#[[BoundTargetFunction]]");

function constructBound(target: any, bound: unknown, newTarget: unknown, values: unknown[]): unknown {
  return newTarget === bound
    ? new target(...values)
    : morph_reflect_construct(requireConstructor(target), newTarget, values);
}

function bindReceiver(target: any, receiver: unknown): Callback {
  return function bound(first?: unknown, second?: unknown, third?: unknown): unknown {
    if (new.target !== undefined) return constructBound(target, bound, new.target, restArguments(0));
    const count = argumentCount();
    if (count === 0) return call(target, receiver);
    if (count === 1) return call(target, receiver, first);
    if (count === 2) return call(target, receiver, first, second);
    if (count === 3) return call(target, receiver, first, second, third);
    return apply(target, receiver, restArguments(0));
  };
}

function bindArguments(target: any, receiver: unknown, leading: unknown[]): Callback {
  return function bound(...trailing: unknown[]): unknown {
    if (new.target !== undefined) return constructBound(target, bound, new.target, [...leading, ...trailing]);
    return apply(target, receiver, [...leading, ...trailing]);
  };
}

/**
 * @callable
 * @callablePrototype
 */
export class Function {
  constructor(_body: unknown) {
    refuseCompilation();
  }

  apply(this: any, receiver: unknown, values: unknown): unknown {
    if (values === undefined || values === null) return call(this, receiver);
    return apply(this, receiver, argumentList(values));
  }

  bind(this: any, receiver: unknown): Callback {
    if (typeof this !== "function") return morph_throw_type_error("Bind must be called on a function");
    const count = argumentCount();
    const bound = count > 1 ? bindArguments(this, receiver, restArguments(1)) : bindReceiver(this, receiver);
    const length = hasOwn(this, "length") ? this.length : 0;
    const name = this.name;
    define(
      bound,
      "length",
      typeof length === "number" ? max(toIntegerOrInfinity(length) - max(count - 1, 0), 0) : 0,
      4,
    );
    define(bound, "name", typeof name === "string" ? `bound ${name}` : "bound ", 4);
    define(bound, targetSlot, this, 0);
    return bound;
  }

  /** @attributes 0 */
  [hasInstance](value: unknown): boolean {
    return morph_ordinary_instance_of(value, this);
  }

  call(this: any, receiver: unknown, first?: unknown, second?: unknown, third?: unknown): unknown {
    const count = argumentCount();
    if (count <= 1) return call(this, receiver);
    if (count === 2) return call(this, receiver, first);
    if (count === 3) return call(this, receiver, first, second);
    if (count === 4) return call(this, receiver, first, second, third);
    return apply(this, receiver, restArguments(1));
  }

  toString(this: any): string {
    if (typeof this !== "function") {
      return morph_throw_type_error("Function.prototype.toString requires that 'this' be a Function");
    }
    return hasOwn(this, targetSlot) ? "function () { [native code] }" : morph_function_text(this);
  }
}

export const standardHasInstance = Function.prototype[hasInstance];
