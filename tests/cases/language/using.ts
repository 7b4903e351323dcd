function resource(name: string, fails = false) {
  return {
    name,
    [Symbol.dispose]() {
      console.log("dispose", this.name);
      if (fails) throw new Error(`${name} failed`);
    },
  };
}

function early(): string {
  using a = resource("a"), nothing = null, b = resource("b");
  for (using each of [resource("x"), resource("y")]) if (each.name === "x") continue;
  return a.name + b.name;
}
console.log(early());

try {
  using first = resource("first", true);
  throw new Error("body");
} catch (error: any) {
  console.log(error instanceof SuppressedError, error.message, error.error.message, error.suppressed.message);
}

try {
  using wrong = {} as any;
} catch (error: any) {
  console.log(error.name, error.message);
}

{
  using stack = new DisposableStack();
  stack.use(resource("used"));
  stack.adopt(7, (value) => console.log("adopted", value));
  using moved = stack.move();
  moved.defer(() => console.log("deferred", stack.disposed));
}

async function later() {
  await using stack = new AsyncDisposableStack();
  stack.defer(async () => console.log("async", await 1));
  await using plain = resource("plain");
  return "later";
}
console.log(await later());
using last = resource("module");
console.log("end");
