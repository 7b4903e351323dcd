/** The base of every stream, which is also what `node:stream` exports. @sharedFile */

import { receiver } from "morph:intrinsics";
import { EventEmitter, initializeEmitter } from "../emitter/emitter.ts";
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from "./chunks.ts";
import { compose, duplexPair } from "./composition.ts";
import { Duplex } from "./duplex.ts";
import { destroy, finished, isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from "./finished.ts";
import { addAbortSignal } from "./life.ts";
import { pipeline } from "./pipeline.ts";
import { pipeEvents } from "./piping.ts";
import promises from "./promises.ts";
import { Readable } from "./readable.ts";
import { PassThrough, Transform } from "./transform.ts";
import { Writable } from "./writable.ts";

/** The members are getters, so that a program with one kind of stream loads no other. @callable */
export class Stream extends EventEmitter {
  constructor(options?: unknown) {
    if (new.target === undefined) {
      initializeEmitter(receiver(), options);
      return receiver();
    }
    super(options);
  }

  static get Stream(): unknown {
    return Stream;
  }

  static get Readable(): unknown {
    return Readable;
  }

  static get Writable(): unknown {
    return Writable;
  }

  static get Duplex(): unknown {
    return Duplex;
  }

  static get Transform(): unknown {
    return Transform;
  }

  static get PassThrough(): unknown {
    return PassThrough;
  }

  static get addAbortSignal(): unknown {
    return addAbortSignal;
  }

  static get compose(): unknown {
    return compose;
  }

  static get destroy(): unknown {
    return destroy;
  }

  static get duplexPair(): unknown {
    return duplexPair;
  }

  static get finished(): unknown {
    return finished;
  }

  static get getDefaultHighWaterMark(): unknown {
    return getDefaultHighWaterMark;
  }

  static get isDestroyed(): unknown {
    return isDestroyed;
  }

  static get isDisturbed(): unknown {
    return isDisturbed;
  }

  static get isErrored(): unknown {
    return isErrored;
  }

  static get isReadable(): unknown {
    return isReadable;
  }

  static get isWritable(): unknown {
    return isWritable;
  }

  static get pipeline(): unknown {
    return pipeline;
  }

  static get promises(): unknown {
    return promises;
  }

  static get setDefaultHighWaterMark(): unknown {
    return setDefaultHighWaterMark;
  }

  pipe(target: any, options?: unknown): any {
    pipeEvents(this, target, options);
    return target;
  }
}
