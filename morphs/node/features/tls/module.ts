/** `node:tls`. @sharedFile */

import { Server as SocketServer } from "../net/server.ts";
import { clearTimeout, setTimeout } from "../timers/timeouts.ts";
import { codedError } from "../errors/coded.ts";
import { TLSSocket, acceptingSocket, connect, identityOf, setDefaultCACertificates } from "./socket.ts";

const HANDSHAKE_TIMEOUT = 120000;

/** Until its handshake is done, a connection is the server's business alone. */
function supervise(this: Server, socket: TLSSocket): void {
  const onError = (error: unknown): void => void this.emit("tlsClientError", error, socket);
  const expire = (): void => void socket.destroy(codedError("ERR_TLS_HANDSHAKE_TIMEOUT", "TLS handshake timeout"));
  const timer = setTimeout(expire, this._options.handshakeTimeout ?? HANDSHAKE_TIMEOUT);
  socket.on("error", onError).on("close", (): void => clearTimeout(timer));
  socket.once("secure", (): void => {
    clearTimeout(timer);
    this.emit("secureConnection", socket.off("error", onError));
  });
}

/** @callable */
class Server extends SocketServer {
  readonly _identity: unknown;

  constructor(options: any, listener?: unknown) {
    super(options);
    this._identity = identityOf(options);
    this.on("connection", supervise);
    if (listener !== undefined) this.on("secureConnection", listener);
  }

  _createSocket(options: unknown): TLSSocket {
    return acceptingSocket(this._identity, options);
  }
}

function createServer(options: unknown, listener?: unknown): Server {
  return new Server(options, listener);
}

/** @enumerable */
const tls = {
  DEFAULT_MAX_VERSION: "TLSv1.3",
  DEFAULT_MIN_VERSION: "TLSv1.2",
  Server,
  TLSSocket,
  connect,
  createServer,
  setDefaultCACertificates,
};

export default tls;
