// HTML with cheerio.
import * as cheerio from "cheerio";
const $ = cheerio.load('<ul id="l"><li class="a">One &amp; two<li>Three</ul>');
$("li:not(.a)").addClass("b").append("<b>!</b>");
console.log(
  $("#l > li")
    .map((_, it) => $(it).text())
    .get(),
  $.html(),
);
