import { argumentCount, restArguments } from "morph:intrinsics";
import {
  deepEqual,
  deepStrictEqual,
  doesNotMatch,
  equal,
  failAlways,
  failFalsy,
  ifError,
  match,
  notDeepEqual,
  notDeepStrictEqual,
  notEqual,
  notStrictEqual,
  ok,
  partialDeepStrictEqual,
  strictEqual,
} from "./comparisons.ts";
import { AssertionError } from "./error.ts";
import { doesNotReject, doesNotThrow, rejects, throws } from "./exceptions.ts";
import strict from "./strict.ts";

/** @callable @enumerableStatics */
class assert {
  static AssertionError = AssertionError;
  static ok = ok;
  static fail = failAlways;
  static equal = equal;
  static notEqual = notEqual;
  static deepEqual = deepEqual;
  static notDeepEqual = notDeepEqual;
  static deepStrictEqual = deepStrictEqual;
  static notDeepStrictEqual = notDeepStrictEqual;
  static strictEqual = strictEqual;
  static notStrictEqual = notStrictEqual;
  static partialDeepStrictEqual = partialDeepStrictEqual;
  static match = match;
  static doesNotMatch = doesNotMatch;
  static throws = throws;
  static rejects = rejects;
  static doesNotThrow = doesNotThrow;
  static doesNotReject = doesNotReject;
  static ifError = ifError;
  static strict: unknown = strict;

  constructor(value: unknown) {
    if (!value) failFalsy(value, argumentCount(), restArguments(1));
    return undefined as any;
  }
}

export default assert;
