type int = number;
const half: int = 1.5;
console.log(half);
