// 200 bouncing objects in a grid of 10,000 tiles, stepped at full speed.

const balls = Array.from({ length: 200 }, (_, i) => ({ x: 15 * i, y: i, w: 10, h: 10, vx: 0, vy: 0 }));
hitstop.track("ball", balls);
hitstop.tiles("ground", Array.from({ length: 100 }, (_, row) => Array(100).fill(row < 10 ? 0 : 1)), 32);
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) {
  for (const ball of balls) {
    ball.vy = ball.y > 300 ? -Math.abs(ball.vy) : ball.vy + 500 / 60;
    ball.y += ball.vy / 60;
  }
  hitstop.frame(1 / 60);
}
