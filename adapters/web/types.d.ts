// Hitstop adapter for the web: the types of the global hitstop. See docs/engines.md.

interface HitstopMarks {
  /** It blocks other bodies. */
  solid?: boolean;
  /** It detects overlaps, and neither blocks nor is blocked. */
  sensor?: boolean;
  /** It blocks only from above, or only from the side with this outward normal. */
  oneWay?: boolean | number[];
  projectile?: boolean;
  layer?: number;
  mask?: number;
}

interface Hitstop {
  /** Follows a Phaser game or scene, a Matter engine or a planck world, and returns it. */
  attach<T extends object>(engine: T): T;
  /** Follows an object, a collection of them, or what a function returns. An engine's bodies are only named and marked. */
  track(name: string, things: object, options?: HitstopMarks & { centered?: boolean; perFrame?: boolean }): void;
  /** Follows a grid of tiles. Without solid or kinds, every cell but 0, "." and " " is a full box. */
  tiles(
    name: string,
    rows: ArrayLike<unknown>[] | (() => ArrayLike<unknown>[]),
    tileSize: number | number[],
    options?: Omit<HitstopMarks, "solid"> & { x?: number; y?: number; solid?: unknown[]; kinds?: Record<string, object[]> },
  ): void;
  /** Ends a frame of dt seconds. Only a plain loop in Node, with no engine, timer or animation frame, needs it. */
  frame(dt?: number): void;
  /** Starts a system: what changes from here to the next one is its doing. */
  system(name: string): void;
  /** Records an input that is neither a key nor the mouse. Pass what was read, and use what comes back. */
  button(name: string, isDown: boolean): boolean;
  axis(name: string, value: number): number;
  /** Names the inputs that a hunt should try. */
  inputs(buttons: string[], axes?: string[]): void;
  /** Reports a contact. The normal moves a off b, which may be the name of a grid. */
  contact(a: object, b: object | string, nx?: number, ny?: number, depth?: number): void;
  ray(x1: number, y1: number, x2: number, y2: number, hit?: object | string): void;
  /** Draws shapes such as {circle: 8, offset: [x, y]}, for this frame. */
  draw(shapes: object | object[], color?: string): void;
  text(message: unknown, x: number, y: number): void;
  log(message: unknown, entity?: object): void;
  /** Says that it jumped on purpose in this frame. */
  teleported(entity: object): void;
  /** Sends the canvas to the inspector, ten times a second. */
  picture(isOn?: boolean): void;
}

declare var hitstop: Hitstop;
