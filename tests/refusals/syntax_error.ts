const prices = [3, 4];
const total = prices[0] + ;
console.log(total);
