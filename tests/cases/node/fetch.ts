import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url!, "http://x");
  const body = await buffer(request);
  if (pathname === "/redirect") return response.writeHead(+searchParams.get("status")!, { Location: "/echo#part" }).end();
  if (pathname === "/loop") return response.writeHead(302, { Location: "/loop" }).end();
  if (pathname === "/gzip") return response.writeHead(200, { "Content-Encoding": "gzip" }).end(gzipSync("unpacked ".repeat(3)));
  if (pathname === "/stall") return response.write("start");
  if (pathname === "/cut") return response.write("start", () => response.destroy());
  if (pathname === "/mirror") return response.setHeader("Content-Type", request.headers["content-type"]!).end(body);
  response.setHeader("Set-Cookie", ["a=1", "b=2"]);
  response.end(`${request.method} ${request.rawHeaders.slice(2).join("|")} ${body}`);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

async function attempt(action: () => unknown) {
  try {
    console.log(await action());
  } catch (error: any) {
    console.log(error.name, error.message, error.cause?.code ?? error.cause?.message);
  }
}
const textOf = async (path: string, options?: object) => (await fetch(base + path, options)).text();

const first = await fetch(`${base}/echo`, { headers: [["X-A", "1"], ["x-a", " 2 "]] });
console.log(first.status, first.ok, first.statusText, first.type, first.headers.getSetCookie(), first.bodyUsed);
console.log(await first.clone().text(), (await first.arrayBuffer()).byteLength, first.bodyUsed);
await attempt(() => first.json());
await attempt(() => first.headers.set("a", "b"));
console.log(await textOf("/echo", { method: "post", body: new URLSearchParams({ q: "a b" }) }));
console.log(await textOf("/echo", { method: "PUT", body: ReadableStream.from([Buffer.from("x"), Buffer.from("y")]), duplex: "half" }));
for (const status of [302, 307]) {
  const moved = await fetch(`${base}/redirect?status=${status}`, { method: "POST", body: "kept?" });
  console.log(moved.redirected, moved.url.replace(base, ""), await moved.text());
}
console.log((await fetch(`${base}/redirect?status=301`, { redirect: "manual" })).status);
console.log(await textOf("/gzip"), (await fetch(`${base}/echo`, { method: "HEAD" })).body);
await attempt(() => textOf("/loop"));
await attempt(() => fetch("/relative"));
await attempt(() => fetch(base, { body: "x" }));
await attempt(() => fetch(base, { headers: { a: "b\r\nc: d" } }).catch((error) => error.name));
await attempt(() => textOf("/cut").catch((error) => error.message));
await attempt(() => textOf("/gzip", { integrity: "sha256-AAAA" }));
await attempt(async () => (await fetch("data:text/plain;base64,aGk%3D")).text());

const controller = new AbortController();
const stalled = (await fetch(`${base}/stall`, { signal: controller.signal })).body!.getReader();
console.log(await stalled.read());
controller.abort();
await attempt(() => stalled.read().catch((error) => error.name));
await attempt(() => fetch(base, { signal: AbortSignal.abort(new RangeError("my reason")) }));

const form = new FormData();
form.append("note", "one\ntwo");
form.append("upload", new Blob([Uint8Array.of(0, 255), "é"], { type: "Image/PNG" }), 'a "b".png');
const mirrored = await (await fetch(`${base}/mirror`, { method: "POST", body: form })).formData();
const upload = mirrored.get("upload") as File;
console.log([mirrored.get("note")], upload.name, upload.type, await upload.slice(1).bytes());

const headers = new Headers({ B: "1", a: "2" });
headers.append("b", "3");
headers.set("Set-Cookie", "x");
headers.delete("missing");
console.log([...headers], headers.has("A"), headers.get("none"));
const made = Response.json({ a: 1 }, { status: 201 });
console.log(made.status, [...made.headers], await made.json(), Response.error().type);
const request = new Request(new Request("http://x/a", { method: "POST", body: "moved" }), { headers: { k: "v" } });
console.log(request.url, request.method, [...request.headers.keys()], await request.text());

const upper = new TransformStream({
  transform: (chunk, output) => output.enqueue(chunk.toUpperCase()),
  flush: (output) => output.enqueue("!"),
});
const streamed = (await fetch(`${base}/gzip`)).body!.pipeThrough(new TextDecoderStream()).pipeThrough(upper);
console.log(await text(Readable.fromWeb(streamed as any)));
const packed = new Blob(["round ", "trip"]).stream().pipeThrough(new CompressionStream("gzip"));
console.log(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text());

const log: string[] = [];
let next = 0;
const counting = new ReadableStream(
  { pull: (output) => output.enqueue(next++), cancel: (reason) => void log.push(`cancel(${reason.message})`) },
  new CountQueuingStrategy({ highWaterMark: 2 }),
);
await new Promise(setImmediate);
console.log("pulled ahead:", next);
const picky = new WritableStream({
  write(value) {
    if (value === 3) throw new Error("three");
    log.push(value);
  },
});
await attempt(() => counting.pipeTo(picky));
console.log(log, counting.locked);
await pipeline(Readable.from(["into", "the web"]), new WritableStream({ write: (chunk) => console.log(chunk) }) as any);

server.closeAllConnections();
await new Promise((resolve) => server.close(resolve));
await attempt(() => fetch(base).catch((error) => [error.name, error.message]));
