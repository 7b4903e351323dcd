import EventEmitter, { errorMonitor, getEventListeners, on, once } from "node:events";
import * as events from "events";

class Clock extends EventEmitter {
  ticks = 0;
  tick() {
    return this.emit("tick", ++this.ticks, "a", "b", "c");
  }
}

const clock = new Clock();
console.log(clock, clock.tick(), events.EventEmitter === EventEmitter);
const late = (...values: unknown[]) => console.log("late", values);
clock.on("newListener", (name, listener) => console.log("new", name, listener.name));
clock.on("removeListener", (name, listener) => console.log("removed", name, listener.name));
clock.on("tick", function first(this: Clock, count) {
  console.log("first", count, this === clock);
  clock.off("tick", late);
});
clock.once("tick", function single(count) {
  console.log("single", count, clock.listenerCount("tick"));
});
clock.on("tick", late);
clock.prependListener("tick", function before() {
  console.log("before");
});
console.log(clock.listeners("tick"), clock.rawListeners("tick").length, clock.listenerCount("tick", late));
clock.tick();
clock.tick();
const secret = Symbol("secret");
clock.prependOnceListener(secret, function hidden() {
  console.log("arguments:", arguments.length);
});
console.log(clock.eventNames(), clock.emit(secret), clock.emit(secret), clock.emit("toString"));
console.log(clock.removeAllListeners().eventNames(), clock.setMaxListeners(3).getMaxListeners());

for (const attempt of [
  () => clock.emit("error", new RangeError("thrown as it is")),
  () => clock.emit("error", { a: 1 }),
  () => clock.on("x", 5 as any),
  () => clock.setMaxListeners(-1),
]) {
  try {
    attempt();
  } catch (error: any) {
    console.log(error.name, error.code, error.message);
  }
}
clock.on(errorMonitor, (error) => console.log("monitored", error.message));
clock.on("error", (error) => console.log("handled", error.message)).emit("error", new Error("seen twice"));

function Old(this: any, name: string) {
  EventEmitter.call(this);
  this.name = name;
}
Object.setPrototypeOf(Old.prototype, EventEmitter.prototype);
function Lazy() {}
Lazy.prototype = Object.create(EventEmitter.prototype);
const mixed = Object.assign({}, EventEmitter.prototype);
for (const emitter of [new (Old as any)("old"), new (Lazy as any)(), mixed]) {
  emitter.once("ping", (value: number) => console.log("pong", value, emitter instanceof EventEmitter));
  console.log(emitter.emit("ping", 1), emitter.emit("ping", 2), new (Lazy as any)().listenerCount("ping"));
}

const source = new EventEmitter();
setImmediate(() => source.emit("ready", 1, 2));
console.log(await once(source, "ready"), source.eventNames());
setImmediate(() => source.emit("error", new Error("no")));
await once(source, "ready").catch((error) => console.log("rejected", error.message));
const controller = new AbortController();
setImmediate(() => controller.abort("why"));
await once(source, "never", { signal: controller.signal }).catch((error) => {
  console.log(error.name, error.code, error.cause, getEventListeners(controller.signal, "abort").length);
});
const target = new EventTarget();
setImmediate(() => target.dispatchEvent(new Event("go")));
console.log((await once(target, "go"))[0].type);

setImmediate(() => {
  for (const value of [1, 2, 3]) source.emit("item", value);
  source.emit("done");
});
for await (const values of on(source, "item", { close: ["done"] })) console.log(values);
console.log(source.eventNames());

const careful = new EventEmitter({ captureRejections: true });
careful.on("work", async () => {
  throw new Error("async failure");
});
careful.on("error", (error) => console.log("captured", error.message)).emit("work");
