/** "max_uses_exceeded" as "max uses exceeded". @param {unknown} name */
export const spaced = (name) => String(name).replaceAll("_", " ");

/** @param {unknown} value */
export const prettyJson = (value) => JSON.stringify(value, null, 2);
