// 200 bouncing bodies on 10,000 static tiles, stepped by hand at full speed.

/** @type {Record<string, number>[]} */
const aging = [];

/**
 * With CROWD_VARS, each ball has a dozen variables, of which two change in every frame.
 * They are set one by one, as a game's constructor would: Object.assign turns a sprite into a slow dictionary.
 * @template {object} T
 * @param {T} thing
 */
function giveVariables(thing) {
  if (process.env.CROWD_VARS !== "1") return thing;
  const ball = Object(thing);
  ball.age = ball.timer = 0;
  ball.hp = 3;
  ball.pace = 1.5;
  ball.level = aging.push(ball);
  ball.alive = true;
  ball.angry = false;
  ball.mood = "bounce";
  ball.team = "red";
  ball.hue = "blue";
  ball.facing = 1;
  ball.stats = { armour: 2, luck: 0.5 };
  return thing;
}

function age() {
  for (const ball of aging) {
    ball.age++;
    ball.timer += 1 / 60;
  }
}

const crowd = hitstop.attach(Matter.Engine.create());
for (let i = 0; i < 10000; i++) {
  Matter.Composite.add(crowd.world, Matter.Bodies.rectangle(33 * (i % 1000), 320 + 33 * Math.floor(i / 1000), 32, 32, { isStatic: true }));
}
for (let i = 0; i < 200; i++) Matter.Composite.add(crowd.world, giveVariables(Matter.Bodies.circle(33 * i, i, 8, { restitution: 1, frictionAir: 0 })));
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) {
  age();
  Matter.Engine.update(crowd);
}
