import { morph_url_domain } from "morph:runtime";
import { fileURLToPath, pathToFileURL } from "./files.ts";
import { Url, format, parse, resolve, urlToHttpOptions } from "./legacy.ts";
import { URLSearchParams } from "./search_params.ts";
import { URL } from "./url.ts";

/** @enumerable */
const url = {
  Url,
  parse,
  resolve,
  format,
  URL,
  URLSearchParams,
  domainToASCII: (domain: unknown): string => morph_url_domain(`${domain}`, false),
  domainToUnicode: (domain: unknown): string => morph_url_domain(`${domain}`, true),
  pathToFileURL,
  fileURLToPath,
  urlToHttpOptions,
};

export default url;
