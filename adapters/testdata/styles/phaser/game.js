// Scenes, groups, a pool, timers, tweens, key events, the world's bounds, and a level that starts again.

class Title extends Phaser.Scene {
  create() {
    for (const key of ["hero", "star", "bullet", "stone"]) this.textures.createCanvas(key, 32, 32);
    this.input.keyboard.once("keydown-ENTER", () => this.scene.start("level"));
  }
}

class Level extends Phaser.Scene {
  create() {
    this.platforms = this.physics.add.staticGroup();
    this.platforms.create(400, 368, "stone").setScale(25, 1).refreshBody();
    this.platforms.create(500, 320, "stone").setScale(1, 2).refreshBody();
    this.hero = this.physics.add.sprite(100, 300, "hero").setBounce(0.2).setCollideWorldBounds(true);
    this.hero.body.setSize(20, 28);
    this.stars = this.physics.add.group({ key: "star", repeat: 9, setXY: { x: 40, y: 200, stepX: 70 } });
    for (const star of this.stars.getChildren()) star.setBounceY(Phaser.Math.FloatBetween(0.2, 0.5));
    this.bullets = this.physics.add.group({ defaultKey: "bullet", maxSize: 2, allowGravity: false });
    this.door = this.physics.add.image(700, 330, "stone").setImmovable().setDirectControl();
    this.door.body.allowGravity = false;
    this.tweens.add({ targets: this.door, y: 200, duration: 700, yoyo: true, repeat: -1 });

    this.physics.add.collider(this.hero, this.platforms);
    this.physics.add.collider(this.hero, this.door);
    this.physics.add.collider(this.stars, this.platforms);
    this.physics.add.collider(this.bullets, this.platforms, (bullet) => bullet.disableBody(true, true));
    this.time.addEvent({ delay: 400, loop: true, callback: () => this.stars.create(Phaser.Math.RND.between(20, 400), 0, "star") });
    this.keys = this.input.keyboard.addKeys("A,D,W,X");
    this.input.keyboard.on("keydown-R", () => this.scene.restart());
  }

  update() {
    const { hero, keys } = this;
    hero.setVelocityX((keys.D.isDown - keys.A.isDown) * 300);
    if (keys.W.isDown && hero.body.touching.down) hero.setVelocityY(-330);
    if (Phaser.Input.Keyboard.JustDown(keys.X)) this.bullets.get()?.enableBody(true, hero.x, hero.y - 10, true, true).setVelocityX(600);
    this.physics.overlap(hero, this.stars, (_, star) => star.disableBody(true, true));
  }
}

const game = new Phaser.Game({ type: Phaser.CANVAS, width: 800, height: 384, physics: { default: "arcade", arcade: { gravity: { y: 600 } } } });
game.scene.add("title", Title, true);
game.scene.add("level", Level);
hitstop.attach(game);
