/** `node:http`. @sharedFile */

import { Agent } from "./agent.ts";
import { ClientRequest } from "./client_request.ts";
import { validateHeaderName, validateHeaderValue } from "./fields.ts";
import { IncomingMessage } from "./incoming.ts";
import { OutgoingMessage } from "./outgoing.ts";
import { MAX_HEAD_SIZE } from "./parser.ts";
import { ServerResponse } from "./response.ts";
import { Server } from "./server.ts";
import { statusPhrases } from "./statuses.ts";

const METHODS =
  "ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY " +
  "OPTIONS PATCH POST PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK " +
  "UNLOCK UNSUBSCRIBE";

let globalAgent: Agent | undefined;

export function getGlobalAgent(): Agent {
  const agent = globalAgent ?? new Agent({ keepAlive: true, timeout: 5000 });
  globalAgent = agent;
  return agent;
}

function createServer(options?: unknown, listener?: unknown): Server {
  return new Server(options, listener);
}

function request(url: unknown, options?: unknown, listener?: unknown): ClientRequest {
  return new ClientRequest(url, options, listener);
}

function get(url: unknown, options?: unknown, listener?: unknown): ClientRequest {
  return new ClientRequest(url, options, listener).end();
}

/** @enumerable */
const http = {
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer,
  get,
  maxHeaderSize: MAX_HEAD_SIZE,
  request,
  validateHeaderName,
  validateHeaderValue,

  get STATUS_CODES(): object {
    return statusPhrases();
  },

  get METHODS(): string[] {
    return METHODS.split(" ");
  },

  get globalAgent(): Agent {
    return getGlobalAgent();
  },

  set globalAgent(agent: Agent) {
    globalAgent = agent;
  },
};

export default http;
