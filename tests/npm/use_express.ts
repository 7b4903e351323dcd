// A service on loopback with express.
import express from "express";
import { request } from "node:http";
const app = express().use(express.json());
app.post("/items/:id", (req, res) => res.status(201).json({ id: req.params.id, ...req.body, ...req.query }));
const server = app.listen(0, "127.0.0.1", () => {
  const options = {
    host: "127.0.0.1",
    port: server.address().port,
    method: "POST",
    path: "/items/7?q=1",
    headers: { "content-type": "application/json" },
    agent: false,
  };
  request(options, async (response) => {
    console.log(response.statusCode, response.headers.etag, (await response.toArray()).join(""));
    server.close();
  }).end('{"n":2}');
});
