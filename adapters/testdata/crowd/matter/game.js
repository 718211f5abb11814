// 200 bouncing bodies on 10,000 static tiles, stepped by hand at full speed.

const crowd = hitstop.attach(Matter.Engine.create());
for (let i = 0; i < 10000; i++) {
  Matter.Composite.add(crowd.world, Matter.Bodies.rectangle(33 * (i % 1000), 320 + 33 * Math.floor(i / 1000), 32, 32, { isStatic: true }));
}
for (let i = 0; i < 200; i++) Matter.Composite.add(crowd.world, Matter.Bodies.circle(33 * i, i, 8, { restitution: 1, frictionAir: 0 }));
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) Matter.Engine.update(crowd);
