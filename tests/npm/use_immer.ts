// Immutable updates with immer.
import { applyPatches, enableMapSet, enablePatches, produce, produceWithPatches } from "immer";
enableMapSet();
enablePatches();
const base = { todos: [{ text: "a", done: false }], tags: new Set(["x"]), owner: { name: "n" } };
const next = produce(base, (draft) => {
  draft.todos[0].done = true;
  draft.todos.push({ text: "b", done: false });
  draft.tags.add("y");
});
console.log(next, base.todos, next.owner === base.owner, Object.isFrozen(next.todos));
const [changed, patches, inverse] = produceWithPatches(next, (draft) => void draft.todos.splice(0, 1));
console.log(patches, applyPatches(changed, inverse).todos);
