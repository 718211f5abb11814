// 200 bouncing bodies in a map of 10,000 tiles, stepped by hand at full speed.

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

const game = hitstop.attach(new Phaser.Game({
  type: Phaser.HEADLESS,
  banner: false,
  physics: { default: "arcade", arcade: { gravity: { x: 0, y: 500 } } },
  scene: {
    /** @this {Phaser.Scene} */
    create() {
      const data = Array.from({ length: 100 }, (_, row) => Array(100).fill(row < 10 ? -1 : 0));
      const ground = /** @type {Phaser.Tilemaps.TilemapLayer} */ (this.make.tilemap({ data, tileWidth: 32, tileHeight: 32 }).createLayer(0, []));
      const balls = this.physics.add.group({ bounceY: 1 });
      for (let i = 0; i < 200; i++) balls.add(giveVariables(this.add.rectangle(20 + 15 * i, i, 10, 10)));
      this.physics.add.collider(balls, ground.setVisible(false).setCollision(0));
    },
    update: age,
  },
}));

game.events.once("poststep", () => setTimeout(() => {
  game.loop.stop();
  for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) game.headlessStep((frame * 1000) / 60, 1000 / 60);
  process.exit();
}));
