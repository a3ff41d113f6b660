/** "max_uses_exceeded" as "max uses exceeded". @param {unknown} name */
export const spaced = (name) => String(name).replaceAll("_", " ");

/** @param {unknown} value */
export const prettyJson = (value) => JSON.stringify(value, null, 2);

/** "claude-haiku-4-5-20251001" as "Haiku 4.5"; any other model by its id. @param {string} id */
export function shortModelName(id) {
  const [, family, version] = id.match(/^claude-([a-z]+)-(\d(?:-\d)?)(?:-\d{8})?$/) ?? [];
  return family ? `${family[0].toUpperCase()}${family.slice(1)} ${version.replace("-", ".")}` : id;
}
