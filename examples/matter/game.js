// A platformer on Matter. The arrow keys roll, and space jumps.
// Run "npm install" and "inspector init" here, and open index.html.

const { Bodies, Body, Composite, Engine, Events, Query, Render, Runner } = Matter;

const RADIUS = 14, FLOOR = 352, ROLL_SPEED = 3, JUMP_SPEED = 8;

const engine = hitstop.attach(Engine.create());
const player = Bodies.circle(80, FLOOR - RADIUS, RADIUS, { label: "player", friction: 0 });
const crate = Bodies.rectangle(660 + Math.random() * 40, 100, 24, 24, { label: "crate" });
const coin = Bodies.circle(250, FLOOR - 16, 8, { label: "coin", isStatic: true, isSensor: true });
const ledge = Bodies.rectangle(180, 290, 96, 10, { label: "ledge", isStatic: true });
const lift = Bodies.rectangle(600, 220, 80, 12, { label: "lift", isStatic: true });
const ramp = Bodies.trapezoid(420, FLOOR - 13, 260, 32, 0.7, { label: "ramp", isStatic: true });
const tiles = Array.from({ length: 10 }, (_, i) => Bodies.rectangle(40 + 80 * i, FLOOR + 16, 80, 32, { label: "tile", isStatic: true }));
const walls = [10, 790].map((x) => Bodies.rectangle(x, FLOOR / 2, 20, FLOOR, { label: "wall", isStatic: true }));
const ground = [ramp, ledge, lift, ...tiles];
Composite.add(engine.world, [player, crate, coin, ...ground, ...walls]);

const keys = new Set();
window.addEventListener("keydown", (event) => keys.add(event.code));
window.addEventListener("keyup", (event) => keys.delete(event.code));

Events.on(engine, "beforeUpdate", () => {
  Body.setPosition(lift, { x: 600, y: 220 + 50 * Math.sin(engine.timing.timestamp / 1000) });

  const { x, y } = player.position, foot = { x, y: y + RADIUS + 3 };
  const [below] = Query.ray(ground, player.position, foot);
  hitstop.ray(x, y, foot.x, foot.y, below?.bodyA);
  if (below) hitstop.draw({ circle: 3, offset: [foot.x, foot.y] }, "#2a9d8f");

  const way = Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));
  const jumps = below && keys.has("Space");
  Body.setVelocity(player, { x: way * ROLL_SPEED, y: jumps ? -JUMP_SPEED : Body.getVelocity(player).y });
});

Events.on(engine, "collisionStart", ({ pairs }) => {
  for (const pair of pairs) {
    const bodies = [pair.bodyA, pair.bodyB];
    if (!bodies.includes(player)) continue;
    // The ledge lets through what does not come from above, until the two have parted.
    if (bodies.includes(ledge) && player.position.y > ledge.bounds.min.y - RADIUS / 2) pair.isSensor = true;
    if (bodies.includes(coin)) {
      Composite.remove(engine.world, coin);
      hitstop.log("took the coin", player);
    }
  }
});

Render.run(Render.create({ element: document.body, engine, options: { width: 800, height: 384 } }));
Runner.run(Runner.create(), engine);
