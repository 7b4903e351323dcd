/** Ports, IP addresses, and finding those of a host. @sharedFile */

import { define } from "morph:intrinsics";
import {
  morph_bytes_decode,
  morph_inspect_received,
  morph_ip_version,
  morph_lookup_start,
  morph_socket_address,
  morph_socket_port,
} from "morph:runtime";
import { LATIN1 } from "../buffer/encodings.ts";
import { codedRangeError } from "../errors/coded.ts";
import { errnoError, errnoMessage, errnoName } from "../errors/system.ts";
import { Channel } from "../io/channel.ts";
import { enqueueTick } from "../timers/loop.ts";

export interface Endpoint {
  readonly address: string;
  readonly family: string;
  readonly port: number;
}

export type Found = (error: unknown, addresses: string[]) => void;

/** The port that goes with a path. */
export const NO_PORT = -1;
const MAX_PORT = 65535;
const EAI_AGAIN = -3001;
const EAI_NONAME = -3008;

export function ipVersion(text: unknown): number {
  return morph_ip_version(`${text}`);
}

export function requirePort(port: any, name: string): number {
  const number = typeof port === "number" || (typeof port === "string" && port.trim() !== "") ? +port : NaN;
  if (number === (number & MAX_PORT)) return number & MAX_PORT;
  const message = `${name} should be >= 0 and < 65536. Received ${morph_inspect_received(port)}.`;
  throw codedRangeError("ERR_SOCKET_BAD_PORT", message);
}

/** Whether the first argument of `listen` or `connect` is a path. */
export function isPath(value: unknown): value is string {
  return typeof value === "string" && !(+value >= 0);
}

export function endpointOf(descriptor: number, isPeer: boolean): Endpoint | undefined {
  const address = morph_socket_address(descriptor | 0, isPeer);
  if (address === undefined) return undefined;
  return { address, family: address.includes(":") ? "IPv6" : "IPv4", port: morph_socket_port(descriptor | 0, isPeer) };
}

export function addressError(errno: number, syscall: string, address: string, port: number): Error {
  const code = errnoName(errno);
  const reason = syscall === "listen" ? `${code}: ${errnoMessage(errno)}` : code;
  const error = new Error(`${syscall} ${reason} ${port > 0 ? `${address}:${port}` : address}`);
  Object.assign(error, { errno, code, syscall, address });
  if (port > 0) define(error, "port", port, 7);
  return error;
}

function lookupError(errno: number, code: string, host: string): Error {
  const error = new Error(`getaddrinfo ${code} ${host}`);
  return Object.assign(error, { errno, code, syscall: "getaddrinfo", hostname: host });
}

/** `version` is 4, 6, or 0 for either. Never calls back at once. */
export function lookUp(host: string, version: number, found: Found): void {
  const descriptor = morph_lookup_start(host, version | 0);
  if (descriptor < 0) return enqueueTick((): void => found(errnoError(descriptor, "getaddrinfo", host), []));
  let answer = "";
  const channel = new Channel(descriptor, (bytes: Uint8Array, count: number): void => {
    if (count > 0) {
      answer += morph_bytes_decode(bytes, 0, count, LATIN1);
      return;
    }
    channel.close();
    if (answer === "") found(lookupError(EAI_NONAME, "ENOTFOUND", host), []);
    else if (answer === "!") found(lookupError(EAI_AGAIN, "EAI_AGAIN", host), []);
    else found(undefined, [...new Set(answer.trimEnd().split(" "))]);
  });
  channel.setReading(true);
}
