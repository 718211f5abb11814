// 200 bouncing objects in a grid of 10,000 tiles, stepped at full speed.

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

const balls = Array.from({ length: 200 }, (_, i) => giveVariables({ x: 15 * i, y: i, w: 10, h: 10, vx: 0, vy: 0 }));
hitstop.track("ball", balls);
hitstop.tiles("ground", Array.from({ length: 100 }, (_, row) => Array(100).fill(row < 10 ? 0 : 1)), 32);
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) {
  for (const ball of balls) {
    ball.vy = ball.y > 300 ? -Math.abs(ball.vy) : ball.vy + 500 / 60;
    ball.y += ball.vy / 60;
  }
  age();
  hitstop.frame(1 / 60);
}
