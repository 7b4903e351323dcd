import { once } from "node:events";
import net, { type AddressInfo, type Socket } from "node:net";
import { text } from "node:stream/consumers";

const HOST = "127.0.0.1";

async function serve(handle: (socket: Socket) => void, options = {}) {
  const server = net.createServer(options, handle).listen(0, HOST);
  await once(server, "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

function trace(socket: Socket) {
  const events: string[] = [];
  for (const name of ["connect", "ready", "data", "end", "finish", "error", "close"]) {
    socket.on(name, (value) => events.push(value === undefined ? name : `${name}(${value.code ?? value})`));
  }
  return new Promise((resolve) => socket.on("close", () => resolve(events.join(" "))));
}

console.log(["1.2.3.4", "::ffff:1.2.3.4", "fe80::1%eth0", "1.2.3", "01.2.3.4", "host"].map(net.isIP));

{
  const { server, port } = await serve((socket) => socket.pipe(socket));
  const client = net.connect(port, HOST);
  console.log(client.connecting, client.pending, client.readyState, server.listening);
  client.write("sent before connecting");
  client.once("data", () => {
    console.log(client.remoteAddress, client.remotePort === port, client.localFamily, client.readyState);
    client.end();
  });
  console.log(await trace(client), client.bytesRead, client.bytesWritten, client.destroyed);
  console.log(await text(net.connect({ port, host: "localhost" }).end("by name")));

  const rival = net.createServer().listen(port, HOST);
  const [{ message, code, errno, syscall, address }] = await once(rival, "error");
  console.log(message.replace(port, "PORT"), code, errno, syscall, address);
  await new Promise((resolve) => server.close(resolve));
  console.log(server.address(), await new Promise((resolve) => server.close((error: any) => resolve(error.code))));

  const refused = net.connect(port, HOST);
  refused.on("error", (error: any) => console.log(error.message.replace(port, "PORT"), error.errno, error.port === port));
  console.log(await trace(refused));
}

{
  const { server, port } = await serve(
    async (socket) => {
      let size = 0;
      socket.on("data", (chunk) => (size += chunk.length));
      await once(socket, "end");
      setImmediate(() => socket.end(`${size} bytes, answered after the end`));
    },
    { allowHalfOpen: true, pauseOnConnect: true },
  );
  const client = net.connect(port, HOST);
  const [[peer]] = await Promise.all([once(server, "connection"), once(client, "connect")]);
  // The peer is paused, so the system takes only part of this.
  console.log(client.write(Buffer.alloc(32 << 20)), client.writableNeedDrain, peer.bytesRead);
  peer.resume();
  await once(client, "drain");
  console.log(client.writableLength, await text(client.end("!")));
  server.close();
}

{
  const { server, port } = await serve((socket) => socket.once("data", () => socket.resetAndDestroy()));
  const idle = net.connect(port, HOST).setTimeout(10, () => idle.write("wake"));
  await once(idle, "connect");
  console.log(await trace(idle));
  server.close();
}

{
  const path = `\0morph-case-${process.pid}`;
  const server = net.createServer((socket) => socket.end("over a local socket")).listen(path);
  console.log(await text(net.connect(path)), server.address() === path);
  console.log(await trace(net.connect("/no/such/socket")));
  // It must not keep the program running.
  server.unref();
}

try {
  net.connect(70000);
} catch (error: any) {
  console.log(error.code, error.message);
}
