// A tracked body that keeps its state behind getters, and one whose unit is declared.

const hitstop = require("./hitstop.js");

class Hero {
  x = 0;
  y = 0;
  w = 8;
  h = 8;
  reads = 0;
  #state = { hp: 9, velocity: { x: 2, y: 0 } };
  get hp() { return this.#state.hp; }
  set hp(value) { this.#state.hp = value; }
  get velocity() { return this.#state.velocity; }
  get grounded() { return true; }
  get danger() { return ++this.reads; }
}
const hero = new Hero(), belt = { x: 0, y: 50, w: 8, h: 8, vx: 2, vy: 0 };
hitstop.track("hero", hero);
hitstop.track("belt", belt, { perFrame: false });

for (;;) {
  hero.x += hero.velocity.x;
  hero.hp--;
  belt.x += 2;
  hitstop.frame(1 / 60);
}
