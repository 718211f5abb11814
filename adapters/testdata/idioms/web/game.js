// Objects in many habits, tracked from a plain loop.

const hitstop = require("./hitstop.js");

class Hero {
  pos = [16, 0];
  stats = { hp: 3, kit: { bag: { deep: 1 } } };
  trail = Array(20).fill(0);
  tags = new Set(["brave"]);
  reads = 0;
  get danger() { return ++this.reads; }
}
const hero = new Hero(), rules = { score: 0, hero, get best() { return ++hero.reads; } };
const things = [{ kind: "rock", x: 40, y: 0, w: 10, h: 10 }, { kind: "cursed", x: 0, y: 0 }, { kind: "blade", x: 30, y: 0, w: 10, h: 4 }];

hitstop.track("hero", hero, { w: 16, h: 16, offset: [1, 0], inset: [2, 0, 2, 4] });
hitstop.track("rules", rules);
hitstop.track("thing", things, {
  label: ({ kind }) => kind,
  owner: ({ kind }) => (kind === "blade" ? hero : undefined),
  solid({ kind }) {
    if (kind === "cursed") throw new Error("cursed");
    return kind === "rock";
  },
});
hitstop.tiles("ground", [0, 0, 0, 0, 0, 0, 1, 1, 1], 16, { columns: 3 });

for (let frame = 0; ; frame++) {
  rules.score += 2;
  if (frame === 3) {
    hero.stats.hp--;
    hero.mood = "sore";
    hitstop.collision(hero, things[0], -2, 0);
    hitstop.damaged(hero, things[0], 1);
    hitstop.knockback(hero, -90, 0, things[0]);
  }
  hitstop.frame(1 / 60);
}
