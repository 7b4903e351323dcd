// oracle: tsx
namespace Geometry {
  export namespace Flat {
    export const sides = 4;
    export interface Shape {}
  }
}
namespace Names {
  export import sides = Geometry.Flat.sides;
}
import Flat = Geometry.Flat;
import Shape = Geometry.Flat.Shape;

const shape: Shape = { sides: Flat.sides };
console.log(shape, Names.sides);
