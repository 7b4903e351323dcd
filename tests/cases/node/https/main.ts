// The key beside this file serves only here.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { buffer, text } from "node:stream/consumers";
import tls from "node:tls";

const host = "127.0.0.1";
const pem = (name: string) => readFileSync(`https/${name}.pem`, "utf8");
const [key, ca] = [pem("key"), pem("authority")];

async function listen(server: tls.Server) {
  await once(server.listen(0, host).unref(), "listening");
  return (server.address() as AddressInfo).port;
}

function serve(certificate: string) {
  const server = https.createServer({ key, cert: pem(certificate) }, async (request, response) => {
    response.end(request.method === "GET" ? `encrypted: ${(request.socket as any).encrypted}` : await buffer(request));
  });
  return listen(server);
}

async function get(port: number, options: object) {
  const request = https.get({ host, port, agent: false, ...options });
  return once(request, "response").then(([response]) => text(response), (error) => error.code);
}

const [valid, expired, selfSigned] = [await serve("valid"), await serve("expired"), await serve("self_signed")];
console.log(await get(valid, { ca }), await get(valid, { ca, servername: "localhost" }));
console.log(await get(valid, {}));
console.log(await get(valid, { ca, servername: "other.test" }));
console.log(await get(expired, { ca }));
console.log(await get(expired, { rejectUnauthorized: false }));
console.log(await get(selfSigned, { ca: pem("self_signed") }), (await get(selfSigned, { ca })).startsWith("encrypted"));

const url = `https://${host}:${valid}/`;
await fetch(url).catch((error) => console.log(error.message, error.cause.code));
tls.setDefaultCACertificates([ca]);
console.log(await (await fetch(url)).text());
const body = Buffer.alloc(6 << 20, "0123456789abcdefg");
console.log(body.equals(await (await fetch(url, { method: "POST", body })).bytes()));

const port = await listen(tls.createServer({ key, cert: pem("valid"), allowHalfOpen: true }, (socket) => socket.pipe(socket)));
const client = tls.connect({ host, port }, () => console.log("authorized:", client.authorized));
console.log(await text(client.end("written before the handshake")));
