const holey = [0, , 2];
console.log(holey[1], holey[5], 1 in holey);
(Array.prototype as any)[1] = "inherited";
console.log(
  holey[1],
  1 in holey,
  holey.map((value) => value),
  holey.indexOf("inherited" as any),
);
delete (Array.prototype as any)[1];

const child = [, 1];
Object.setPrototypeOf(child, ["from the parent", 0, "beyond"]);
console.log(child[0], child[1], child[2], child.length);
