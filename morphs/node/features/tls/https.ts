/** `node:https`. @sharedFile */

import { Agent as PlainAgent } from "../http/agent.ts";
import { ClientRequest, requestOptions } from "../http/client_request.ts";
import { Server as PlainServer } from "../http/server.ts";
import { type TLSSocket, acceptingSocket, connect, identityOf } from "./socket.ts";

let globalAgent: Agent | undefined;

/** @callable */
export class Agent extends PlainAgent {
  constructor(options?: unknown) {
    super(options);
    this.defaultPort = 443;
    this.protocol = "https:";
  }

  /** A connection that was checked in one way must not serve a request that asks for another. */
  getName(options: any = {}): string {
    return `${super.getName(options)}:${options.servername ?? ""}:${options.rejectUnauthorized ?? ""}:${options.ca ?? ""}`;
  }

  createConnection(options: unknown): TLSSocket {
    return connect(options);
  }
}

/** @callable */
class Server extends PlainServer {
  readonly _identity: unknown;

  constructor(options: unknown, listener?: unknown) {
    super(options, listener);
    this._identity = identityOf(options);
  }

  _createSocket(options: unknown): TLSSocket {
    const socket = acceptingSocket(this._identity, options);
    return socket.once("secure", (): void => void this.emit("secureConnection", socket));
  }
}

function getGlobalAgent(): Agent {
  const agent = globalAgent ?? new Agent({ keepAlive: true, timeout: 5000 });
  globalAgent = agent;
  return agent;
}

function createServer(options: unknown, listener?: unknown): Server {
  return new Server(options, listener);
}

function request(url: unknown, options?: unknown, listener?: unknown): ClientRequest {
  const settings = { ...requestOptions(url, options), _defaultAgent: getGlobalAgent() };
  return new ClientRequest(settings, typeof options === "function" ? options : listener);
}

function get(url: unknown, options?: unknown, listener?: unknown): ClientRequest {
  return request(url, options, listener).end();
}

/** @enumerable */
const https = {
  Agent,
  Server,
  createServer,
  get,
  request,

  get globalAgent(): Agent {
    return getGlobalAgent();
  },

  set globalAgent(agent: Agent) {
    globalAgent = agent;
  },
};

export default https;
