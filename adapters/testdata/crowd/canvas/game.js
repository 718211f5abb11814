// 200 bouncing objects in a grid of 10,000 tiles, stepped at full speed.

/** With CROWD_VARS, each ball has a dozen variables, of which two change in every frame. @param {number} level */
const variablesOf = (level) => ({
  age: 0, timer: 0, hp: 3, pace: 1.5, level, alive: true, angry: false, mood: "bounce", team: "red", hue: "blue", facing: 1, stats: { armour: 2, luck: 0.5 },
});
/** @type {ReturnType<typeof variablesOf>[]} */
const aging = [];
/** @template {object} T @param {T} ball */
function giveVariables(ball) {
  if (process.env.CROWD_VARS === "1") aging.push(Object.assign(ball, variablesOf(aging.length)));
  return ball;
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
