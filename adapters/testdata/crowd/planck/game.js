// 200 bouncing bodies on 10,000 static tiles, stepped at full speed.

import "./hitstop.js";
import planck from "planck";

const world = hitstop.attach(new planck.World({ x: 0, y: -10 }));
for (let i = 0; i < 10000; i++) world.createBody({ x: i % 200, y: -Math.floor(i / 200) }).createFixture(new planck.Box(0.5, 0.5));
for (let i = 0; i < 200; i++) world.createDynamicBody({ x: i, y: 2 + i / 40 }).createFixture(new planck.Circle(0.3), { density: 1, restitution: 1 });
for (let frame = 0; frame < Number(process.env.CROWD_FRAMES); frame++) world.step(1 / 60);
