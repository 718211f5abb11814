// A platformer on planck, which runs in Node with no window: it is seen through the inspector.
// Run "npm install" and "inspector init" here, then "inspector -- node game.js". Type a, d and w in the terminal.

import "./hitstop.js";
import { emitKeypressEvents } from "node:readline";
import planck from "planck";

const { Box, Circle, Polygon, World } = planck;

const STEP = 1 / 60, RADIUS = 0.4, WALK_SPEED = 4, JUMP_SPEED = 9, LIFT_SPEED = 1;
// A terminal does not say when a key is let go.
const KEY_MILLISECONDS = 200;

const world = hitstop.attach(new World({ x: 0, y: -20 }));

/** @param {string} name @param {planck.BodyType} type @param {number} x @param {number} y @param {planck.Shape} shape */
function add(name, type, x, y, shape, isSensor = false) {
  const body = world.createBody({ type, position: { x, y }, userData: name, fixedRotation: true });
  body.createFixture({ shape, isSensor, density: 1, friction: 0.2 });
  return body;
}

for (let x = 0; x < 24; x++) add("tile", "static", x + 0.5, -0.5, new Box(0.5, 0.5));
add("wall", "static", -0.25, 5, new Box(0.25, 5));
add("wall", "static", 24.25, 5, new Box(0.25, 5));
add("ramp", "static", 9, 0, new Polygon([{ x: 0, y: 0 }, { x: 7, y: 0 }, { x: 4, y: 1 }, { x: 3, y: 1 }]));
add("crate", "dynamic", 21 + 2 * Math.random(), 4, new Box(0.4, 0.4));
const ledge = add("ledge", "static", 5, 1.6, new Box(1.5, 0.1));
const lift = add("lift", "kinematic", 19, 3, new Box(1, 0.2));
const player = add("player", "dynamic", 2, RADIUS, new Circle(RADIUS));
/** @type {planck.Body | undefined} */
let coin = add("coin", "static", 7, 0.5, new Circle(0.25), true);
lift.setLinearVelocity({ x: 0, y: LIFT_SPEED });

/** @param {planck.Contact} contact @param {planck.Body | undefined} body */
const involves = (contact, body) => contact.getFixtureA().getBody() === body || contact.getFixtureB().getBody() === body;

world.on("pre-solve", (contact) => {
  if (involves(contact, ledge) && player.getPosition().y < ledge.getPosition().y + RADIUS) contact.setEnabled(false);
});

let hasCoin = false;
world.on("begin-contact", (contact) => { hasCoin ||= involves(contact, coin) && involves(contact, player); });

/** @type {Map<string, number>} */
const typedAt = new Map();
if (process.stdin.isTTY) {
  emitKeypressEvents(process.stdin.setRawMode(true));
  process.stdin.on("keypress", (text, key) => (key.ctrl ? process.exit() : typedAt.set(text, Date.now())));
}
/** @param {string} name @param {string} key */
const isDown = (name, key) => hitstop.button(name, Date.now() - (typedAt.get(key) ?? 0) < KEY_MILLISECONDS);

function isGrounded() {
  const { x, y } = player.getPosition();
  let found = false;
  world.rayCast({ x, y }, { x, y: y - RADIUS - 0.1 }, (fixture, _point, _normal, fraction) => {
    if (fixture.isSensor()) return -1;
    found = true;
    return fraction;
  });
  if (found) hitstop.draw({ circle: 0.1, offset: [x, y - RADIUS] }, "#2a9d8f");
  return found;
}

setInterval(() => {
  const way = Number(isDown("right", "d")) - Number(isDown("left", "a")), wantsJump = isDown("jump", "w");
  player.setLinearVelocity({ x: way * WALK_SPEED, y: isGrounded() && wantsJump ? JUMP_SPEED : player.getLinearVelocity().y });
  if (lift.getPosition().y > 5) lift.setLinearVelocity({ x: 0, y: -LIFT_SPEED });
  if (lift.getPosition().y < 2) lift.setLinearVelocity({ x: 0, y: LIFT_SPEED });
  if (hasCoin && coin) {
    world.destroyBody(coin);
    coin = undefined;
    hitstop.log("took the coin", player);
  }
  world.step(STEP, 8, 3);
}, 1000 * STEP);
