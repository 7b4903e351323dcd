// Between URLs and the paths of files.

import { isObject, isTypedArray } from "morph:intrinsics";
import { morph_url_of_path } from "morph:runtime";
import { requireString } from "../errors/arguments.ts";
import { codedTypeError, wrongType } from "../errors/coded.ts";
import { absolute } from "../path/posix.ts";
import { URL } from "./url.ts";

/** By its members, so that asking links no parser. What the older `parse` gives has a `path`. */
export function isURL(value: any): boolean {
  if (!isObject(value) || isTypedArray(value)) return false;
  const url: any = value;
  return !!url.href && !!url.protocol && url.auth === undefined && url.path === undefined;
}

export function pathOfURL(url: any): string {
  if (url.protocol !== "file:") throw codedTypeError("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (url.hostname !== "") {
    throw codedTypeError("ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  }
  const path = `${url.pathname}`;
  if (path.includes("%2f") || path.includes("%2F")) {
    throw codedTypeError("ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  }
  return decodeURIComponent(path);
}

export function fileURLToPath(url: unknown): string {
  if (typeof url === "string") return pathOfURL(new URL(url));
  if (isURL(url)) return pathOfURL(url);
  throw wrongType("path", "string or an instance of URL", url);
}

export function pathToFileURL(value: unknown): URL {
  const path = requireString(value, "path");
  const whole = absolute(path);
  return new URL(morph_url_of_path(path.endsWith("/") && whole !== "/" ? `${whole}/` : whole));
}
