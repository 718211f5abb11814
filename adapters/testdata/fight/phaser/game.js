// A sword hit, a knockback and a fast bullet, on Arcade physics.

const KNOCKBACK = 200, FRICTION = 600, BULLET_SPEED = 60 * 60;

class Fight extends Phaser.Scene {
  create() {
    const box = (name, x, y, width, height, isStatic) => this.physics.add.existing(this.add.rectangle(x, y, width, height, 0xffffff).setName(name), isStatic);
    this.frames = 0;
    this.player = box("player", 108, 108, 16, 16).setData("hp", 5);
    this.player.sword = box("sword", 128, 108, 24, 4);
    this.enemy = Object.assign(box("enemy", 132, 108, 16, 16), { hp: 3 });
    this.enemy.body.setDragX(FRICTION);
    this.bullet = box("bullet", 992, 30, 4, 4);
    this.physics.add.collider(this.bullet, box("wall", 1201, 30, 2, 60, true));
    this.physics.add.collider(this.player, this.enemy);
    this.physics.add.overlap(this.player.sword, this.enemy, this.strike);
    this.player.sword.body.enable = false;
  }

  strike(_sword, enemy) {
    if (enemy.state === "stun") return;
    enemy.hp--;
    enemy.setState("stun").body.setVelocityX(KNOCKBACK);
  }

  update() {
    this.frames++;
    this.player.sword.body.enable = this.frames >= 20 && this.frames <= 25;
    if (this.frames === 5) this.bullet.body.setVelocityX(BULLET_SPEED);
    if (this.bullet.x > 1600) this.bullet.destroy();
  }
}

hitstop.attach(new Phaser.Game({ type: Phaser.CANVAS, banner: false, physics: { default: "arcade" }, scene: Fight }));
