// A stylesheet through a postcss plugin.
import postcss from "postcss";
const doubling = {
  postcssPlugin: "doubling",
  OnceExit: (root) =>
    root.walkDecls((it) => {
      it.value = it.value.replace(/\d+(?=px)/g, (n) => n * 2);
    }),
};
const result = await postcss([doubling]).process("a { margin: 2px 4px; /* c */ }\n@media print { b { top: 1px } }", {
  from: "in.css",
  to: "out.css",
  map: { inline: false },
});
console.log(result.css, result.map.toJSON().mappings);
try {
  postcss.parse("a { color: red");
} catch (error) {
  console.log(error.name, error.reason, error.line, error.column);
}
