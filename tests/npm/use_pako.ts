// Compression with pako.
import * as pako from "pako";
const packed = pako.gzip("ünïcode ".repeat(500));
console.log(Buffer.from(packed).toString("base64"), new TextDecoder().decode(pako.ungzip(packed)).length);
