// The inspector's "set" and "destroy".

import { isObject } from "./vars.js";

/** @typedef {import("./session.js").Command} Command */

/** Throws an error that says why, if it cannot be done. @param {import("./world.js").World} world @param {Command} command */
export function obeyEdit(world, command) {
  if (command.do !== "set" && command.do !== "destroy") throw new Error(`the game cannot ${command.do}`);
  const entity = [...world.entities.values()].find((each) => String(each.id) === command.entity);
  if (!entity) throw new Error(command.entity ? `there is no entity ${command.entity}` : "resources cannot be set");
  world.unsettle(entity);
  try {
    if (command.do === "destroy") entity.destroy();
    else if (command.component === "Transform") entity.setPosition(...vectorIn(command, "position"));
    else if (command.component === "Velocity") entity.setVelocity(...vectorIn(command, "linear"));
    else if (command.component === "Vars") setVars(entity, command.field ? { [command.field]: command.value } : command.value);
    else throw new Error("only a position, a velocity and variables can be set");
  } finally {
    // Some of several variables may have been set before one failed.
    world.survey({ name: "(edit)" });
  }
}

/** @param {import("./entity.js").Entity} entity @param {unknown} values */
function setVars(entity, values) {
  if (!isObject(values)) throw new Error("variables must be given by name");
  for (const [key, value] of Object.entries(values)) {
    const watch = entity.watches.find((each) => each.has(key));
    if (!watch) throw new Error(`it has no variable ${key}`);
    watch.edit(key, value);
  }
}

/** @param {Command} command @param {string} field The one that can be set. @returns {[number, number]} */
function vectorIn(command, field) {
  if (command.field && command.field !== field) throw new Error(`only the ${field} of ${command.component} can be set`);
  const value = command.field ? command.value : Object(command.value)[field];
  if (!Array.isArray(value) || !Number.isFinite(value[0]) || !Number.isFinite(value[1])) throw new Error(`${field} must be two numbers`);
  return [value[0], value[1]];
}
