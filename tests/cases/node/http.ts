import { once } from "node:events";
import http, { type IncomingMessage, type RequestOptions, type ServerResponse } from "node:http";
import net, { type AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";

const HOST = "127.0.0.1";

function refusal(action: () => unknown) {
  try {
    action();
  } catch (error: any) {
    return `${error.code}: ${error.message}\n`;
  }
}

const routes: Record<string, (request: IncomingMessage, response: ServerResponse) => unknown> = {
  "/plain": (_, response) => response.end("héllo"),
  "/empty": (_, response) => response.writeHead(204).end("ignored"),
  "/chunks"(_, response) {
    response.setHeader("X-List", ["a", "b"]).appendHeader("x-list", "c").setHeader("X-Gone", 1).removeHeader("x-gone");
    response.writeHead(201, "Made", { Trailer: "X-Sum" }).write("one");
    response.addTrailers({ "X-Sum": 2 });
    setImmediate(() => response.end(Buffer.from("two")));
  },
  async "/echo"(request, response) {
    const body = await text(request);
    const { method, httpVersion, headers, trailers } = request;
    response.end(JSON.stringify({ method, httpVersion, headers: { ...headers, host: undefined }, trailers, body }));
  },
  "/refusals"(_, response) {
    const refusals = [
      refusal(() => response.setHeader("X", "a\r\nSet-Cookie: b")),
      refusal(() => response.setHeader("bad name", "a")),
      refusal(() => response.writeHead(42)),
      refusal(() => response.write(5)),
      refusal(() => response.writeHead(200).setHeader("X", "late")),
    ];
    response.end(refusals.join(""));
  },
  "/large": (_, response) => pipeline(Readable.from(Array(256).fill(Buffer.alloc(65536))), response),
  "/count": async (request, response) => response.end(`${(await buffer(request)).length}`),
  "/cut": (_, response) => response.writeHead(200, { "Content-Length": 10 }).write("half", () => response.destroy()),
  "/drop": (request) => request.socket.destroy(),
  "/never": (request, response) => server.emit("waiting", request, response),
};

const options = { headersTimeout: 60000, connectionsCheckingInterval: 20 };
const server = http.createServer(options, (request, response) => routes[request.url!](request, response));
await once(server.listen(0, HOST), "listening");
const { port } = server.address() as AddressInfo;

async function raw(...pieces: string[]) {
  const socket = net.connect({ port, host: HOST, noDelay: true });
  const answer = text(socket);
  for (const piece of pieces) await new Promise((resolve) => socket.write(piece, () => setImmediate(resolve)));
  console.log(JSON.stringify((await answer).replace(/Date: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT/g, "Date")));
}

const CLOSING = "HTTP/1.1\r\nHost: x\r\nConnection: close\r\n";
await raw(`GET /plain HTTP/1.1\r\nHost: x\r\n\r\nHEAD /plain HTTP/1.1\r\nHost: x\r\n\r\nGET /empty ${CLOSING}\r\n`);
await raw(`GET /chunks ${CLOSING}\r\n`);
await raw("GET /plain HTTP/1.0\r\n\r\n");
await raw(...`POST /echo ${CLOSING}Transfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\nSum: 3\r\n\r\n`);
await raw(`PUT /echo ${CLOSING}Cookie: a\r\nCookie: b\r\nAge: 1\r\nAge: 2\r\nX: 1\r\nx: 2\r\nSet-Cookie: s\r\nConstructor: c\r\n\r\n`);
await raw(`POST /count ${CLOSING}Expect: 100-continue\r\nContent-Length: 2\r\n\r\n`, "ok");
await raw(`GET /refusals ${CLOSING}\r\n`);
await raw("GET /plain HTTP/1.1\r\n\r\n");
await raw("FETCH / HTTP/1.1\r\n\r\n");
await raw(`GET /plain ${CLOSING}X: a\nY: b\r\n\r\n`);
await raw(`POST /plain ${CLOSING}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`);
await raw(`POST /plain ${CLOSING}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`);
await raw(`GET /plain ${CLOSING}X: ${"x".repeat(17000)}\r\n\r\n`);
server.headersTimeout = 30;
await raw("GET /plain HTTP/1.1\r\n");
server.headersTimeout = 60000;

async function ask(settings: RequestOptions, body?: string | Buffer) {
  const request = http.request({ host: HOST, port, ...settings }).end(body);
  const [response] = await once(request, "response");
  return Object.assign(response as IncomingMessage, { reused: request.reusedSocket });
}

const made = await ask({ path: "/chunks" });
console.log(made.statusCode, made.statusMessage, made.headers["x-list"], await text(made), made.trailers, made.complete);
await new Promise(setImmediate);
const echoed = await ask({ path: "/echo", method: "post", auth: "me:pw", headers: { "X-N": 1 } }, "é");
console.log(echoed.reused, await text(echoed));
console.log(await text(await ask({ path: "/echo", agent: false })), await text(await ask({ path: "/plain", method: "HEAD" })));
console.log((await buffer(await ask({ path: "/large" }))).length);
console.log(await text(await ask({ path: "/count", method: "PUT" }, Buffer.alloc(5 << 20))));
await text(await ask({ path: "/cut" })).catch((error) => console.log(error.code, error.message));
await ask({ path: "/drop" }).catch((error) => console.log(error.code, error.message));
console.log(refusal(() => http.get({ path: "/a b" })), refusal(() => http.get({ headers: { X: "a\nb" } })));

const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
const ports = Array.from({ length: 6 }, async () => {
  const response = await ask({ path: "/plain", agent });
  const { localPort } = response.socket;
  await text(response);
  return localPort;
});
console.log("sockets:", new Set(await Promise.all(ports)).size);
agent.destroy();

const controller = new AbortController();
const abandoned = ask({ path: "/never", signal: controller.signal }).catch((error) => error.code);
const [request, response] = await once(server, "waiting");
controller.abort();
await finished(response).catch((error) => console.log(error.code, request.destroyed, response.writableEnded));
console.log(await abandoned);

server.on("upgrade", (request, socket, rest) => {
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: ${request.headers.upgrade}\r\n\r\n`);
  socket.pipe(socket);
});
const upgrading = http.get({ host: HOST, port, headers: { Connection: "Upgrade", Upgrade: "echo" } });
const [answer, socket] = await once(upgrading, "upgrade");
console.log(answer.statusCode, answer.headers, await text(socket.end("another protocol")));

console.log(http.STATUS_CODES[418], http.METHODS.length, http.maxHeaderSize, server.keepAliveTimeout, server.requestTimeout);
server.close(() => console.log("closed"));
