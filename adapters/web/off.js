// The calls as they are with no inspector.

/** @type {Hitstop} */
export const OFF = {
  attach: (engine) => engine,
  button: (_name, isDown) => isDown,
  axis: (_name, value) => value,
  track() {},
  tiles() {},
  frame() {},
  system() {},
  inputs() {},
  damaged() {},
  knockback() {},
  collision() {},
  contact() {},
  ray() {},
  draw() {},
  text() {},
  log() {},
  teleported() {},
  picture() {},
  camera() {},
  allowInRelease() {},
  letTestersSave() {},
};
