// Tracked bodies that keep their state behind getters or in their prototype, and one whose unit is declared.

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

class Point {
  #x = 3;
  get x() { return this.#x; }
  set x(value) { this.#x = value; }
  get y() { return 0; }
  get length() { return ++hero.reads; }
}
const kite = { x: 0, y: 90, w: 8, h: 8, vel: new Point(), wind: new Point() };
const slug = Object.assign(Object.create({ hp: 4, onGround: true, speed() {} }), { x: 0, y: 120, w: 8, h: 8 });

hitstop.track("hero", hero);
hitstop.track("kite", kite);
hitstop.track("slug", slug);
hitstop.track("belt", belt, { perFrame: false });

for (;;) {
  hero.x += hero.velocity.x;
  hero.hp--;
  belt.x += 2;
  kite.x += kite.vel.x;
  if (hero.x === 8) slug.hp--;
  hitstop.frame(1 / 60);
}
