// CSV export and import: quoting, a character state machine, number parsing and a hand-written base64 codec.
// small: 4
const files = Number(process.argv[2] ?? 160);

let seed = 31337;
function draw(limit: number): number {
  seed = (Math.imul(seed, 214013) + 2531011) >>> 0;
  return (seed >>> 16) % limit;
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PRODUCTS = ["steel bolt", 'pipe 3/4"', "washer, flat", "hinge", "cable tie\nblack", " wood glue "];

function encodeBase64(text: string): string {
  let out = "";
  for (let i = 0; i < text.length; i += 3) {
    const left = text.length - i;
    const group = (text.charCodeAt(i) << 16) | ((text.charCodeAt(i + 1) || 0) << 8) | (text.charCodeAt(i + 2) || 0);
    out += ALPHABET[group >> 18] + ALPHABET[(group >> 12) & 63];
    out += left > 1 ? ALPHABET[(group >> 6) & 63] : "=";
    out += left > 2 ? ALPHABET[group & 63] : "=";
  }
  return out;
}

function decodeBase64(encoded: string): string {
  const codes: number[] = [];
  let buffer = 0;
  let bits = 0;
  for (const char of encoded) {
    if (char === "=") break;
    buffer = (buffer << 6) | ALPHABET.indexOf(char);
    bits += 6;
    if (bits >= 8) {
      bits -= 8;
      codes.push((buffer >> bits) & 255);
    }
  }
  return String.fromCharCode(...codes);
}

function quote(value: string | number): string {
  const text = String(value);
  return /[",\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

function parseCsv(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  let field = "";
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (quoted) {
      if (char !== '"') field += char;
      else if (text[i + 1] === '"') field += text[++i];
      else quoted = false;
    } else if (char === '"') {
      quoted = true;
    } else if (char === "," || char === "\n") {
      row.push(field);
      field = "";
      if (char === "\n") {
        rows.push(row);
        row = [];
      }
    } else if (char !== "\r") {
      field += char;
    }
  }
  return rows;
}

function exportFile(rows: number): string {
  let csv = "sku,product,quantity,price,attachment\r\n";
  for (let i = 0; i < rows; i++) {
    const sku = draw(60000).toString(16).toUpperCase().padStart(6, "0");
    const note = `shelf=${draw(40)};batch=${draw(9999)};${"ok ".repeat(draw(8))}`;
    const fields = [sku, PRODUCTS[draw(PRODUCTS.length)], draw(200), (draw(50000) / 100).toFixed(2), encodeBase64(note)];
    csv += fields.map(quote).join(",") + "\r\n";
  }
  return csv;
}

const titleCase = (text: string): string =>
  text
    .trim()
    .split(/\s+/)
    .map((word) => word[0].toUpperCase() + word.slice(1))
    .join(" ");

let value = 0;
let labelLength = 0;
let checksum = 0;
for (let file = 0; file < files; file++) {
  const [, ...rows] = parseCsv(exportFile(500));
  for (const [sku, product, quantity, price, attachment] of rows) {
    value += Number(quantity) * parseFloat(price);
    labelLength += titleCase(product).length;
    const batch = decodeBase64(attachment).split(";")[1].slice("batch=".length);
    checksum = (checksum * 37 + parseInt(sku, 16) + Number(batch)) % 1000000007;
  }
}

console.log(`stock value ${value.toFixed(2)}, label length ${labelLength}`);
console.log(`checksum ${checksum}`);

export {};
