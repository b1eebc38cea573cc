/** @param {string} message */
export const warn = (message) => console.warn(`emberkit: ${message}`);

/**
 * Says why an effect is not running.
 * @param {Error} error
 */
export function explain({ name, message }) {
  warn(`not running: ${name === 'SecurityError' ? 'the picture must be on this server, or have CORS headers and a crossorigin attribute' : message}`);
  return false;
}

/**
 * Those of the `given` values that are like the `usual` ones. Text is converted, since sliders and attributes give that.
 * @template {object} Values
 * @param {object} given
 * @param {Values} usual
 * @param {Record<string, string[]>} [choices]
 * @returns {Partial<Values>}
 */
export function checked(given, usual, choices = {}) {
  const entries = Object.entries(given).filter(([, value]) => value !== undefined).flatMap(([name, raw]) => {
    const like = /** @type {Record<string, unknown>} */ (usual)[name], text = `${raw}`, count = [like].flat().length;
    const numbers = text.split(',').map((part) => +(part.trim() || NaN)), isOn = ['true', '1', ''].includes(text);
    const [value, isRight, wanted] =
      !Object.hasOwn(usual, name) ? [0, false, '']
      : choices[name] ? [text, choices[name].includes(text), choices[name].join(' or ')]
      : like === !!like ? [isOn, isOn || text === 'false' || text === '0', 'true or false']
      : [count > 1 ? numbers : numbers[0], numbers.length === count && numbers.every(isFinite), count > 1 ? `${count} numbers` : 'a number'];
    if (!isRight) warn(wanted ? `"${name}" is "${text}", but must be ${wanted}` : `there is no option "${name}"; there are ${Object.keys(usual).join(', ')}`);
    return isRight ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}
