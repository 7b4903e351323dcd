import { Unused, hooks, run, use } from "probing";

console.log(hooks);
for (const action of [run, () => new Unused()]) {
  try {
    action();
  } catch (error) {
    console.log(error.message.split(" ")[0]);
  }
}
use();
