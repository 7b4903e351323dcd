declare let registry: string[];

console.log(typeof registry, globalThis.Map === Map, global === globalThis.globalThis);
(globalThis as any).registry ??= [];
registry.push("first");
registry = [...registry, "second"];
const root: any = globalThis;
console.log(root.registry, root.Math.max(1, 2), "absent" in root, String(root));
