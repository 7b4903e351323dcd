// Short-lived objects, methods and callbacks, none of which should survive as such.
class Vector {
  x: number;
  y: number;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  plus(other: Vector): Vector {
    return new Vector(this.x + other.x, this.y + other.y);
  }

  dot(other: Vector): number {
    return this.x * other.x + this.y * other.y;
  }
}

const count = Number(process.argv[2]);
const points: Vector[] = [];
while (points.length < count) points.push(new Vector(points.length / 2, 0.5));
let total = 0;
for (const origin of points) {
  for (const point of points) total += origin.plus(point).dot(point);
}
console.log(total);
