// A cache with lru-cache.
import { LRUCache } from "lru-cache";
const cache = new LRUCache<string, number>({
  max: 2,
  dispose: (value, key, reason) => console.log(reason, key),
  fetchMethod: async (key) => key.length,
});
cache.set("a", 1).set("b", 2).get("a");
cache.set("c", 3);
console.log([...cache.keys()], await cache.fetch("four"), cache.size);
