// oracle: tsx
function traced(label: string) {
  console.log("evaluate", label);
  return (value: any, context: any): any => {
    console.log("apply", label, context.kind, context.name, context.static, context.private);
    if (context.kind === "field") return (initial: number) => initial * 2;
    if (context.kind === "accessor") {
      return { get(this: object) { return value.get.call(this) + 1; }, init: (initial: number) => initial * 10 };
    }
    if (context.kind === "class") {
      context.addInitializer(function (this: any) { console.log("class ready", this.count); });
      return;
    }
    return function (this: object, ...values: unknown[]) {
      return `${label}(${value.apply(this, values)})`;
    };
  };
}

function bound(_: unknown, context: any) {
  context.addInitializer(function (this: any) {
    this[context.name] = context.access.get(this).bind(this);
  });
}

@traced("class")
class Account {
  @traced("field") balance = 5;
  @traced("accessor") accessor level = 1;
  @traced("static") static count = 3;
  @traced("hidden") #secret = 4;
  accessor plain = "plain";
  static accessor shared = "shared";

  @traced("outer") @traced("inner") describe(prefix: string) {
    return prefix + this.balance + this.#secret + this.#whisper();
  }
  @traced("getter") get double() {
    return this.balance * 2;
  }
  @traced("private") #whisper() {
    return "psst";
  }
  @bound own() {
    return this.balance;
  }
}

const account = new Account();
const { own } = account;
account.plain += "!";
console.log(account.describe("$"), account.double, account.level, own(), account.plain, Account.shared);
account.level = 7;
console.log(account.level, Object.keys(account));

function extended(base: any): any {
  return class extends base {
    extra = true;
  };
}
@extended
class Replaced {
  own = 1;
}
console.log({ ...new Replaced() });
