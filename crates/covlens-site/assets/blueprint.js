/* global all, one, offerViews */
/* exported startBlueprint */

/** @typedef {[heat: number, rank: number, words: string] | null} Standing */

/** Functions with at least this shade show their rank. */
const LEAST_NUMBERED_HEAT = 3;

/** @param {HTMLElement} page */
function startBlueprint(page) {
  offerViews(page);
  const locator = /** @type {HTMLSelectElement} */ (one(page, '#locator'));
  const colourAll = () => all(page, '.function').forEach((it) => colour(it, locator.selectedIndex));
  colourAll();
  locator.addEventListener('change', colourAll);
  // Going back to the page restores the choice without a change event.
  addEventListener('pageshow', colourAll);

  /** @param {Event} event */
  const describe = (event) => {
    const box = /** @type {Element} */ (event.target).closest('.function');
    if (box) {
      one(page, '#pointed-at').textContent = box.getAttribute('title');
    }
  };
  page.addEventListener('pointerover', describe);
  page.addEventListener('focusin', describe);
}

/**
 * @param {HTMLElement} box
 * @param {number} locator
 */
function colour(box, locator) {
  /** @type {Standing[]} */
  const standings = JSON.parse(box.dataset.standings ?? '[]');
  const [heat, rank, words] = standings[locator] ?? [0, 0, 'not suspected'];
  box.dataset.heat = String(heat);
  one(box, 'b').textContent = heat >= LEAST_NUMBERED_HEAT ? `#${rank}` : '';
  box.title = `${one(box, 'span').textContent}: ${words}; ${box.dataset.words}`;
}
