// Hitstop adapter for the web: its types.

/** An object of the game, an engine's body or sprite, or the name of a grid. */
type HitstopThing = object | string;

/** A value, or a function that is given each item and returns one. */
type HitstopOption<Item, Value> = Value | ((item: Item) => Value | undefined);

interface HitstopTrackOptions<Item> {
  /** It blocks other bodies. */
  solid?: HitstopOption<Item, boolean>;
  /** It detects overlaps, and neither blocks nor is blocked. */
  sensor?: HitstopOption<Item, boolean>;
  /** It blocks only from above, or only from the side with this outward normal. */
  oneWay?: HitstopOption<Item, boolean | number[]>;
  projectile?: HitstopOption<Item, boolean>;
  layer?: HitstopOption<Item, number>;
  mask?: HitstopOption<Item, number>;
  /** A box's x and y are its centre, not its top-left corner. */
  centered?: HitstopOption<Item, boolean>;
  /** A number is the size of those that have none, and a function overrides theirs. */
  w?: HitstopOption<Item, number>;
  h?: HitstopOption<Item, number>;
  radius?: HitstopOption<Item, number>;
  /** Moves the shape by [x, y]. */
  offset?: HitstopOption<Item, number[]>;
  /** Shrinks it on all sides, or by [left, top, right, bottom]. */
  inset?: HitstopOption<Item, number | number[]>;
  label?: HitstopOption<Item, string>;
  /** The body that it is a part of. */
  owner?: ((item: Item) => object | undefined) | object;
  /** Whether its velocity is a distance a frame, and not a second. Otherwise the inspector learns that from its moves. */
  perFrame?: HitstopOption<Item, boolean>;
}

/** A list of strings or of lists, or a flat list. */
type HitstopRows = ArrayLike<unknown>;

interface HitstopTileOptions {
  x?: number;
  y?: number;
  /** The width of a flat list. */
  columns?: number;
  /** The values that block. */
  solid?: unknown[];
  /** The shapes of each value, from its cell's centre. */
  kinds?: Record<string, object[]>;
  sensor?: boolean;
  oneWay?: boolean | number[];
  projectile?: boolean;
  layer?: number;
  mask?: number;
}

type HitstopItem<Things> = Things extends () => infer Given ? HitstopItem<NonNullable<Given>>
  : Things extends ReadonlyMap<unknown, infer Item> ? Item
  : Things extends Iterable<infer Item> ? Item
  : Things extends { getChildren(): (infer Item)[] } ? Item
  : Things;

interface Hitstop {
  /** Follows a Phaser game or scene, a Matter engine or a planck world, and returns it. */
  attach<T extends object>(engine: T): T;
  /** Follows an object, a collection of them, or what a function returns. An engine's bodies are only named and marked. */
  track<Things extends object>(name: string, things: Things, options?: HitstopTrackOptions<HitstopItem<Things>>): void;
  /** Follows a grid of tiles. Without solid or kinds, every cell but 0, "." and " " is a full box. */
  tiles(name: string, rows: HitstopRows | (() => HitstopRows), tileSize: number | number[], options?: HitstopTileOptions): void;
  /** Ends a frame of dt seconds. Only a plain loop in Node, with no engine, timer or animation frame, needs it. */
  frame(dt?: number): void;
  /** Starts a system: what changes from here to the next one is its doing. */
  system(name: string): void;
  /** Records an input that no browser event gives. Pass what was read, and use what comes back. */
  button(name: string, isDown: boolean): boolean;
  axis(name: string, value: number): number;
  /** Names the inputs that a hunt should try. */
  inputs(buttons: string[], axes?: string[]): void;
  /** Reports a hit. */
  damaged(victim: HitstopThing, attacker?: HitstopThing | null, amount?: number): void;
  /** Reports a knockback, in units a second. */
  knockback(victim: HitstopThing, vx: number, vy: number, attacker?: HitstopThing | null): void;
  /** Reports an overlap and the shortest move of a that ends it. Call it before making that move. */
  collision(a: HitstopThing, b: HitstopThing, mtvX: number, mtvY: number): void;
  /** Reports that two things touch. The normal moves a off b. */
  contact(a: HitstopThing, b: HitstopThing, nx?: number, ny?: number, depth?: number): void;
  ray(x1: number, y1: number, x2: number, y2: number, hit?: HitstopThing): void;
  /** Draws shapes such as {circle: 8, offset: [x, y]}, for this frame. */
  draw(shapes: object | object[], color?: string): void;
  text(message: unknown, x: number, y: number): void;
  log(message: unknown, entity?: object): void;
  /** Says that it jumped on purpose in this frame. */
  teleported(entity: object): void;
  /** Sends the canvas to the inspector, or stops. */
  picture(isOn?: boolean): void;
  /** Says which point of the world is at a plain canvas's top-left corner, and how many pixels a unit takes. */
  camera(x: number, y: number, zoom?: number): void;
  /** Lets an inspector drive a page that is not served from this machine. Call it before anything else. */
  allowInRelease(): void;
  /** With no inspector, records a page's run, so that a key ("F8" if not given) downloads it. Call it before the game's own code. */
  letTestersSave(key?: string): void;
}

declare var hitstop: Hitstop;
