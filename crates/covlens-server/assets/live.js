/* global all, one, forgetData, renewTable, renewLines */

// Keeps a page about lanes up to date. It shares the scope of the dashboard's script.

const MILLISECONDS_BETWEEN_LOOKS = 400;
const MILLISECONDS_AFTER_FAILURE = 2000;
/** A page that takes the server long rests this many times as long. */
const REST_PER_LOOK = 2;

class LivePage {
  /** @param {HTMLElement} main */
  constructor(main) {
    this.main = main;
    /** As the server wrote it. Scripts and the reader change the one that is shown. */
    this.written = /** @type {HTMLElement} */ (main.cloneNode(true));
  }

  async keepUpToDate() {
    const started = performance.now();
    const hasWorked = await this.look().catch(() => false);
    this.main.classList.toggle('adrift', !hasWorked);
    const rest = Math.max(
      MILLISECONDS_BETWEEN_LOOKS,
      REST_PER_LOOK * (performance.now() - started),
    );
    setTimeout(() => this.keepUpToDate(), hasWorked ? rest : MILLISECONDS_AFTER_FAILURE);
  }

  /** @returns {Promise<boolean>} */
  async look() {
    if (document.hidden) {
      return true;
    }
    const headers = { 'covlens-pulse': this.written.dataset.pulse ?? '' };
    const reply = await fetch(location.href, { headers, redirect: 'manual' });
    if (reply.status !== 200) {
      return reply.status === 204;
    }
    const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
    const fresh = one(page, 'main');
    forgetData();
    one(document, '.facts').replaceWith(one(page, '.facts'));
    renewChildren(this.main, this.written, fresh);
    this.written = fresh;
    return true;
  }
}

/**
 * Replaces as little as it can, so that what the reader has typed, sorted or opened stays.
 * @param {Element} shown
 * @param {Element} before
 * @param {Element} after
 */
function renew(shown, before, after) {
  if (before.outerHTML === after.outerHTML) {
    return;
  }
  if (shown.id === 'source' && after.id === 'source') {
    renewLines(before, after);
  } else if (shown.matches('.table') && shown.id === after.id) {
    renewTable(shown, copyOf(after));
  } else if (shown.matches('section, div') && before.cloneNode().isEqualNode(after.cloneNode())) {
    renewChildren(shown, before, after);
  } else {
    shown.replaceWith(started(copyOf(after)));
  }
}

/**
 * Children are lined up from both ends, by their tags and ids.
 * @param {Element} shown
 * @param {Element} before
 * @param {Element} after
 */
function renewChildren(shown, before, after) {
  const [own, old, fresh] = [shown, before, after].map((it) => [...it.children]);
  /** @param {Element} it */
  const hasText = (it) =>
    [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
  if (own.length !== old.length || hasText(before) || hasText(after)) {
    shown.replaceChildren(...started(copyOf(after)).childNodes);
    return;
  }
  /** @param {number} end 0 or -1. */
  const areAlikeAt = (end) => {
    const [a, b] = [old.at(end), fresh.at(end)];
    return a && b && a.tagName === b.tagName && a.id === b.id;
  };
  let last = null;
  for (const end of [0, -1]) {
    while (areAlikeAt(end)) {
      const [[child], [was], [is]] = [own, old, fresh].map((it) => it.splice(end, 1));
      const previous = child.previousSibling;
      renew(child, was, is);
      last = end === 0 ? last : (previous?.nextSibling ?? shown.firstChild);
    }
  }
  own.forEach((child) => child.remove());
  fresh.forEach((child) => shown.insertBefore(started(copyOf(child)), last));
}

/**
 * @param {Element} element
 * @returns {Element}
 */
function copyOf(element) {
  return document.importNode(element, true);
}

/**
 * @param {Element} element
 * @returns {Element}
 */
function started(element) {
  const holders = element.matches('.table') ? [element] : all(element, '.table');
  holders.forEach((holder) => renewTable(null, holder));
  return element;
}

// This comes before DOMContentLoaded, at which the dashboard's script changes the page.
document.addEventListener('readystatechange', startLivePage);

function startLivePage() {
  const main = document.querySelector('main[data-pulse]');
  if (main instanceof HTMLElement && document.readyState === 'interactive') {
    const page = new LivePage(main);
    setTimeout(() => page.keepUpToDate(), MILLISECONDS_BETWEEN_LOOKS);
  }
}
