import { requireFunction } from "../../../core/features/modules/commonjs.ts";
import { wrongValue } from "../errors/coded.ts";
import { isURL } from "../url/files.ts";

/** Those of Node 26, whether Morph has them or not. */
const NAMES =
  "_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_common _tls_wrap assert " +
  "assert/strict async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns " +
  "dns/promises domain events fs fs/promises http http2 https inspector inspector/promises module net os path " +
  "path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl stream " +
  "stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url " +
  "util util/types v8 vm wasi worker_threads zlib node:ffi node:sea node:sqlite node:test node:test/reporters";

let names: string[] | undefined;

function builtinModules(): string[] {
  return (names ??= NAMES.split(" "));
}

/** @enumerable */
const module = {
  /** The compiler follows the direct calls of what this gives. The function itself can load nothing. */
  createRequire(location: unknown): object {
    const isPlace =
      typeof location === "string" ? location.startsWith("/") || location.startsWith("file:") : isURL(location);
    if (isPlace) return requireFunction(undefined);
    throw wrongValue("filename", location, "must be a file URL object, file URL string, or absolute path string");
  },

  isBuiltin(name: unknown): boolean {
    return builtinModules().some((known: string): boolean => name === known || name === `node:${known}`);
  },

  get builtinModules(): string[] {
    return builtinModules();
  },

  /** A named import already reads the default export each time it is used. */
  syncBuiltinESMExports(): void {},
};

export default module;
