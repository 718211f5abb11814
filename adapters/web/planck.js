// planck, the JavaScript port of Box2D.

import { Entity, fold } from "./entity.js";
import { surround } from "./patch.js";
import { classOf, dataOf, isObject } from "./vars.js";

/** @typedef {import("planck").World} PlanckWorld */
/** @typedef {import("planck").Body} PlanckBody */
/** @typedef {import("planck").Vec2Value} PlanckPoint */
/**
 * The fields that its four kinds of shape have between them.
 * @typedef {object} PlanckShape
 * @property {string} m_type
 * @property {number} m_radius
 * @property {PlanckPoint} m_p
 * @property {PlanckPoint} m_vertex1
 * @property {PlanckPoint} m_vertex2
 * @property {PlanckPoint[]} m_vertices
 * @property {number} m_count
 */

const CONTACT_EVENTS = ["begin-contact", "end-contact"];

/** @param {PlanckWorld} physics @param {string} name */
const hasListener = (physics, name) => Reflect.get(physics, "_listeners")?.[name]?.length > 0;

/** @param {object} object @returns {object is PlanckWorld} */
export const isPlanckWorld = (object) => "getBodyList" in object && "step" in object;

/** @param {PlanckPoint} point */
const pairOf = (point) => [point.x, point.y];

/** @param {import("planck").Fixture} fixture */
const planckShape = (fixture) => /** @type {PlanckShape} */ (/** @type {unknown} */ (fixture.getShape()));

/** @param {unknown} data A body's or a fixture's user data. @returns {string | undefined} */
function nameInUserData(data) {
  const names = isObject(data) ? [...["name", "label", "type", "kind", "id"].map((key) => dataOf(data, key)), classOf(data)] : [data];
  return names.filter((each) => typeof each === "string").find(Boolean);
}

/** @param {PlanckShape} shape */
function outline({ m_type, m_radius, m_p, m_vertex1, m_vertex2, m_vertices, m_count }) {
  if (m_type === "circle") return { circle: m_radius, offset: pairOf(m_p) };
  const points = (m_type === "edge" ? [m_vertex1, m_vertex2] : m_vertices.slice(0, m_count)).map(pairOf);
  return { [m_type === "polygon" ? "polygon" : "chain"]: points, radius: m_radius };
}

class PlanckEntity extends Entity {
  /** @type {PlanckBody} */
  body;
  /** Every fixture that it has had. @type {import("planck").Fixture[]} */
  fixtures = [];

  /** @param {PlanckBody} body @param {import("./world.js").World} world */
  constructor(body, world) {
    super();
    this.body = body;
    this.world = world;
  }

  /** @param {PlanckBody} body */
  idOf(body) { return this.world.entities.get(body)?.id; }

  /** @override */
  label() {
    const { body } = this;
    return nameInUserData(body.getUserData()) ?? nameInUserData(body.getFixtureList()?.getUserData()) ?? body.getType();
  }

  /** @override */
  identity() {
    const data = this.body.getUserData();
    return { class: isObject(data) ? classOf(data) : undefined, type: "Body" };
  }

  /** @override */
  inspect() {
    const data = this.body.getUserData();
    if (isObject(data)) this.watch(data);
  }

  signals() { return CONTACT_EVENTS.filter((name) => hasListener(this.body.getWorld(), name)); }

  /** @override */
  read() {
    const { body } = this, position = body.getPosition(), velocity = body.getLinearVelocity();
    this.place(position.x, position.y, body.getAngle());
    if (!this.isStill || this.hasVelocity) this.speed(velocity.x, velocity.y);
  }

  /** @override */
  fingerprint() {
    const { body } = this;
    let print = body.isStatic() ? 0 : body.isDynamic() ? 1 : 2;
    for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) {
      // A fixture cannot be reshaped, only replaced, so a number for each one will do for its shape.
      print = fold(fold(print, this.numberOf(fixture)), fixture.isSensor() && 1 + this.signals().length);
      print = fold(fold(fold(print, fixture.getFilterCategoryBits()), fixture.getFilterMaskBits()), fixture.getFilterGroupIndex());
    }
    for (let edge = body.getJointList(); edge; edge = edge.next) print = fold(print, edge.other ? (this.idOf(edge.other) ?? 0) : 0);
    return print;
  }

  /** @param {import("planck").Fixture} fixture */
  numberOf(fixture) {
    const index = this.fixtures.lastIndexOf(fixture);
    return index < 0 ? this.fixtures.push(fixture) - 1 : index;
  }

  /** @override */
  describe() {
    const { body } = this, shapes = [], ignores = [];
    for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) {
      shapes.unshift({
        ...outline(planckShape(fixture)),
        name: nameInUserData(fixture.getUserData()),
        sensor: fixture.isSensor() || undefined,
        layer: fixture.getFilterCategoryBits() >>> 0,
        mask: fixture.getFilterMaskBits() >>> 0,
        group: fixture.getFilterGroupIndex() || undefined,
      });
    }
    for (let edge = body.getJointList(); edge; edge = edge.next) {
      const id = edge.other && !edge.joint?.getCollideConnected() && this.idOf(edge.other);
      if (id) ignores.push(id);
    }
    this.isStill = body.isStatic();
    // With no listener, a game may still be walking the list of contacts.
    const signals = shapes.some((shape) => shape.sensor) && this.signals().length > 0 ? this.signals() : undefined;
    const sensor = shapes.length > 0 && shapes.every((shape) => shape.sensor);
    return { shapes, solid: !body.isDynamic(), sensor, signals, ignores: ignores.length ? ignores : undefined };
  }

  /** @override @param {number} x @param {number} y */
  setPosition(x, y) {
    this.body.setPosition({ x, y });
    this.body.setAwake(true);
  }

  /** @override @param {number} x @param {number} y */
  setVelocity(x, y) {
    if (this.body.isStatic()) throw new Error("a static body has no velocity");
    this.body.setLinearVelocity({ x, y });
  }

  /** @override */
  destroy() { this.body.getWorld().destroyBody(this.body); }
}

export class PlanckSource {
  engine = "planck";
  isStepping = false;
  /** @type {PlanckBody[]} */
  bodies = [];
  /** @type {WeakSet<PlanckWorld>} */
  known = new WeakSet();
  /** @type {PlanckWorld | undefined} */
  lastStepped = undefined;
  /** @type {ReturnType<import("planck").Contact["getWorldManifold"]> | null} */
  manifold = null;

  /** @param {import("./session.js").Session} session @param {PlanckWorld} physics @param {boolean} makesFrames Whether no other engine does. */
  constructor(session, physics, makesFrames) {
    this.session = session;
    this.world = session.world;
    this.physics = physics;
    this.makesFrames = makesFrames;
    this.known.add(physics);
    this.hook(Object.getPrototypeOf(physics));
  }

  /** Hooks every world, since a game often makes a new one for each level. @param {PlanckWorld} prototype */
  hook(prototype) {
    const source = this, { session } = this, { step, rayCast } = prototype;
    prototype.step = function (dt, ...iterations) {
      if (!source.follows(this)) return step.call(this, dt, ...iterations);
      const length = session.guard(() => source.beforeStep(dt)) ?? dt;
      source.isStepping = true;
      step.call(this, length, ...iterations);
      source.isStepping = false;
      session.guard(() => source.afterStep());
    };
    surround(prototype, "publish", (call, [name, contact], physics) => {
      const isHeard = this.isStepping && session.isInFrame && CONTACT_EVENTS.includes(String(name)) && hasListener(physics, String(name));
      return isHeard ? this.publish(call, String(name), /** @type {import("planck").Contact} */ (contact)) : call();
    });
    prototype.rayCast = function (from, to, report) {
      if (this !== source.physics || session.isClosed) return rayCast.call(this, from, to, report);
      /** @type {Record<string, unknown>} */
      const ray = { type: "Ray", from: pairOf(from), to: pairOf(to) };
      let nearest = Infinity;
      rayCast.call(this, from, to, (fixture, point, normal, fraction) => {
        const found = { hit: source.world.entities.get(fixture.getBody())?.id, point: pairOf(point), normal: pairOf(normal) };
        const answer = report(fixture, point, normal, fraction);
        if (answer !== -1 && fraction < nearest) {
          nearest = fraction;
          Object.assign(ray, found);
        }
        return answer;
      });
      source.world.event(ray);
    };
  }

  /** Makes a step of the game's listeners. @param {() => unknown} call @param {string} name @param {import("planck").Contact} contact */
  publish(call, name, contact) {
    const { session, world } = this, a = contact.getFixtureA().getBody(), b = contact.getFixtureB().getBody();
    session.guard(() => {
      session.writePair({ name: "Step" }, a, b);
      world.handled(a, b, name);
      world.handled(b, a, name);
    });
    const answer = call();
    session.guard(() => session.writePair({ name }, a, b));
    return answer;
  }

  /** A world takes over if it is new, or if it steps twice while ours does not. @param {PlanckWorld} physics */
  follows(physics) {
    if (!this.known.has(physics) || physics === this.lastStepped) this.physics = physics;
    this.known.add(physics);
    this.lastStepped = physics;
    return physics === this.physics;
  }

  /** @param {number} dt */
  beforeStep(dt) {
    const { session } = this;
    if (this.makesFrames) session.beforeEngine(dt);
    if (this.makesFrames && session.isNode && dt > 0) dt = this.world.dt = session.step.dt ?? dt;
    session.survey();
    return dt;
  }

  afterStep() {
    if (this.session.isInFrame) {
      for (let contact = this.physics.getContactList(); contact; contact = contact.getNext()) if (contact.isTouching()) this.report(contact);
      this.world.follow("Step");
    }
    if (this.makesFrames) this.session.afterEngine();
  }

  /** @param {import("planck").Contact} contact */
  report(contact) {
    const a = contact.getFixtureA(), b = contact.getFixtureB();
    if (!a.getBody().isAwake() && !b.getBody().isAwake() && contact.isEnabled()) return;
    if (a.isSensor() || b.isSensor()) return this.world.overlap(a.getBody(), b.getBody());
    if (!contact.isEnabled()) return this.world.disabled(a.getBody(), b.getBody());
    const manifold = (this.manifold = contact.getWorldManifold(this.manifold ?? null));
    // The normal points from A to B.
    if (manifold) this.world.contact(b.getBody(), a.getBody(), manifold.normal.x, manifold.normal.y, undefined, manifold.points[0]);
  }

  /** @param {PlanckBody} body */
  make = (body) => new PlanckEntity(body, this.world);

  look() {
    const { physics, world } = this;
    // Walking planck's list touches every body, and a new one always comes first in it.
    if (physics.getBodyList() !== this.bodies[0] || physics.getBodyCount() !== this.bodies.length) this.listBodies();
    for (const body of this.bodies) if (world.canPassOver(body) || body.isActive()) world.see(body, this.make);
  }

  listBodies() {
    this.bodies = [];
    for (let body = this.physics.getBodyList(); body; body = body.getNext()) this.bodies.push(body);
  }

  isUpward() { return this.physics.getGravity().y < 0; }
}
