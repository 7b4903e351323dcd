function* inner(): Generator<number, string, any> {
  try {
    console.log("sent", yield 1);
    yield 2;
  } catch (error) {
    console.log("inner caught", error);
    yield 3;
  } finally {
    yield 4;
  }
  return "inner done";
}
function* outer(start: number, { step } = { step: 1 }): Generator<unknown, unknown, any> {
  const read = () => start;
  start += step;
  const pair = [read(), yield* inner(), yield start];
  let a = 1, b = 2;
  for (const _ of [1, 2]) { [a, b] = [b, a]; yield [a, b]; }
  const [first = yield "default"] = [] as unknown[];
  return [pair, first];
}
console.log([...outer(1)]);
let run = outer(1);
console.log(run.next(), run.next("x"), run.throw("boom"), run.return("early"), run.next(), run.next());
run = outer(5);
for (let step = run.next(); ; step = run.next("v")) if (step.done) { console.log(step.value); break; }

async function* ticks(count: number) {
  try {
    for (let i = 0; i < count; i++) yield Promise.resolve(i);
    yield* [10, Promise.resolve(11)];
    await Promise.reject("rejected");
  } catch (error) {
    yield error;
  } finally {
    console.log("ticks closed", await count);
  }
}
async function broken({ value }: any): Promise<unknown> { return value; }
const holder = {
  base: 7,
  async sum(total: number): Promise<number> {
    for await (const tick of ticks(2)) total += typeof tick === "number" ? tick : 100;
    for await (const tick of ticks(3)) if (tick === 1) break;
    return total + (await (async () => this.base + (await arguments[0]))());
  },
};
console.log(await holder.sum(1));
console.log(await broken(null).catch((error) => error.name));
try { for await (const _ of ticks(1)) throw "left"; } catch (error) { console.log(error); }
export {};
