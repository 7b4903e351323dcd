// Draws the Mandelbrot set. The first argument, if any, is the width in characters.

const SHADES = " .:-=+*#%";
const LIMIT = 500;

class Complex {
  readonly re: number;
  readonly im: number;

  constructor(re: number, im: number) {
    this.re = re;
    this.im = im;
  }

  plus(other: Complex): Complex {
    return new Complex(this.re + other.re, this.im + other.im);
  }

  squared(): Complex {
    return new Complex(this.re * this.re - this.im * this.im, 2 * this.re * this.im);
  }

  hasEscaped(): boolean {
    return this.re * this.re + this.im * this.im > 4;
  }
}

function shade(point: Complex): string {
  let z = point;
  for (let step = 0; step < LIMIT; step++) {
    if (z.hasEscaped()) return SHADES[Math.min(step >> 1, SHADES.length - 1)];
    z = z.squared().plus(point);
  }
  return "@";
}

const width = Number(process.argv[2] ?? 72);
const halfHeight = Math.ceil(width / 6);

for (let row = -halfHeight; row <= halfHeight; row++) {
  const points = Array.from(
    { length: width },
    (_, column) => new Complex((2.8 * column) / width - 2.1, (1.15 * row) / halfHeight),
  );
  console.log(points.map(shade).join("").trimEnd());
}
