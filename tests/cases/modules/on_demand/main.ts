import { log } from "./shared.ts";

const { url, filename, dirname, main } = import.meta;
log(url.startsWith("file:///"), url.endsWith("/on_demand/main.ts"), filename === `${dirname}/main.ts`, main);
const pending = import("./even.ts");
log("asked");
const even = await pending;
log(even.isEven(10), even === (await import("./even.ts")), Object.keys(even));
for (let attempt = 0; attempt < 2; attempt++) await import("./broken.ts").catch((error) => log(error.message));
await import("./absent.ts").catch((error) => log(error.code));
log((await import("node:process")).default === process, (await import("./plain.cjs")).answer);
