// Templates with mustache.
import Mustache from "mustache";
const view = {
  items: [{ name: "<a>" }, { name: "b" }],
  loud: () => (text: string, render: Function) => render(text).toUpperCase(),
};
console.log(
  Mustache.render("{{#items}}{{>row}}{{/items}}{{^none}}{{#loud}}end{{/loud}}{{/none}}", view, {
    row: "- {{name}} {{{name}}}\n",
  }),
);
