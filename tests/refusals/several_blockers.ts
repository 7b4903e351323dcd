console.log(eval("1"));

function format(amount: number): string {
  return new Intl.NumberFormat("en").format(amount);
}

console.log(format(eval("2")));
