import { define, isObject } from "morph:intrinsics";
import { Error } from "../../../core/features/error/error.ts";

/** The names that have a legacy code, each at that position. */
const CODED_NAMES =
  ",IndexSizeError,,HierarchyRequestError,WrongDocumentError,InvalidCharacterError,,NoModificationAllowedError," +
  "NotFoundError,NotSupportedError,InUseAttributeError,InvalidStateError,SyntaxError,InvalidModificationError," +
  "NamespaceError,InvalidAccessError,,TypeMismatchError,SecurityError,NetworkError,AbortError,URLMismatchError," +
  "QuotaExceededError,TimeoutError,InvalidNodeTypeError,DataCloneError";

export class DOMException extends Error {
  constructor(message: unknown = "", options?: any) {
    super(`${message}`, options);
    const name = isObject(options) ? (options as any).name : options;
    define(this, "name", name === undefined ? "Error" : `${name}`, 5);
    define(this, "stack", `${this.name}: ${this.message}`, 5);
  }

  get code(): number {
    const position = CODED_NAMES.split(",").indexOf(this.name);
    return position < 0 ? 0 : position;
  }
}
