class Bell extends EventTarget {}
const bell = new Bell();
const controller = new AbortController();
const listener = (event: Event) => console.log(event.type, event.target === bell, (event as CustomEvent).detail);
bell.addEventListener("ring", listener);
bell.addEventListener("ring", listener);
bell.addEventListener("ring", { handleEvent: (event) => event.preventDefault() }, { once: true });
bell.addEventListener("ring", () => console.log("until aborted"), { signal: controller.signal });
console.log(bell.dispatchEvent(new CustomEvent("ring", { detail: 1, cancelable: true })));

const either = AbortSignal.any([controller.signal, new AbortController().signal]);
either.onabort = () => console.log("follower", either.reason.name);
controller.signal.addEventListener("abort", () => console.log("source", either.aborted), { once: true });
controller.abort();
controller.abort("again");
either.onabort = null;
bell.removeEventListener("ring", listener);
console.log(bell.dispatchEvent(new Event("ring", { cancelable: true })));
try {
  controller.signal.throwIfAborted();
} catch (error: any) {
  console.log(error instanceof DOMException, error instanceof Error, String(error), error.code);
}
const timed = AbortSignal.timeout(1);
setTimeout(() => console.log(timed.aborted, timed.reason.name, AbortSignal.abort(5).reason), 50);
