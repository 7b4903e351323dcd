// Named channels, on which libraries publish what they do for whoever subscribes.

import { apply } from "morph:intrinsics";
import type { Callback } from "../../../core/features/protocols/coercion.ts";
import { requireFunction } from "../errors/arguments.ts";
import { wrongKind } from "../errors/coded.ts";
import { enqueueTick } from "../timers/loop.ts";
import { TracingChannel } from "./tracing.ts";

let channels: Map<unknown, Channel> | undefined;

export class Channel {
  readonly name: unknown;
  /** Never changed in place, so a message goes to those that had subscribed when it was published. */
  #subscribers: Callback[] = [];

  constructor(name: unknown) {
    this.name = name;
  }

  get hasSubscribers(): boolean {
    return this.#subscribers.length > 0;
  }

  subscribe(subscription: unknown): void {
    this.#subscribers = [...this.#subscribers, requireFunction(subscription, "subscription")];
  }

  unsubscribe(subscription: unknown): boolean {
    const index = this.#subscribers.indexOf(subscription as Callback);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** What a subscriber throws is uncaught, and does not reach the publisher. */
  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        enqueueTick((): never => {
          throw error;
        });
      }
    }
  }

  runStores(message: unknown, action: Callback, receiver?: unknown, ...values: unknown[]): unknown {
    this.publish(message);
    return apply(action, receiver, values);
  }
}

export function channel(name: unknown): Channel {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw wrongKind("channel", "one of type string or symbol", name);
  const known = (channels ??= new Map());
  if (!known.has(name)) known.set(name, new Channel(name));
  return known.get(name);
}

/** @enumerable */
const diagnostics = {
  channel,
  hasSubscribers: (name: unknown): boolean => channels?.get(name)?.hasSubscribers ?? false,
  subscribe: (name: unknown, subscription: unknown): void => channel(name).subscribe(subscription),
  unsubscribe: (name: unknown, subscription: unknown): boolean => channel(name).unsubscribe(subscription),
  tracingChannel: (nameOrChannels: unknown): TracingChannel => new TracingChannel(nameOrChannels),
  Channel,
};

export default diagnostics;
