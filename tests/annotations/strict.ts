const data = JSON.parse('{"number": 1, "text": "a", "list": [], "nothing": null}');

function attempt(work: () => unknown) {
  try {
    work();
    console.log("passes");
  } catch (error) {
    console.log(String(error));
  }
}

type Id = number | string;

class Shape {
  static unit: Shape = new Shape();
  sides: number = 0;
  resize(sides: any) {
    this.sides = sides;
  }
}
class Square extends Shape {}

const double = (value: number) => value * 2;
const find = (id: Id, limit?: number) => [id, limit];
const names = (value: any): string[] => value;
const draw = (shape: Shape | null) => shape;
function sign(value: number): string {
  if (value > 0) return "+";
}

attempt(() => double(data.number));
attempt(() => double(data.text));
attempt(() => find(data.text));
attempt(() => find(data.list));
attempt(() => find(data.number, data.nothing));
attempt(() => names(data.list));
attempt(() => names(data.text));
attempt(() => draw(new Square()) && draw(data.nothing));
attempt(() => draw(data));
attempt(() => new Square().resize(data.text));
attempt(() => sign(data.number));
attempt(() => sign(-data.number));
attempt(() => {
  let total: number;
  total = data.text;
});

export {};
