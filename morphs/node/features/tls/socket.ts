/** `TLSSocket`, and what each end makes of its options. @sharedFile */

import { morph_tls_client, morph_tls_identity, morph_tls_server } from "morph:runtime";
import { allocate, fromString } from "../buffer/creation.ts";
import { UTF8 } from "../buffer/encodings.ts";
import { requireArray } from "../errors/arguments.ts";
import { codedTypeError } from "../errors/coded.ts";
import { readFileSync } from "../fs/contents.ts";
import type { Channel, Receiver } from "../io/channel.ts";
import { Socket, connectOptions } from "../net/socket.ts";
import { process } from "../process/process.ts";
import { SecureChannel, failureOf } from "./channel.ts";

/** To ignore one of these could leave a connection less safe than the program believes. */
const LACKING = "checkServerIdentity ciphers crl passphrase pfx requestCert secureContext SNICallback socket";

/** What `setDefaultCACertificates` put in place of the public roots. */
let chosenRoots: Uint8Array | undefined;
let extraRoots: Uint8Array | undefined;

function toPem(given: unknown): Uint8Array {
  const texts = [given].flat().map((each: any): string => `${each?.pem ?? each ?? ""}`);
  return fromString(texts.join("\n"), UTF8);
}

function refuseLacking(options: any, more: string[]): void {
  const name = [...LACKING.split(" "), ...more].find((each: string): boolean => !!options[each]);
  const lacking = options.minVersion === "TLSv1.3" ? "minVersion" : name;
  if (lacking !== undefined) throw codedTypeError("ERR_INVALID_ARG_VALUE", `Morph's TLS has no option "${lacking}"`);
}

export function setDefaultCACertificates(certificates: unknown): void {
  chosenRoots = toPem(requireArray(certificates, "certs"));
}

/** Node too goes on without a file that it cannot read. */
function readExtraRoots(): Uint8Array {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? readFileSync(path) : allocate(0);
  } catch {
    return allocate(0);
  }
}

export function identityOf(options: any): unknown {
  refuseLacking(options, []);
  const identity = morph_tls_identity(toPem(options.cert), toPem(options.key));
  const failure = failureOf(morph_tls_server(identity));
  if (failure !== undefined) throw failure;
  return identity;
}

export class TLSSocket extends Socket {
  readonly encrypted: boolean = true;
  authorized: boolean = false;
  servername: string | false = false;
  alpnProtocol: string | false = false;
  _session: unknown = undefined;
  _verifies: boolean = false;

  _createChannel(descriptor: number, receiver: Receiver): Channel {
    return new SecureChannel(descriptor, receiver, this._session, (error: Error | undefined): void => {
      if (error !== undefined) return void this.destroy(error);
      this.authorized = this._verifies;
      this.emit(this.server === null ? "secureConnect" : "secure");
    });
  }

  _attach(descriptor: number): void {
    super._attach(descriptor);
    this._channel?.setReading(true);
    this._channel?.send();
  }
}

export function acceptingSocket(identity: unknown, options: unknown): TLSSocket {
  const socket = new TLSSocket(options);
  socket._session = morph_tls_server(identity);
  return socket;
}

export function connect(...values: any[]): TLSSocket {
  const more = values.slice(1).find((value: unknown): boolean => typeof value === "object");
  const options = { ...connectOptions(values), ...more };
  refuseLacking(options, ["cert", "key"]);
  const named = options.ca ? toPem(options.ca) : chosenRoots;
  const name = `${options.servername || options.host || "localhost"}`;
  const verifies = (options.rejectUnauthorized ?? process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") !== false;
  const socket = new TLSSocket(options);
  socket._session = morph_tls_client(name, named ?? (extraRoots ??= readExtraRoots()), named === undefined, verifies);
  socket._verifies = verifies;
  socket.servername = options.servername || false;
  const listener = values.at(-1);
  if (typeof listener === "function") socket.once("secureConnect", listener);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}
