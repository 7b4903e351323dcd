// Control flow with async.
import async from "async";
console.log(await async.mapLimit([3, 1, 2], 2, (n, done) => setTimeout(done, n, null, n * 2)));
console.log(await async.auto({ a: async () => 1, b: ["a", (results, done) => done(null, results.a + 1)] }));
const queue = async.queue(async (task) => console.log(task), 1);
queue.push(["one", "two"]);
await queue.drain();
