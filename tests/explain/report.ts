const settings = JSON.parse(process.argv[2] ?? '{"rate": 2}');
const rate: number = settings.rate;

function remember(value: number) {
  const state = { value };
  return () => state;
}

function simulate() {
  const getters = [];
  let total = 0;
  for (let step = 0; step < 100; step++) {
    const point = { x: step, y: total };
    total += point.x + point.y * rate;
    getters.push(remember(total));
  }
  return getters;
}

console.log(simulate().map((get) => get()));

export {};
