// Markdown with markdown-it.
import MarkdownIt from "markdown-it";
const source =
  '# Title &copy;\n\n"Quoted" -- *text* at example.com, [link](/ü "t")\n\n| a | b |\n|---|--:|\n| 1 | `2` |\n\n1. one\n   - ~~two~~\n';
console.log(new MarkdownIt({ linkify: true, typographer: true }).render(source));
