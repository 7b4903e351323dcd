// Markdown to HTML: line splitting, prefix tests, recursive inline spans found with indexOf, tables and heading slugs.
// small: 40
const documents = Number(process.argv[2] ?? 1600);

let seed = 99991;
function random(limit: number): number {
  seed = (seed * 39373) % 2147483647;
  return seed % limit;
}

const WORDS = "Install the server and open a Config file when x<y R&D café naïve option value runs quickly".split(" ");
const SPANS: [marker: string, tag: string][] = [
  ["**", "strong"],
  ["~~", "del"],
  ["_", "em"],
  ["`", "code"],
];

const phrase = (length: number): string => Array.from({ length }, () => WORDS[random(WORDS.length)]).join(" ");

function sentence(): string {
  const [marker] = SPANS[random(SPANS.length)];
  const link = random(3) === 0 ? ` [${phrase(2)}](/docs/${random(500)})` : "";
  return `${phrase(2 + random(6))} ${marker}${phrase(2)}${marker}${link} ${phrase(3)}.`;
}

function writeBlock(): string {
  const lines = (make: () => string): string => Array.from({ length: 2 + random(3) }, make).join("\n");
  switch (random(7)) {
    case 0:
      return `${"#".repeat(1 + random(3))} ${phrase(4)}`;
    case 1:
      return lines(() => `- ${sentence()}`);
    case 2:
      return lines(() => `> ${sentence()}`);
    case 3:
      return lines(() => `| ${phrase(2)} | _${phrase(1)}_ | ${random(9000)} |`);
    default:
      return lines(sentence);
  }
}

function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

function renderInline(text: string): string {
  let html = "";
  let plainFrom = 0;
  let at = 0;
  const emit = (markup: string, resume: number): void => {
    html += escapeHtml(text.substring(plainFrom, at)) + markup;
    at = plainFrom = resume;
  };
  while (at < text.length) {
    const char = text.charAt(at);
    const span = "*~_`".includes(char) ? SPANS.find(([marker]) => text.startsWith(marker, at)) : undefined;
    if (span) {
      const [marker, tag] = span;
      const end = text.indexOf(marker, at + marker.length);
      if (end !== -1) {
        const inner = text.slice(at + marker.length, end);
        emit(`<${tag}>${tag === "code" ? escapeHtml(inner) : renderInline(inner)}</${tag}>`, end + marker.length);
        continue;
      }
    } else if (char === "[") {
      const middle = text.indexOf("](", at);
      const end = text.indexOf(")", middle);
      if (middle !== -1 && end !== -1) {
        emit(`<a href="${text.slice(middle + 2, end)}">${renderInline(text.slice(at + 1, middle))}</a>`, end + 1);
        continue;
      }
    }
    at++;
  }
  return html + escapeHtml(text.slice(plainFrom));
}

function renderBlock(block: string): string {
  const lines = block.split("\n");
  const heading = /^(#{1,6}) (.+)$/.exec(lines[0]);
  if (heading) {
    const level = heading[1].length;
    const slug = heading[2].toLowerCase().replace(/[^a-z0-9]+/g, "-");
    return `<h${level} id="${slug}">${renderInline(heading[2])}</h${level}>`;
  }
  if (block.startsWith("- ")) {
    return `<ul>${lines.map((line) => `<li>${renderInline(line.slice(2))}</li>`).join("")}</ul>`;
  }
  if (block.startsWith("> ")) {
    return `<blockquote>${renderBlock(lines.map((line) => line.slice(2)).join("\n"))}</blockquote>`;
  }
  if (block.startsWith("|") && block.endsWith("|")) {
    const parts = ["<table>"];
    for (const line of lines) {
      const cells = line.split("|").slice(1, -1);
      parts.push("<tr>", ...cells.map((cell) => `<td>${renderInline(cell.trim())}</td>`), "</tr>");
    }
    return parts.join("") + "</table>";
  }
  return `<p>${renderInline(lines.join(" "))}</p>`;
}

let characters = 0;
let hash = 5381;
for (let i = 0; i < documents; i++) {
  const source = Array.from({ length: 20 }, writeBlock).join("\n\n");
  const html = source.split("\n\n").map(renderBlock).join("\n");
  characters += html.length;
  for (let j = 0; j < html.length; j++) hash = ((hash << 5) + hash + html.charCodeAt(j)) | 0;
}

console.log(`characters ${characters}`);
console.log(`hash ${hash >>> 0}`);

export {};
