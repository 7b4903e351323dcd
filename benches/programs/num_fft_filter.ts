// Signal filtering: an in-place radix-2 FFT on Float64Array pairs, overlap-add convolution and spectral peak picking.
// small: 30
const blocks = Number(process.argv[2] ?? 1200);

let seed = 20011 + blocks;
function noise(): number {
  seed = (seed * 48271) % 2147483647;
  return seed / 1073741823.5 - 1;
}

interface Spectrum {
  re: Float64Array;
  im: Float64Array;
}

const N = 4096;
const HOP = N / 2;

function padded(samples: ArrayLike<number>): Spectrum {
  const re = new Float64Array(N);
  re.set(samples);
  return { re, im: new Float64Array(N) };
}

function reorder({ re, im }: Spectrum): void {
  for (let i = 1, j = 0; i < N; i++) {
    let bit = N >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j ^= bit;
    if (i < j) {
      [re[i], re[j]] = [re[j], re[i]];
      [im[i], im[j]] = [im[j], im[i]];
    }
  }
}

function transform(data: Spectrum, direction: 1 | -1): void {
  reorder(data);
  const { re, im } = data;
  let stepRe = -1;
  let stepIm = 0;
  for (let half = 1; half < N; half *= 2) {
    for (let start = 0; start < N; start += 2 * half) {
      let wRe = 1;
      let wIm = 0;
      for (let a = start; a < start + half; a++) {
        const b = a + half;
        const tRe = re[b] * wRe - im[b] * wIm;
        const tIm = re[b] * wIm + im[b] * wRe;
        re[b] = re[a] - tRe;
        im[b] = im[a] - tIm;
        re[a] += tRe;
        im[a] += tIm;
        const nextRe = wRe * stepRe - wIm * stepIm;
        wIm = wRe * stepIm + wIm * stepRe;
        wRe = nextRe;
      }
    }
    // The half-angle formulas give the next root of unity without trigonometry.
    stepIm = direction * Math.sqrt((1 - stepRe) / 2);
    stepRe = Math.sqrt((1 + stepRe) / 2);
  }
}

function multiply(target: Spectrum, factor: Spectrum): void {
  for (let i = 0; i < N; i++) {
    const real = target.re[i] * factor.re[i] - target.im[i] * factor.im[i];
    target.im[i] = target.re[i] * factor.im[i] + target.im[i] * factor.re[i];
    target.re[i] = real;
  }
}

function loudestBin({ re, im }: Spectrum): number {
  let best = 0;
  let bestPower = 0;
  for (let i = 1; i < N / 2; i++) {
    const power = re[i] * re[i] + im[i] * im[i];
    if (power > bestPower) {
      best = i;
      bestPower = power;
    }
  }
  return best;
}

const kernel = padded(Array.from({ length: 31 }, (_, i) => (16 - Math.abs(i - 15)) / 256));
transform(kernel, -1);

let tail = new Float64Array(HOP);
let energy = 0;
let peaks = 0;
let pcmHash = 0;
for (let block = 0; block < blocks; block++) {
  const period = 20 + (block % 97);
  const samples = new Float32Array(HOP).map((_, i) => (i % period) / period - 0.5 + noise() * 0.3);
  const signal = padded(samples);
  transform(signal, -1);
  peaks += loudestBin(signal);
  multiply(signal, kernel);
  transform(signal, 1);
  for (let i = 0; i < HOP; i++) {
    const value = (signal.re[i] + tail[i]) / N;
    energy += value * value;
    pcmHash = (Math.imul(pcmHash, 31) + Math.round(value * 32767)) | 0;
  }
  tail = signal.re.slice(HOP);
}

console.log(`energy ${energy.toFixed(4)}, peaks ${peaks}`);
console.log(`pcm hash ${pcmHash}`);

export {};
