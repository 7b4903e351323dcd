console.log(eval("1"));

function format(amount: number): string {
  return new URLPattern("en").test(amount);
}

console.log(format(eval("2")));
