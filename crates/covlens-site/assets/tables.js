/* global all, one, Columns */
/* exported startTables, renewTable, revealRow */

const ROWS_AT_A_TIME = 200;
const COLLATOR = new Intl.Collator(undefined, { numeric: true });

/** @type {Table[]} */
const tables = [];

/** Sorts and filters all rows, and shows the first of the result. */
class Table {
  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
    this.body = one(holder, 'tbody');
    this.filter = /** @type {HTMLInputElement} */ (one(holder, 'input'));
    this.moreButton = one(holder, '.more');
    const waiting = /** @type {HTMLTemplateElement} */ (one(holder, 'template')).content;
    this.rowsAsWritten = [...this.body.children, ...waiting.children];
    this.rows = this.rowsAsWritten;
    this.columns = new Columns(holder, (heading) => this.sortBy(heading));
    this.shownCount = ROWS_AT_A_TIME;
    /** @type {WeakMap<Element, string>} */
    this.texts = new WeakMap();
    /** A folder is looked for only at the start of a path. */
    this.isFilterFolder = false;

    this.filter.addEventListener('input', () => this.narrow(false));
    this.moreButton.addEventListener('click', () => {
      this.shownCount *= 3;
      this.show();
    });
    this.showCount(this.rows.length);
  }

  /** @param {HTMLElement} heading */
  sortBy(heading) {
    const isDescending = heading.getAttribute('aria-sort') === 'ascending';
    this.columns.headings.forEach((it) => it.removeAttribute('aria-sort'));
    heading.setAttribute('aria-sort', isDescending ? 'descending' : 'ascending');

    const column = this.columns.headings.indexOf(heading);
    const keyed = this.rowsAsWritten.map((row) => {
      const cell = this.columns.cellsOf(row)[column];
      return { row, key: cell.dataset.key ?? ownText(cell) };
    });
    /** @type {(a: string, b: string) => number} */
    const compare = heading.matches('.text') ? COLLATOR.compare : (a, b) => Number(a) - Number(b);
    const sign = isDescending ? -1 : 1;
    const known = keyed.filter((it) => it.key !== '').sort((a, b) => sign * compare(a.key, b.key));
    this.rows = [...known, ...keyed.filter((it) => it.key === '')].map((it) => it.row);
    this.show();
  }

  /** @param {Table} earlier */
  takeOverFrom(earlier) {
    this.filter.value = earlier.filter.value;
    this.isFilterFolder = earlier.isFilterFolder;
    this.shownCount = earlier.shownCount;
    const sorted = earlier.columns.headings.find((it) => it.ariaSort);
    const heading = this.columns.headings.find((it) => it.textContent === sorted?.textContent);
    if (heading) {
      heading.ariaSort = sorted?.ariaSort === 'descending' ? 'ascending' : null;
      this.sortBy(heading);
    }
    this.show();
  }

  /** @param {boolean} isFolder */
  narrow(isFolder) {
    this.isFilterFolder = isFolder;
    this.shownCount = ROWS_AT_A_TIME;
    this.show();
  }

  /**
   * @param {Element} row
   * @returns {string}
   */
  textOf(row) {
    if (!this.texts.has(row)) {
      const cells = this.columns.cellsOf(row).filter((it) => it.matches('.text'));
      this.texts.set(row, cells.map(ownText).join('\n'));
    }
    return this.texts.get(row) ?? '';
  }

  /** @returns {Element[]} */
  matchingRows() {
    const typed = this.filter.value;
    if (this.isFilterFolder) {
      return this.rows.filter((row) => this.textOf(row).startsWith(typed));
    }
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    return this.rows.filter((row) =>
      words.every((word) => this.textOf(row).toLowerCase().includes(word)),
    );
  }

  /** @param {Element} [extra] A row that comes first, if it would not be shown otherwise. */
  show(extra) {
    const matching = this.matchingRows();
    const shown = matching.slice(0, this.shownCount);
    if (extra && !shown.includes(extra)) {
      shown.unshift(extra);
    }
    this.body.replaceChildren();
    for (const row of shown) {
      this.columns.arrange(row);
      this.body.append(row);
    }
    this.showCount(matching.length);
  }

  /** @param {number} matching */
  showCount(matching) {
    const total = this.rows.length;
    const noun = this.holder.dataset.noun ?? '';
    const whole = `${total} ${total === 1 ? noun.slice(0, -1) : noun}`;
    one(this.holder, 'output').textContent = matching < total ? `${matching} of ${whole}` : whole;
    this.moreButton.hidden = matching <= this.shownCount;
    this.moreButton.textContent = `Show more (${matching - this.shownCount} left)`;
  }
}

/**
 * Without the details that a test opens in its cell.
 * @param {Element} cell
 * @returns {string}
 */
function ownText(cell) {
  return (cell.querySelector('button') ?? cell).textContent.trim();
}

function startTables() {
  tables.push(...all(document, '.table').map((holder) => new Table(holder)));
  document.addEventListener('click', (event) => {
    const link = /** @type {HTMLElement} */ (event.target);
    const table = tables.find((it) => it.holder.id === link.dataset.narrows);
    if (table) {
      table.filter.value = link.textContent;
      table.narrow(true);
    }
  });
}

/**
 * Starts a table. In the place of `earlier`, it is sorted and filtered as that was.
 * @param {Element | null} earlier
 * @param {Element} holder
 */
function renewTable(earlier, holder) {
  const old = tables.find((it) => it.holder === earlier);
  const hadFocus = document.activeElement === old?.filter;
  earlier?.replaceWith(holder);
  const table = new Table(/** @type {HTMLElement} */ (holder));
  const others = tables.filter((it) => it.holder.isConnected || it.holder.id !== holder.id);
  tables.splice(0, tables.length, ...others, table);
  if (old) {
    table.takeOverFrom(old);
  }
  if (hadFocus) {
    table.filter.focus();
  }
}

/**
 * @param {string} id
 * @returns {Element | undefined}
 */
function revealRow(id) {
  for (const table of tables) {
    const row = table.rows.find((it) => it.id === id);
    if (row) {
      table.show(row);
      return row;
    }
  }
  return undefined;
}
