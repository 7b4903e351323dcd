// Observable state with mobx.
import { autorun, makeAutoObservable, runInAction, toJS } from "mobx";
class Cart {
  items: number[] = [];
  constructor() {
    makeAutoObservable(this);
  }
  get total() {
    return this.items.reduce((sum, it) => sum + it, 0);
  }
}
const cart = new Cart();
const stop = autorun(() => console.log(cart.total));
runInAction(() => cart.items.push(2, 3));
stop();
console.log(toJS(cart.items));
