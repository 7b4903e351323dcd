// A JSON service. It prints its port, for benches/http.rs.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

interface Item {
  id: number;
  name: string;
  price: number;
  tags: string[];
}

const PREFIX = "/items/";
const items = new Map<number, Item>();
for (let id = 0; id < 1000; id++) {
  items.set(id, { id, name: `Item ${id}`, price: id * 1.25, tags: ["new", `shelf-${id % 7}`] });
}

let served = 0;
const server = createServer((request, response) => {
  const url = request.url ?? "";
  const item = request.method === "GET" && url.startsWith(PREFIX) ? items.get(Number(url.slice(PREFIX.length))) : undefined;
  served++;
  response.statusCode = item === undefined ? 404 : 200;
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify({ item, served, host: request.headers.host }));
});

server.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
process.on("SIGTERM", () => server.close());
