// A sword hit, a knockback and a fast bullet, on Matter. Its speeds are distances a frame.

const { Bodies, Body, Composite, Engine, Events } = Matter;
const KNOCKBACK = 4, BULLET_SPEED = 60;

const engine = hitstop.attach(Engine.create({ gravity: { y: 0 } }));
const player = Bodies.rectangle(108, 108, 16, 16, { label: "player", hp: 5 });
const enemy = Bodies.rectangle(132, 108, 16, 16, { label: "enemy", hp: 3, frictionAir: 0.1 });
const sword = Bodies.rectangle(129, 108, 24, 4, { label: "sword", isSensor: true });
const bullet = Bodies.rectangle(992, 30, 4, 4, { label: "bullet", frictionAir: 0 });
Composite.add(engine.world, [player, enemy, bullet, Bodies.rectangle(1201, 30, 2, 60, { label: "wall", isStatic: true })]);

Events.on(engine, "collisionStart", ({ pairs }) => {
  if (!pairs.some(({ bodyA, bodyB }) => [bodyA, bodyB].includes(sword) && [bodyA, bodyB].includes(enemy))) return;
  enemy.hp--;
  Body.setVelocity(enemy, { x: KNOCKBACK, y: 0 });
});

let frame = 0;
requestAnimationFrame(function update() {
  frame++;
  if (frame === 5) Body.setVelocity(bullet, { x: BULLET_SPEED, y: 0 });
  if (frame === 15) Composite.remove(engine.world, bullet);
  if (frame === 20) Composite.add(engine.world, sword);
  if (frame === 26) Composite.remove(engine.world, sword);
  Engine.update(engine, 1000 / 60);
  requestAnimationFrame(update);
});
