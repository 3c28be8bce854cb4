/* global all, one, offerViews, drawArrows */
/* exported startBlueprint */

/** @typedef {[heat: number, rank: number, words: string] | null} Standing */

/** Functions with at least this shade show their rank. */
const LEAST_NUMBERED_HEAT = 3;

/** @param {HTMLElement} page */
function startBlueprint(page) {
  offerViews(page);
  const locator = /** @type {HTMLSelectElement} */ (one(page, '#locator'));
  const colourAll = () => {
    all(page, '.function').forEach((it) => colour(it, locator.selectedIndex));
    drawCalls(page, null);
  };
  colourAll();
  locator.addEventListener('change', colourAll);
  page.addEventListener('change', () => drawCalls(page, null));
  addEventListener('resize', () => drawCalls(page, null));
  // Going back to the page restores the choice without a change event.
  addEventListener('pageshow', colourAll);

  /** @param {Event} event */
  const describe = (event) => {
    const box = /** @type {Element} */ (event.target).closest('.function');
    drawCalls(page, box);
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

/**
 * Those between the most suspect functions, and all of the one that is pointed at.
 * @param {HTMLElement} page
 * @param {Element | null} lit
 */
function drawCalls(page, lit) {
  const area = one(page, `div[data-of=${page.dataset.view}]`);
  const boxes = new Map(all(area, '[data-node]').map((it) => [Number(it.dataset.node), it]));
  const isHot = (/** @type {HTMLElement} */ box) => Number(box.dataset.heat) >= LEAST_NUMBERED_HEAT;
  const arrows = [];
  for (const from of boxes.values()) {
    for (const [callee, kind] of JSON.parse(from.dataset.calls ?? '[]')) {
      const to = boxes.get(callee);
      if (to && to !== from && (from === lit || to === lit || (isHot(from) && isHot(to)))) {
        arrows.push({ from, to, kind });
      }
    }
  }
  drawArrows(area, arrows, lit);
}
