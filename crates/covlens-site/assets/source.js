/* global all, one, create, createLink, counted, loadData, offerViews */
/* exported startSource, renewLines */

/**
 * Whether a line also ran outside of tests; and in turns, how many tests to pass over and to take.
 * @typedef {[alsoOutside: boolean, runs: number[]]} TestSet
 */

/** @typedef {[id: string, outcome: string][]} TestNames */

const TESTS_AT_A_TIME = 100;
const BAD_OUTCOMES = ['failed', 'error', 'interrupted'];

/**
 * The lines that Next and Previous go to, by view.
 * @type {Record<string, string>}
 */
const STOPS = {
  coverage: '.line:is(.missed, .partial)',
  changes: '.line:is(.changed, .lost)',
  mutants: '.line:is(.survived, .uncovered)',
  suspicion: '.line:is([data-heat="3"], [data-heat="4"], [data-heat="5"])',
  test: '.line.reached',
};

class SourcePage {
  /** @param {HTMLElement} page */
  constructor(page) {
    this.page = page;
    /** @type {TestSet[]} */
    this.sets = JSON.parse(page.dataset.sets ?? '[]');
    /** @type {HTMLElement | null} */
    this.current = null;
  }

  /** @param {HTMLElement} line */
  toggle(line) {
    const button = line.querySelector('button');
    if (!button) {
      return;
    }
    const isFirstTime = button.ariaExpanded === null;
    const opens = button.ariaExpanded !== 'true';
    button.ariaExpanded = String(opens);
    const notes = one(line, '.notes') ?? line.appendChild(create('div', 'notes', []));
    notes.hidden = !opens;
    if (isFirstTime) {
      this.addTests(line, notes);
    }
  }

  /**
   * @param {HTMLElement} line
   * @param {HTMLElement} notes
   */
  async addTests(line, notes) {
    if (line.matches('.missed')) {
      notes.prepend(create('p', '', ['Nothing reached this line.']));
      return;
    }
    if (line.dataset.set === undefined) {
      notes.append(create('p', 'faint', ['No test is recorded for this line.']));
      return;
    }
    const [alsoOutside, runs] = this.sets[Number(line.dataset.set)];
    const tests = testsIn(runs);
    notes.append(create('h2', '', [`Reached by ${counted(tests.length, 'test')}`]));
    if (alsoOutside) {
      notes.append(create('p', 'faint', ['It ran outside of tests, as at import or in set-up.']));
    }
    if (tests.length > 0) {
      notes.append(...listTests(tests, await loadData('names')));
    }
  }

  /** @param {HTMLElement} line */
  makeCurrent(line) {
    this.current?.classList.remove('current');
    line.classList.add('current');
    this.current = line;
  }

  openLinkedLine() {
    const line = document.getElementById(location.hash.slice(1));
    if (line?.matches('.line')) {
      this.makeCurrent(line);
      if (!line.querySelector('[aria-expanded=true]')) {
        this.toggle(line);
      }
    }
  }

  /** @param {number} direction 1 or -1. */
  step(direction) {
    const stops = all(this.page, STOPS[this.page.dataset.view ?? '']);
    const ordered = direction > 0 ? stops : stops.reverse();
    /** @param {HTMLElement} line */
    const signedNumber = (line) => direction * Number(line.id.slice(1));
    const here = this.current ? signedNumber(this.current) : -Infinity;
    const next = ordered.find((it) => signedNumber(it) > here) ?? ordered[0];
    if (next) {
      this.makeCurrent(next);
      next.scrollIntoView({ block: 'center' });
      next.querySelector('button')?.focus({ preventScroll: true });
    }
  }

  /**
   * @param {HTMLElement} line
   * @param {HTMLElement} fresh
   */
  replaceLine(line, fresh) {
    line.replaceWith(fresh);
    if (line === this.current) {
      this.makeCurrent(fresh);
    }
    if (line.querySelector('[aria-expanded=true]')) {
      this.toggle(fresh);
    }
  }

  async markLinesOfChosenTest() {
    const chosen = new URLSearchParams(location.search).get('test');
    if (!chosen) {
      return;
    }
    const test = Number(chosen);
    one(this.page, 'label:has([value=test])').hidden = false;
    const hasIt = this.sets.map(([, runs]) => testsIn(runs).includes(test));
    for (const line of all(this.page, '[data-set]')) {
      line.classList.toggle('reached', hasIt[Number(line.dataset.set)]);
    }
    /** @type {TestNames} */
    const names = await loadData('names');
    one(this.page, '#chosen-test').textContent = names[test]?.[0] ?? 'an unknown test';
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const line = /** @type {HTMLElement | null} */ (target.closest('.line'));
    const isSelecting = !target.matches('button') && !getSelection()?.isCollapsed;
    if (target.dataset.step) {
      this.step(Number(target.dataset.step));
    } else if (line && !target.closest('a, .notes') && !isSelecting) {
      this.makeCurrent(line);
      this.toggle(line);
      history.replaceState(null, '', `#${line.id}`);
    }
  }
}

/** @type {SourcePage} */
let source;

/**
 * Both are the page as a server wrote it. Another text needs another page.
 * @param {Element} before
 * @param {Element} after
 */
function renewLines(before, after) {
  /** @param {Element} page */
  const textOf = (page) =>
    all(page, '.line > code')
      .map((it) => it.textContent)
      .join('\n');
  if (textOf(before) !== textOf(after)) {
    location.reload();
    return;
  }
  const [oldSets, sets] = [before, after].map((it) => it.getAttribute('data-sets') ?? '[]');
  source.sets = JSON.parse(sets);
  const [shown, old, fresh] = [source.page, before, after].map((it) => all(it, '.line'));
  for (const [index, line] of shown.entries()) {
    const wasOpened = line.querySelector('[aria-expanded]') !== null;
    if (!old[index].isEqualNode(fresh[index]) || (wasOpened && oldSets !== sets)) {
      source.replaceLine(line, document.importNode(fresh[index], true));
    }
  }
  source.markLinesOfChosenTest();
}

/** @param {HTMLElement} page */
function startSource(page) {
  source = new SourcePage(page);
  offerViews(page);
  source.markLinesOfChosenTest();
  source.openLinkedLine();
  addEventListener('hashchange', () => source.openLinkedLine());
  page.addEventListener('click', (event) => source.onClick(event));
  page.addEventListener('focusin', (event) => nameButton(/** @type {Element} */ (event.target)));
  addEventListener('keydown', (event) => {
    const direction = { n: 1, p: -1 }[event.key];
    if (direction && !event.ctrlKey && !event.metaKey && !event.altKey) {
      source.step(direction);
    }
  });
}

/**
 * A label in the markup of each line would make large sites much larger.
 * @param {Element} button
 */
function nameButton(button) {
  const line = button.parentElement;
  if (line?.matches('.line') && button.matches('button')) {
    const states = [...line.classList].filter((it) => it !== 'line' && it !== 'current');
    button.ariaLabel = [`Details of line ${line.id.slice(1)}`, ...states].join(', ');
  }
}

/**
 * @param {number[]} runs
 * @returns {number[]}
 */
function testsIn(runs) {
  const tests = [];
  let next = 0;
  for (let index = 0; index < runs.length; index += 2) {
    next += runs[index];
    for (const end = next + runs[index + 1]; next < end; next += 1) {
      tests.push(next);
    }
  }
  return tests;
}

/**
 * The failing ones come first.
 * @param {number[]} tests
 * @param {TestNames} names
 * @returns {HTMLElement[]}
 */
function listTests(tests, names) {
  /** @param {number} test */
  const isBad = (test) => BAD_OUTCOMES.includes(names[test][1]);
  const waiting = [...tests.filter(isBad), ...tests.filter((it) => !isBad(it))];
  const list = create('ul', 'tests', []);
  const more = create('button', 'more', []);
  const showMore = () => {
    for (const test of waiting.splice(0, TESTS_AT_A_TIME)) {
      const [id, outcome] = names[test];
      const link = createLink(`tests.html#test-${test}`, id);
      list.append(create('li', '', [link, ' ', create('span', `outcome ${outcome}`, [outcome])]));
    }
    more.hidden = waiting.length === 0;
    more.textContent = `Show more (${waiting.length} left)`;
  };
  more.addEventListener('click', showMore);
  showMore();
  return [list, more];
}
