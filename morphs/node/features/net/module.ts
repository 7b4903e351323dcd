/** `node:net`. @sharedFile */

import { ipVersion } from "./addresses.ts";
import { Server } from "./server.ts";
import { Socket, connectOptions } from "./socket.ts";

export function connect(...values: any[]): Socket {
  const options = connectOptions(values);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options, values.at(-1));
}

function createServer(options?: unknown, listener?: unknown): Server {
  return new Server(options, listener);
}

function isIP(text: unknown): number {
  return ipVersion(text);
}

function isIPv4(text: unknown): boolean {
  return ipVersion(text) === 4;
}

function isIPv6(text: unknown): boolean {
  return ipVersion(text) === 6;
}

/** @enumerable */
const net = { connect, createConnection: connect, createServer, isIP, isIPv4, isIPv6, Server, Socket, Stream: Socket };

export default net;
