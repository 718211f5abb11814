// Phaser's own Matter: a converted tile map, a compound body with a sensor, a stack, a pendulum, and a level that starts again.

function create() {
  const { Bodies, Body } = Phaser.Physics.Matter.Matter;
  if (!this.textures.exists("hero")) for (const key of ["hero", "crate", "stone"]) this.textures.createCanvas(key, 32, 32);
  const map = this.make.tilemap({ data: [Array(25).fill(0)], tileWidth: 32, tileHeight: 32 });
  this.matter.world.convertTilemapLayer(map.createLayer(0, map.addTilesetImage("stone"), 0, 352).setCollision(0));
  this.matter.world.setBounds();

  const foot = Bodies.rectangle(0, 16, 10, 4, { isSensor: true, label: "foot" });
  const body = Body.create({ parts: [Bodies.rectangle(0, 0, 24, 32, { chamfer: { radius: 10 } }), foot] });
  this.hero = this.matter.add.sprite(0, 0, "hero").setExistingBody(body).setFixedRotation().setPosition(100, 320);
  for (let i = 0; i < 3; i++) this.matter.add.image(260 + Math.random() * 4, 330 - 34 * i, "crate");
  this.matter.add.worldConstraint(this.matter.add.circle(600, 100, 12, { label: "bob" }), 100, 1, { pointA: { x: 500, y: 100 } });
  this.keys = this.input.keyboard.addKeys("A,D");
  this.input.keyboard.on("keydown-R", () => this.scene.restart());
}

function update() {
  this.hero.setVelocityX((this.keys.D.isDown - this.keys.A.isDown) * 3);
}

hitstop.attach(new Phaser.Game({ type: Phaser.CANVAS, width: 800, height: 384, physics: { default: "matter" }, scene: { create, update } }));
