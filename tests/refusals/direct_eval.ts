const formula = "1 + 2";
console.log("größe 漢字", eval(formula));
