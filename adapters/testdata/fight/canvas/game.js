// A sword hit, a knockback and a fast bullet, in plain objects.

const KNOCKBACK = 200, FRICTION = 600, BULLET_SPEED = 60 * 60, DT = 1 / 60;

const wall = { x: 1200, y: 0, w: 2, h: 60 };
const player = { x: 100, y: 100, w: 16, h: 16, vx: 0, vy: 0, hp: 5, sword: null };
const enemy = { x: 124, y: 100, w: 16, h: 16, vx: 0, vy: 0, hp: 3, state: "idle" };
let bullets = [], frame = 0;

hitstop.track("wall", wall, { solid: true });
hitstop.track("player", player);
hitstop.track("enemy", enemy);
hitstop.track("sword", () => player.sword, { sensor: true });
hitstop.track("bullet", () => bullets);

const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

requestAnimationFrame(function update() {
  frame++;
  enemy.x += enemy.vx * DT;
  enemy.vx = Math.max(enemy.vx - FRICTION * DT, 0);
  if (frame === 20) player.sword = { x: player.x + player.w, y: player.y + 6, w: 24, h: 4 };
  if (frame === 26) player.sword = null;
  if (player.sword && enemy.state === "idle" && overlap(player.sword, enemy)) Object.assign(enemy, { hp: enemy.hp - 1, state: "stun", vx: KNOCKBACK });
  for (const bullet of bullets) bullet.x += bullet.vx * DT;
  bullets = bullets.filter((bullet) => !overlap(bullet, wall) && bullet.x < 1600);
  if (frame === 5) bullets.push({ x: 990, y: 28, w: 4, h: 4, vx: BULLET_SPEED, vy: 0 });
  requestAnimationFrame(update);
});
