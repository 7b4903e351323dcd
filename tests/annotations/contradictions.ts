let total: number = "0"; // here

function label(count: number): string {
  return count * 2; // here
}
console.log(label(Math.random()));

function area(side: number) { // here
  return side * side;
}
console.log(area(`${Math.random()}`));

class Point {}
const origin: Point = { x: 0 }; // here

let names: string[] = [];
names = Math.random(); // here
