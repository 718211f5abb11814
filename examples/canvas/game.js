// A platformer with no engine: plain objects on a canvas. The arrow keys walk, and space jumps.
// Run "inspector init" here, and open index.html.

/** @typedef {{x: number, y: number, w: number, h: number}} Box */

const SIZE = 32;
const LEVEL = [
  ...Array(10).fill("#.......................#"),
  "#........./###`.........#",
  "#########################",
];
const GRAVITY = 1000, WALK_SPEED = 160, JUMP_SPEED = 480, LIFT_SPEED = 40, LONGEST_FRAME = 1 / 30;

const player = { x: 70, y: 322, w: 20, h: 30, vx: 0, vy: 0, grounded: true };
const lift = { x: 560, y: 220, w: 80, h: 12, vx: 0, vy: LIFT_SPEED };
const ledge = { x: 130, y: 280, w: 96, h: 8 };
const crate = { x: 720 + Math.random() * 24, y: 328, w: 24, h: 24 };
let coins = [{ x: 242, y: 328, w: 16, h: 16 }];

hitstop.tiles("tiles", LEVEL, SIZE, {
  solid: ["#"],
  kinds: { "/": [{ polygon: [[-16, 16], [16, -16], [16, 16]] }], "`": [{ polygon: [[-16, -16], [16, 16], [-16, 16]] }] },
});
hitstop.track("player", player);
hitstop.track("crate", crate, { solid: true });
hitstop.track("lift", lift, { solid: true, oneWay: true });
hitstop.track("ledge", ledge, { solid: true, oneWay: true });
hitstop.track("coin", () => coins, { sensor: true });

const pressed = new Set();
document.addEventListener("keydown", (event) => pressed.add(event.key));
document.addEventListener("keyup", (event) => pressed.delete(event.key));

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

/** The height of the ground under a point. @param {number} x */
function groundAt(x) {
  const row = LEVEL.length - 2, column = Math.floor(x / SIZE), along = x - column * SIZE;
  return row * SIZE + ({ "#": 0, "/": SIZE - along, "`": along }[String(LEVEL[row][column])] ?? SIZE);
}

/** @param {number} dt */
function walk(dt) {
  player.vx = (Number(pressed.has("ArrowRight")) - Number(pressed.has("ArrowLeft"))) * WALK_SPEED;
  player.x = Math.min(Math.max(player.x + player.vx * dt, SIZE), (LEVEL[0].length - 1) * SIZE - player.w - 1);
  if (!overlap(player, crate)) return;
  player.x = player.vx > 0 ? crate.x - player.w : crate.x + crate.w;
  hitstop.contact(player, crate, -Math.sign(player.vx), 0);
}

/** @param {number} dt */
function fall(dt) {
  const feet = player.y + player.h, middle = player.x + player.w / 2;
  player.vy = player.grounded && pressed.has(" ") ? -JUMP_SPEED : player.vy + GRAVITY * dt;
  const reach = player.grounded && player.vy > 0 ? WALK_SPEED * dt : 0;
  player.y += player.vy * dt;
  const platform = [crate, ledge, lift].find((box) => player.vy > 0 && feet <= box.y + 2 && overlap({ ...player, h: player.h + reach }, box));
  const floor = platform?.y ?? Math.min(groundAt(player.x), groundAt(player.x + player.w));
  hitstop.ray(middle, feet, middle, floor, platform);
  player.grounded = player.y + player.h + reach >= floor;
  if (!player.grounded) return;
  player.y = floor - player.h;
  player.vy = 0;
  hitstop.contact(player, platform ?? "tiles", 0, -1);
  hitstop.draw({ circle: 3, offset: [middle, floor] }, "#2a9d8f");
}

/** @param {number} dt */
function update(dt) {
  hitstop.system("Lift");
  if (lift.y > 280 || lift.y < 160) lift.vy = lift.y > 280 ? -LIFT_SPEED : LIFT_SPEED;
  lift.y += lift.vy * dt;
  hitstop.system("Walk");
  walk(dt);
  hitstop.system("Fall");
  fall(dt);
  hitstop.system("Collect");
  if (coins.some((coin) => overlap(player, coin))) hitstop.log("took the coin", player);
  coins = coins.filter((coin) => !overlap(player, coin));
}

/** @param {CanvasRenderingContext2D} pen */
function paint(pen) {
  pen.fillStyle = "#dfe7ef";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.fillStyle = "#445";
  for (let x = 0; x < pen.canvas.width; x++) pen.fillRect(x, groundAt(x), 1, 2 * SIZE);
  for (const { x, y, w, h } of [lift, ledge, crate, ...coins]) pen.fillRect(x, y, w, h);
  pen.fillStyle = "#3a86ff";
  pen.fillRect(player.x, player.y, player.w, player.h);
}

const pen = document.querySelector("canvas")?.getContext("2d");
let lastTime = performance.now();
requestAnimationFrame(function frame(time) {
  update(Math.min((time - lastTime) / 1000, LONGEST_FRAME));
  lastTime = time;
  if (pen) paint(pen);
  requestAnimationFrame(frame);
});
