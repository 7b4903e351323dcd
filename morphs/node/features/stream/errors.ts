/** The ways to misuse a stream. @sharedFile */

import { codedError, codedTypeError } from "../errors/coded.ts";

export type Done = (error?: any) => void;

export function notImplemented(method: string): Error {
  return codedError("ERR_METHOD_NOT_IMPLEMENTED", `The ${method}() method is not implemented`);
}

export function calledTwice(): Error {
  return codedError("ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
}

export function alreadyDestroyed(method: string): Error {
  return codedError("ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`);
}

export function alreadyFinished(method: string): Error {
  return codedError("ERR_STREAM_ALREADY_FINISHED", `Cannot call ${method} after a stream was finished`);
}

export function writeAfterEnd(): Error {
  return codedError("ERR_STREAM_WRITE_AFTER_END", "write after end");
}

export function nullValue(): Error {
  return codedTypeError("ERR_STREAM_NULL_VALUES", "May not write null values to stream");
}

export function prematureClose(): Error {
  return codedError("ERR_STREAM_PREMATURE_CLOSE", "Premature close");
}
