// CSV, at once and as a stream, with csv-parse.
import { parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { Readable } from "node:stream";
console.log(parseAll('\ufeffname,n\n"a, ""b""",1\n', { columns: true, bom: true, cast: true }));
for await (const row of Readable.from(["x;", "y\n1;", "2\n"]).pipe(parse({ delimiter: ";" }))) console.log(row);
