// A script, so its stores are sloppy.
// Float arithmetic on the fields of records in an array.
interface Particle {
  position: number;
  speed: number;
  mass: number;
}

function attract(particles: Particle[], step: number): void {
  for (let i = 0; i < particles.length; i++) {
    const near = particles[i];
    for (let j = i + 1; j < particles.length; j++) {
      const far = particles[j];
      const gap = far.position - near.position;
      const pull = step / Math.sqrt(gap * gap + 0.01);
      near.speed += pull * far.mass;
      far.speed -= pull * near.mass;
    }
  }
}

const count = Number(process.argv[2]);
const particles: Particle[] = [];
while (particles.length < count) particles.push({ position: particles.length / 3, speed: 0, mass: 1.5 });
attract(particles, 0.25);
console.log(particles);
