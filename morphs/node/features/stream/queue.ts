/** The chunks that a readable stream holds. @sharedFile */

import { elementAt, storeElement } from "morph:intrinsics";
import { Buffer } from "../buffer/buffer.ts";

function part(chunk: any, from: number, to: number): unknown {
  return typeof chunk === "string" ? chunk.slice(from, to) : chunk.subarray(from, to);
}

/** Removes up to `count` bytes or characters of the first chunk. */
function takeFromFirst(chunks: any[], count: number): any {
  const first = elementAt(chunks, 0);
  if (first.length <= count) return chunks.shift();
  storeElement(chunks, 0, part(first, count, first.length));
  return part(first, 0, count);
}

/** The chunks are all strings or all buffers, and hold at least `count`. */
export function take(chunks: any[], count: number): unknown {
  const first = elementAt(chunks, 0);
  if (first.length >= count) return takeFromFirst(chunks, count);
  if (typeof first === "string") {
    let text = "";
    while (text.length < count) text += takeFromFirst(chunks, count - text.length);
    return text;
  }
  const joined: any = Buffer.allocUnsafe(count);
  for (let filled = 0; filled < count;) {
    const piece = takeFromFirst(chunks, count - filled);
    joined.set(piece, filled);
    filled += piece.length;
  }
  return joined;
}
