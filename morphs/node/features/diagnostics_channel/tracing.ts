// Five channels that follow one call from its start to its outcome.

import { apply } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { type Channel, channel } from "./channel.ts";

export class TracingChannel {
  readonly start: Channel;
  readonly end: Channel;
  readonly asyncStart: Channel;
  readonly asyncEnd: Channel;
  readonly error: Channel;

  constructor(source: any) {
    const named = (event: string): Channel => channel(`tracing:${source}:${event}`);
    const isName = typeof source === "string";
    this.start = isName ? named("start") : source.start;
    this.end = isName ? named("end") : source.end;
    this.asyncStart = isName ? named("asyncStart") : source.asyncStart;
    this.asyncEnd = isName ? named("asyncEnd") : source.asyncEnd;
    this.error = isName ? named("error") : source.error;
  }

  get hasSubscribers(): boolean {
    const { start, end, asyncStart, asyncEnd, error } = this;
    return [start, end, asyncStart, asyncEnd, error].some((it: Channel): boolean => it.hasSubscribers);
  }

  #pairedWith({ start, end, asyncStart, asyncEnd, error }: any): [Channel, unknown][] {
    const pairs: [Channel, unknown][] = [
      [this.start, start],
      [this.end, end],
      [this.asyncStart, asyncStart],
      [this.asyncEnd, asyncEnd],
      [this.error, error],
    ];
    return pairs.filter(([, handler]): boolean => !!handler);
  }

  subscribe(handlers: unknown): void {
    for (const [target, handler] of this.#pairedWith(handlers)) target.subscribe(handler);
  }

  unsubscribe(handlers: unknown): boolean {
    return !this.#pairedWith(handlers)
      .map(([target, handler]): boolean => target.unsubscribe(handler))
      .includes(false);
  }

  #fail(context: any, error: unknown): void {
    context.error = error;
    this.error.publish(context);
  }

  #trace(context: unknown, run: () => unknown): unknown {
    this.start.publish(context);
    try {
      return run();
    } catch (error) {
      this.#fail(context, error);
      throw error;
    } finally {
      this.end.publish(context);
    }
  }

  traceSync(action: Callback, context: any = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(action, receiver, values);
    return this.#trace(context, (): unknown => (context.result = apply(action, receiver, values)));
  }

  tracePromise(action: Callback, context: any = {}, receiver?: unknown, ...values: unknown[]): unknown {
    if (!this.hasSubscribers) return apply(action, receiver, values);
    const announce = (): void => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    const fulfil = (result: unknown): unknown => {
      context.result = result;
      announce();
      return result;
    };
    const reject = (error: unknown): never => {
      this.#fail(context, error);
      announce();
      throw error;
    };
    return this.#trace(context, (): unknown => Promise.resolve(apply(action, receiver, values)).then(fulfil, reject));
  }

  traceCallback(
    action: Callback,
    position: number = -1,
    context: any = {},
    receiver?: unknown,
    ...values: unknown[]
  ): unknown {
    if (!this.hasSubscribers) return apply(action, receiver, values);
    const callback = requireFunction(values.at(position), "callback");
    const channels = this;
    const traced = function (this: unknown, ...outcome: unknown[]): unknown {
      if (outcome[0]) channels.#fail(context, outcome[0]);
      else context.result = outcome[1];
      channels.asyncStart.publish(context);
      try {
        return apply(callback, this, outcome);
      } finally {
        channels.asyncEnd.publish(context);
      }
    };
    return this.#trace(context, (): unknown => apply(action, receiver, values.with(position, traced)));
  }
}
