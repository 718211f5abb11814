// A platformer on Phaser's Arcade physics. The arrow keys walk, and space jumps.
// Run "npm install" and "inspector init" here, and open index.html.

const TILE = 32;
// Arcade has no slopes, so the ramp is a flight of steps, which the player climbs by hopping.
const MAP = [
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#.......................#",
  "#...........##..........#",
  "#.........#####.........#",
  "#########################",
];
const WALK_SPEED = 160, JUMP_SPEED = 480, HOP_SPEED = 300, TERMINAL_SPEED = 600, LIFT_SPEED = 40;

class Level extends Phaser.Scene {
  create() {
    this.textures.createCanvas("stone", TILE, TILE)?.getContext().fillRect(1, 1, TILE - 2, TILE - 2);
    const map = this.make.tilemap({ data: MAP.map((row) => Array.from(row, (cell) => (cell === "#" ? 0 : -1))), tileWidth: TILE, tileHeight: TILE });
    const ground = /** @type {Phaser.Tilemaps.TilemapLayer} */ (map.createLayer(0, map.addTilesetImage("stone") ?? []));
    ground.setName("ground").setCollision(0);

    const player = this.block("player", 80, 337, 20, 30, 0x3a86ff).setMaxVelocityY(TERMINAL_SPEED);
    const crate = this.block("crate", Phaser.Math.FloatBetween(700, 740), 100, 24, 24, 0xb5835a);
    const lift = this.block("lift", 600, 220, 80, 12, 0x8338ec).setAllowGravity(false).setImmovable().setVelocityY(LIFT_SPEED);
    const ledge = this.block("ledge", 180, 280, 96, 8, 0x2a9d8f).setAllowGravity(false).setImmovable();
    Object.assign(ledge.checkCollision, { down: false, left: false, right: false });
    const coin = this.physics.add.existing(this.add.circle(250, 336, 8, 0xffbe0b).setName("coin"), true);

    const movers = [player.gameObject, crate.gameObject];
    this.physics.add.collider(movers, ground);
    this.physics.add.collider(player.gameObject, [ledge.gameObject, lift.gameObject, crate.gameObject]);
    this.physics.add.overlap(player.gameObject, coin, () => {
      coin.destroy();
      hitstop.log("took the coin", player);
    });
    this.state = { player, lift, ground, keys: this.input.keyboard?.createCursorKeys() };
  }

  /** @param {string} name @param {number} x @param {number} y @param {number} width @param {number} height @param {number} color */
  block(name, x, y, width, height, color) {
    const block = this.physics.add.existing(this.add.rectangle(x, y, width, height, color).setName(name));
    return /** @type {Phaser.Physics.Arcade.Body} */ (block.body);
  }

  /** @override */
  update() {
    if (!this.state?.keys) return;
    const { player, lift, ground, keys } = this.state;
    if (lift.y > 280) lift.setVelocityY(-LIFT_SPEED);
    if (lift.y < 160) lift.setVelocityY(LIFT_SPEED);

    const way = Number(keys.right.isDown) - Number(keys.left.isDown);
    const { x, y } = player.center, ahead = x + way * TILE;
    const isAtStep = ground.hasTileAtWorldXY(ahead, y) && !ground.hasTileAtWorldXY(ahead, y - TILE);
    hitstop.ray(x, y, ahead, y, isAtStep ? ground : undefined);
    player.setVelocityX(way * WALK_SPEED);
    if (!player.blocked.down && !player.touching.down) return;
    hitstop.draw({ circle: 3, offset: [x, player.bottom] }, "#2a9d8f");
    if (keys.space.isDown) player.setVelocityY(-JUMP_SPEED);
    else if (isAtStep) player.setVelocityY(-HOP_SPEED);
  }
}

hitstop.attach(new Phaser.Game({
  type: Phaser.CANVAS,
  width: 800,
  height: 384,
  backgroundColor: "#dfe7ef",
  physics: { default: "arcade", arcade: { gravity: { x: 0, y: 1000 } } },
  scene: Level,
}));
