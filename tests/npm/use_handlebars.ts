// Parsing and precompiling templates with handlebars.
import Handlebars from "handlebars";
const source = "{{#each people as |p|}}<li>{{p.name}} {{{raw}}}</li>{{else}}none{{/each}}";
console.log(JSON.stringify(Handlebars.parse(source).body[0].path));
console.log(Handlebars.precompile(source));
console.log(Handlebars.escapeExpression("<a & 'b'>"));
