// 200 bouncing bodies in a map of 10,000 tiles, stepped by hand at full speed.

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
