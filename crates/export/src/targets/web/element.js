/** @import { Effect } from './emberkit.js' */

/**
 * Defines a custom element whose attributes are an effect's options, and whose `effect` is that effect while it is in the page.
 * @param {string} tag
 * @param {string} source The attribute for which it starts again.
 * @param {object} usual The values that can be set while it runs.
 * @param {(element: HTMLElement, options: Record<string, string>) => Effect<object>} start
 */
export function define(tag, source, usual, start) {
  // A server may import this too.
  if (!globalThis.customElements || customElements.get(tag)) return;
  const optionOf = (/** @type {string} */ attribute) => attribute.replaceAll('-', '_');
  customElements.define(tag, class extends HTMLElement {
    static observedAttributes = [source, ...Object.keys(usual).flatMap((name) => [name, name.replaceAll('_', '-')])];
    /** @type {Effect<object> | undefined} */
    effect;
    /** @type {Element | null | undefined} */
    #picture;

    constructor() {
      super();
      new MutationObserver(() => this.#picture !== this.querySelector('img') && this.#restart()).observe(this, { childList: true, subtree: true });
    }

    #restart() {
      this.disconnectedCallback();
      this.connectedCallback();
    }

    connectedCallback() {
      // Its children may not have been parsed yet.
      if (document.readyState === 'loading') return addEventListener('DOMContentLoaded', () => this.connectedCallback());
      const own = [...this.attributes].filter(({ name }) => !(name in this || /^(class$|tabindex$|data-|aria-|_)/.test(name)));
      this.#picture = this.querySelector('img');
      if (this.isConnected) this.effect ??= start(this, Object.fromEntries(own.map(({ name, value }) => [optionOf(name), value])));
    }

    disconnectedCallback() {
      this.effect = void this.effect?.destroy();
    }

    /** @type {(name: string, before: string | null, value: string | null) => void} */
    attributeChangedCallback(name, before, value) {
      if (!this.effect || value === before) return;
      if (name !== source && value !== null) return this.effect.set({ [optionOf(name)]: value });
      this.#restart();
    }
  });
}
